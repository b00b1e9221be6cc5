/* What the readers of a lava recipe have in common. */
#include "io/lava/keys.h"

#include "io/file.h"

#include <stdlib.h>
#include <string.h>

bool ssio_lava_names_file(const ssio_node *node)
{
    static const char *const keys[] = {"terrain", "file",        "grid", "mapped_flow",
                                       "liquid",  "temperature", "solid"};
    for (size_t i = 0; node->key && i < SS_COUNT(keys); i++)
        if (strcmp(node->key, keys[i]) == 0)
            return true;
    return false;
}

surfsim_status ssio_lava_read_path(ssio_job *job, const ssio_node *node, char **path)
{
    const char *name = "";
    SS_TRY(ssio_read_field(job->ctx, node, &(ssio_field){node->key, .text = &name}));
    *path = ssio_path_beside(job->ctx, job->path, name);
    return *path ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
}

surfsim_status ssio_lava_read_raster(ssio_job *job, const ssio_node *node, ssio_raster_kind kind,
                                     const ssio_raster *terrain, ssio_raster *out)
{
    char *path;
    SS_TRY(ssio_lava_read_path(job, node, &path));
    surfsim_status status = ssio_raster_read(job->ctx, path, kind, out);
    if (status == SURFSIM_OK && terrain)
        status = ssio_raster_check_grid(job->ctx, path, out, terrain);
    free(path);
    return ssio_lava_blame(job->ctx, node, status);
}

surfsim_status ssio_lava_blame(surfsim_context *ctx, const ssio_node *node, surfsim_status status)
{
    if (status == SURFSIM_ERR_ARGUMENT || status == SURFSIM_ERR_TOO_LARGE)
        ssio_node_set_message(ctx, node, "%s", surfsim_context_message(ctx));
    return status;
}

void ssio_lava_warn(ssio_job *job, const ssio_node *node, const char *format, ...)
{
    char text[SSIO_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    ssio_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    const ssio_node *earlier = job->place;
    job->place = node;
    ssio_warn(job->ctx, "%s", text);
    job->place = earlier;
}
