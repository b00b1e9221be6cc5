/* A project of the SCIARA-fv2 program, as the tree of a lava recipe. */
#ifndef SSIO_LAVA_SCIARA_H
#define SSIO_LAVA_SCIARA_H

#include "io/recipe/tree.h"

/* Whether the text of a .cfg file has a line that starts with one of SCIARA's keys. */
bool ssio_is_sciara(const char *text);

/* `text` is that of the file `path`, and is cut up. `*root` is to be destroyed even if this fails.
 */
surfsim_status ssio_sciara_read(surfsim_context *ctx, const char *path, char *text,
                                ssio_node **root);

#endif
