/* Recipes from elsewhere: the .cfg files of other programs, and paths as Windows writes them. */
#include "core/ascii.h"
#include "io/file.h"
#include "io/lava/sciara.h"
#include "io/recipe/tree.h"
#include "io/tectonics/cfg.h"
#include "io/typed.h"
#include "io/words.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_CFG_BYTES = 1 << 20
};

static bool has_file_ending(const char *text)
{
    const char *dot = strrchr(text, '.');
    return dot &&
           ssio_is_listed(
               " asc gz tif tiff csv txt json geojson gds dxf png yaml msh vtu node ele npy pass ",
               dot + 1);
}

surfsim_status ssio_tree_mend_paths(surfsim_context *ctx, const char *recipe, ssio_node *node)
{
    for (ssio_node *child = node->first; child; child = child->next)
        SS_TRY(ssio_tree_mend_paths(ctx, recipe, child));
    if (node->text && strpbrk(node->text, "\a\b\t\n\v\f\r\x1B") && has_file_ending(node->text))
        return ssio_node_fail(ctx, node, SSIO_BACKSLASH_ADVICE);
    if (!node->text || !strchr(node->text, '\\'))
        return SURFSIM_OK;
    char *path = ssio_path_beside(ctx, recipe, node->text);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    if (access(path, F_OK) != 0) {
        char *name = path + strlen(path) - strlen(node->text);
        for (char *mark = strchr(name, '\\'); mark; mark = strchr(mark, '\\'))
            *mark = '/';
        if (name[0] != '/' && access(path, F_OK) == 0)
            memcpy(node->text, name, strlen(name) + 1);
    }
    free(path);
    return SURFSIM_OK;
}

/* The two kinds are told apart by their content. */
static surfsim_status read_cfg(surfsim_context *ctx, const char *path, ssio_node **root)
{
    char *text;
    SS_TRY(ssio_read_text(ctx, path, MAX_CFG_BYTES, &text));
    ssio_make_plain(text);
    surfsim_status status;
    if (ssio_is_sciara(text))
        status = ssio_sciara_read(ctx, path, text, root);
    else if (ssio_is_dynearthsol(text))
        status = ssio_cfg_parse(ctx, path, text, root);
    else
        status = ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "%s:1: this is not a SCIARA project, which has lines such as "
                           "\"Pclock 120\", nor a DynEarthSol model, which has sections such as "
                           "[sim]; a YAML recipe's name must not end in .cfg",
                           path);
    free(text);
    return status;
}

surfsim_status ssio_tree_read_recipe(surfsim_context *ctx, const char *path, ssio_node **root)
{
    SS_TRY(ss_ends_alike(path, ".cfg") ? read_cfg(ctx, path, root)
                                       : ssio_tree_read(ctx, path, root));
    return ssio_tree_mend_paths(ctx, path, *root);
}
