#include "io/runner/fingerprint.h"

#include "io/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* FNV-1a, shifted so that it starts from 0. */
void ssio_fingerprint_bytes(uint64_t *digest, const void *data, size_t bytes)
{
    const uint64_t basis = 0xcbf29ce484222325, prime = 0x100000001b3;
    const unsigned char *byte = data;
    uint64_t state = *digest ^ basis;
    for (size_t i = 0; i < bytes; i++)
        state = (state ^ byte[i]) * prime;
    *digest = state ^ basis;
}

void ssio_fingerprint_text(uint64_t *digest, const char *text)
{
    ssio_fingerprint_bytes(digest, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* The contents, not the name. Adds nothing unless `path` is a plain file. */
static surfsim_status fingerprint_file(surfsim_context *ctx, uint64_t *digest, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return SURFSIM_OK;
    unsigned char *data;
    size_t size;
    SS_TRY(ssio_read_file(ctx, path, SIZE_MAX / 2, &data, &size));
    ssio_fingerprint_bytes(digest, data, size);
    free(data);
    return SURFSIM_OK;
}

static surfsim_status add_named_file(surfsim_context *ctx, uint64_t *digest,
                                     const char *recipe_path, const char *name)
{
    char *path = ssio_path_beside(ctx, recipe_path, name);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    const surfsim_status status = fingerprint_file(ctx, digest, path);
    free(path);
    return status;
}

surfsim_status ssio_fingerprint_tree(surfsim_context *ctx, uint64_t *digest,
                                     const char *recipe_path, const ssio_node *node)
{
    ssio_fingerprint_text(digest, node->key);
    ssio_fingerprint_text(digest, node->text);
    if (node->text && !ssio_parse_number(node->text, NULL, &(double){0}))
        SS_TRY(add_named_file(ctx, digest, recipe_path, node->text));
    for (const ssio_node *child = node->first; child; child = child->next)
        if (!child->is_displaced)
            SS_TRY(ssio_fingerprint_tree(ctx, digest, recipe_path, child));
    ssio_fingerprint_text(digest, "end");
    return SURFSIM_OK;
}
