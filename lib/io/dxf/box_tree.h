/* Finds the boxes that meet a given one. */
#ifndef SSIO_DXF_BOX_TREE_H
#define SSIO_DXF_BOX_TREE_H

#include "io/dxf/dxf.h"
#include "io/dxf/plane.h"

typedef struct dxf_boxed {
    dxf_box box;
    uint32_t id, key;
} dxf_boxed;

typedef struct dxf_box_tree {
    dxf_boxed *items; /* once built, near ones are mostly neighbours */
    dxf_box *nodes;
    size_t count;
    uint32_t *found; /* the ids that the last search gave */
    size_t found_count;
} dxf_box_tree;

/* The caller then sets each item's box, and builds. An item's id is its number at that time. */
surfsim_status ssio_dxf_tree_create(surfsim_context *ctx, size_t count, dxf_box_tree *tree);
surfsim_status ssio_dxf_tree_build(ssio_pace *pace, dxf_box_tree *tree);
/* Sets `found`, and adds to the drawing's search steps. */
void ssio_dxf_tree_search(dxf_drawing *drawing, dxf_box_tree *tree, dxf_box box);
void ssio_dxf_tree_release(dxf_box_tree *tree);

surfsim_status ssio_dxf_fail_tangled(const dxf_drawing *drawing);
/* Fails so once the searches have taken so long that the drawing must be a tangle. It also
 * passes on a cancellation. */
surfsim_status ssio_dxf_check_effort(dxf_drawing *drawing);

#endif
