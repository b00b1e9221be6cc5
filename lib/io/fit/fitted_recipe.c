/* Writes the fitted recipe so that it runs from the folder of results. */
#include "core/path.h"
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

static surfsim_status find_way_to_folder_of(const ssio_job *job, const char *file, char **way)
{
    char *beside = ssio_path_beside(job->ctx, file, ".");
    if (!beside)
        return SURFSIM_ERR_MEMORY;
    char *from = realpath(job->folder, NULL), *to = realpath(beside, NULL);
    surfsim_status status = SURFSIM_OK;
    if (from && to)
        *way = way_between(job->ctx, from, to);
    else
        status = ssio_fail(job->ctx, SURFSIM_ERR_IO, "cannot find the way from %s to %s",
                           job->folder, file);
    free(beside);
    free(from);
    free(to);
    return status == SURFSIM_OK && !*way ? SURFSIM_ERR_MEMORY : status;
}

static bool has_key(const ssio_node *node, const char *key)
{
    return node && node->key && strcmp(node->key, key) == 0;
}

/* The keys under a pass's "arrays", "fields" and "set" are the user's own names. */
static surfsim_status reroute_files(const ssio_fitting *fit, const ssio_node *parent,
                                    ssio_node *node, const char *way)
{
    if (has_key(node, "fields") || has_key(node, "set"))
        return SURFSIM_OK;
    for (ssio_node *child = node->first; child; child = child->next)
        SS_TRY(reroute_files(fit, node, child, way));
    if (!node->key || !node->text ||
        !(has_key(parent, "arrays") || fit->model->fit->names_file(node)))
        return SURFSIM_OK;
    char *path = ssio_path_beside(fit->job->ctx, way, node->text);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    free(node->text);
    node->text = path;
    return SURFSIM_OK;
}

/* Their path holds from the working folder, not from the recipe's. */
static surfsim_status name_measurements(const ssio_fitting *fit)
{
    const char *file = fit->params->measurements;
    char *way = NULL;
    SS_TRY(find_way_to_folder_of(fit->job, file, &way));
    surfsim_status status =
        ssio_node_set_text(fit->job->ctx, fit->measurements_node, ss_file_name(file));
    if (status == SURFSIM_OK)
        status = reroute_files(fit, NULL, fit->measurements_node, way);
    free(way);
    return status;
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
    SS_TRY(find_way_to_folder_of(fit->job, fit->job->path, &way));
    surfsim_status status = reroute_files(fit, NULL, fit->root, way);
    free(way);
    if (status == SURFSIM_OK && fit->measurements_node)
        status = name_measurements(fit);
    return status == SURFSIM_OK ? ssio_write_file(ctx, path, print_recipe, fit->root) : status;
}
