/* Writes the fitted recipe so that it runs from the folder of results. */
#include "io/file.h"
#include "io/fit/state.h"

#include <stdlib.h>
#include <string.h>

/* The way between two real, absolute folders; it is empty or ends in a slash. */
static char *way_between(surfsim_context *ctx, const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        if ((!from[i] || from[i] == '/') && (!to[i] || to[i] == '/'))
            shared = i;
        if (!from[i] || from[i] != to[i])
            break;
    }
    char *way = ssio_alloc(ctx, 3 * strlen(from) + strlen(to) + 2, 1), *end = way;
    if (!way)
        return NULL;
    for (const char *at = from + shared; *at; at++)
        if (at[0] == '/' && at[1])
            end = stpcpy(end, "../");
    if (to[shared] && to[shared + 1])
        stpcpy(stpcpy(end, to + shared + 1), "/");
    return way;
}

static surfsim_status find_way_to_recipe(const ssio_job *job, char **way)
{
    char *beside = ssio_path_beside(job->ctx, job->path, ".");
    if (!beside)
        return SURFSIM_ERR_MEMORY;
    char *from = realpath(job->folder, NULL), *to = realpath(beside, NULL);
    surfsim_status status = SURFSIM_OK;
    if (from && to)
        *way = way_between(job->ctx, from, to);
    else
        status = ssio_fail(job->ctx, SURFSIM_ERR_IO, "cannot find the way from %s to %s",
                           job->folder, job->path);
    free(beside);
    free(from);
    free(to);
    return status == SURFSIM_OK && !*way ? SURFSIM_ERR_MEMORY : status;
}

static surfsim_status reroute_files(const ssio_fitting *fit, ssio_node *node, const char *way)
{
    for (ssio_node *child = node->first; child; child = child->next)
        SSIO_TRY(reroute_files(fit, child, way));
    if (!node->key || !node->text || !fit->model->fit->names_file(node))
        return SURFSIM_OK;
    char *path = ssio_path_beside(fit->job->ctx, way, node->text);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    free(node->text);
    node->text = path;
    return SURFSIM_OK;
}

static surfsim_status print_recipe(surfsim_context *ctx, FILE *file, const void *root)
{
    fputs("# Written by surfsim fit. Its summary.json says what was fitted, and how well.\n", file);
    return ssio_tree_print(ctx, file, root);
}

surfsim_status ssio_write_fitted_recipe(surfsim_context *ctx, const char *path, const void *fitting)
{
    const ssio_fitting *fit = fitting;
    char *way = NULL;
    SSIO_TRY(find_way_to_recipe(fit->job, &way));
    const surfsim_status status = reroute_files(fit, fit->root, way);
    free(way);
    return status == SURFSIM_OK ? ssio_write_file(ctx, path, print_recipe, fit->root) : status;
}
