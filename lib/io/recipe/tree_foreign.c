/* The .cfg files of other programs, which are told apart by their content. */
#include "io/file.h"
#include "io/lava/sciara.h"
#include "io/recipe/tree.h"
#include "io/tectonics/cfg.h"
#include "io/words.h"

#include <stdlib.h>

enum {
    MAX_CFG_BYTES = 1 << 20
};

surfsim_status ssio_tree_read_recipe(surfsim_context *ctx, const char *path, ssio_node **root)
{
    if (!ssio_has_suffix(path, ".cfg"))
        return ssio_tree_read(ctx, path, root);
    char *text;
    SSIO_TRY(ssio_read_text(ctx, path, MAX_CFG_BYTES, &text));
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
