#include "io/checkpoint/inputs.h"

#include "core/memory.h"
#include "io/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum {
    KEY_BYTES = 256,
    BLOCK_BYTES = 1 << 16,
    BYTES_BETWEEN_REPORTS = 1 << 24,
    LEAST_STORED_BYTES = 2 * sizeof(uint64_t) + 1
};

/* A value such as "oxide" may be the name of some file by chance, so one that is not ours to read
 * is no error. Any other failure is, or the checkpoint would be refused for its wrong digest. */
static surfsim_status digest_file(surfsim_context *ctx, const char *path, ssio_given_value *input)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return SURFSIM_OK;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return errno == EACCES ? SURFSIM_OK
                               : ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "read", path);
    input->names_file = true;
    surfsim_status status = SURFSIM_OK;
    unsigned char block[BLOCK_BYTES];
    for (size_t bytes; status == SURFSIM_OK && (bytes = fread(block, 1, sizeof block, file)) > 0;) {
        input->file_bytes += bytes;
        input->file_crc = (uint32_t)crc32_z(input->file_crc, block, bytes);
        if (input->file_bytes % BYTES_BETWEEN_REPORTS == 0)
            status = surfsim_context_progress(ctx, 0);
    }
    if (ferror(file))
        status = ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "read", path);
    fclose(file);
    return status;
}

static surfsim_status add_value(surfsim_context *ctx, ssio_inputs *inputs, const char *recipe_path,
                                const char *key, const char *text)
{
    SS_TRY(SS_RESERVE(ctx, inputs->items, inputs->capacity, inputs->count + 1));
    ssio_given_value *input = &inputs->items[inputs->count++];
    *input = (ssio_given_value){.key = ssio_copy_text(ctx, key, strlen(key)),
                                .text = ssio_copy_text(ctx, text, strlen(text))};
    if (!input->key || !input->text)
        return SURFSIM_ERR_MEMORY;
    if (ssio_parse_number(text, NULL, &(double){0}))
        return SURFSIM_OK;
    char *path = ssio_path_beside(ctx, recipe_path, text);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    const surfsim_status status = digest_file(ctx, path, input);
    free(path);
    return status;
}

static surfsim_status add_node(surfsim_context *ctx, ssio_inputs *inputs, const char *recipe_path,
                               const char *key, const ssio_node *node)
{
    if (node->is_displaced)
        return SURFSIM_OK;
    if (!node->first)
        return add_value(ctx, inputs, recipe_path, key, node->text ? node->text : "");
    size_t number = 1;
    for (const ssio_node *child = node->first; child; child = child->next, number++) {
        char longer[KEY_BYTES];
        if (child->key)
            ssio_format(longer, sizeof longer, "%s.%s", key, child->key);
        else
            ssio_format(longer, sizeof longer, "%s.%zu", key, number);
        SS_TRY(add_node(ctx, inputs, recipe_path, longer, child));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_inputs_add(surfsim_context *ctx, ssio_inputs *inputs, const char *recipe_path,
                               const ssio_node *node)
{
    return add_node(ctx, inputs, recipe_path, node->key, node);
}

void ssio_inputs_store(ssio_container *file, ssio_inputs *inputs)
{
    inputs->items = ssio_container_list(file, inputs->items, &inputs->count, sizeof *inputs->items,
                                        LEAST_STORED_BYTES);
    for (size_t i = 0; i < inputs->count && file->status == SURFSIM_OK; i++) {
        ssio_given_value *input = &inputs->items[i];
        ssio_container_text(file, &input->key);
        ssio_container_text(file, &input->text);
        ssio_container_flag(file, &input->names_file);
        if (!input->names_file)
            continue;
        SSIO_STORE(file, input->file_bytes);
        SSIO_STORE(file, input->file_crc);
    }
}

static bool has_key(const ssio_inputs *inputs, const char *key)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i].key, key) == 0)
            return true;
    return false;
}

static bool values_differ(const ssio_given_value *then, const ssio_given_value *now, char *text,
                          size_t capacity)
{
    const bool are_files = then->names_file && now->names_file;
    if (are_files && then->file_bytes == now->file_bytes && then->file_crc == now->file_crc)
        return false;
    if (strcmp(then->text, now->text) != 0)
        ssio_format(text, capacity, "%s was \"%.200s\" and is now \"%.200s\"", now->key, then->text,
                    now->text);
    else if (are_files)
        ssio_format(text, capacity, "the file %.400s (%s) has changed", now->text, now->key);
    else
        return false;
    return true;
}

/* The order counts, since it numbers a model's rocks. */
bool ssio_inputs_differ(const ssio_inputs *then, const ssio_inputs *now, char *text,
                        size_t capacity)
{
    for (size_t i = 0; i < then->count || i < now->count; i++) {
        const bool was = i < then->count, is = i < now->count;
        const ssio_given_value old = was ? then->items[i] : (ssio_given_value){0};
        const ssio_given_value given = is ? now->items[i] : (ssio_given_value){0};
        if (was && is && strcmp(old.key, given.key) == 0) {
            if (values_differ(&old, &given, text, capacity))
                return true;
            continue;
        }
        if (was && !has_key(now, old.key))
            ssio_format(text, capacity, "%.200s was \"%.200s\" and is now missing", old.key,
                        old.text);
        else if (is && !has_key(then, given.key))
            ssio_format(text, capacity, "%s was not given and is now \"%.200s\"", given.key,
                        given.text);
        else
            ssio_format(text, capacity, "%.200s has moved among the keys",
                        is ? given.key : old.key);
        return true;
    }
    return false;
}

void ssio_inputs_release(ssio_inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        free(inputs->items[i].key);
        free(inputs->items[i].text);
    }
    free(inputs->items);
    *inputs = (ssio_inputs){0};
}
