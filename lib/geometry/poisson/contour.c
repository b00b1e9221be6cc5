#include "geometry/poisson/contour.h"

#include "geometry/cube_cases.h"
#include "geometry/weld.h"
#include "parallel/parallel.h"

#include <string.h>

enum {
    BLOCKS_PER_GROUP = 64
};

typedef struct contouring {
    poisson_outline outline;
    ss_iso_blocks blocks;
    ss_buffer candidates, flags, numbers, cases, first_triangles, corners;
} contouring;

/* The solid is always cut to a box, so that it is closed even if it reaches the cube's faces. */
static void set_outline(const ss_octree *tree, const ss_box *walls, contouring *work)
{
    poisson_outline *outline = &work->outline;
    outline->depth = tree->depth;
    memcpy(outline->first_child, tree->first_child, sizeof outline->first_child);
    const double last = (1 << tree->depth) - 1;
    const ss_box box = walls ? *walls : (ss_box){{1, 1, 1}, {last, last, last}};
    const double low[3] = {box.low.x, box.low.y, fmax(box.low.z, 1)};
    const double high[3] = {box.high.x, box.high.y, last};
    for (int axis = 0; axis < 3; axis++) {
        outline->low_at[axis] = (float)low[axis];
        outline->high_at[axis] = (float)high[axis];
        outline->low[axis] = (int)lround(low[axis]);
        outline->high[axis] = (int)lround(high[axis]);
    }
    work->blocks.blocks_x = work->blocks.blocks_y = (1U << tree->depth) / ISO_BLOCK_CUBES;
    work->blocks.bounds = (ss_box){{0, 0, 0}, {INFINITY, INFINITY, INFINITY}};
}

static surfsim_status list_blocks(surfsim_context *ctx, const ss_octree *tree, contouring *work)
{
    const uint32_t count = tree->coarse.count + 6 * work->blocks.blocks_x * work->blocks.blocks_y;
    SS_TRY(ss_buffer_create(ctx, count * sizeof(uint32_t), &work->candidates));
    SS_TRY(ss_buffer_create(ctx, count * sizeof(uint32_t), &work->flags));
    SS_TRY(SS_POISSON_RUN(
        ctx, "flag_blocks", count, SS_HEAVY_ITEMS, work->flags, SS_VALUE(work->outline),
        SS_BUFFER(tree->children), SS_BUFFER(tree->coarse.bricks), SS_UINT(tree->coarse.count),
        SS_BUFFER(tree->fine.bricks), SS_BUFFER(work->candidates), SS_BUFFER(work->flags)));
    SS_TRY(ss_compact(ctx, &work->flags, count, 1, &work->numbers, &work->blocks.count));
    return SS_POISSON_RUN(ctx, "gather_numbers", work->blocks.count, SS_LIGHT_ITEMS, work->numbers,
                          SS_BUFFER(work->candidates), SS_BUFFER(work->numbers));
}

static surfsim_status march(surfsim_context *ctx, const ss_octree *tree, const contouring *work)
{
    return SS_POISSON_RUN(ctx, "march_blocks", work->blocks.count, BLOCKS_PER_GROUP,
                          work->first_triangles, SS_VALUE(work->outline), SS_BUFFER(tree->children),
                          SS_BUFFER(tree->fine.field), SS_BUFFER(work->numbers),
                          SS_BUFFER(work->cases), SS_BUFFER(work->first_triangles),
                          SS_BUFFER(work->corners));
}

static surfsim_status extract(surfsim_context *ctx, const ss_octree *tree, contouring *work,
                              surfsim_mesh *mesh)
{
    ss_iso_blocks *blocks = &work->blocks;
    uint8_t cases[ISO_CASE_COUNT][ISO_CASE_BYTES];
    ss_cube_cases(cases);
    SS_TRY(ss_buffer_create_from(ctx, cases, sizeof cases, &work->cases));
    SS_TRY(list_blocks(ctx, tree, work));
    SS_TRY(ss_buffer_create(ctx, blocks->count * sizeof(uint32_t), &work->first_triangles));
    SS_TRY(march(ctx, tree, work));
    SS_TRY(ss_scan(ctx, &work->first_triangles, blocks->count, &blocks->triangle_count));
    if (blocks->triangle_count == 0)
        return SURFSIM_OK;
    SS_TRY(ss_buffer_create(ctx, 3 * sizeof(uint32_t) * blocks->triangle_count, &work->corners));
    SS_TRY(march(ctx, tree, work));
    return ss_weld(ctx, *blocks, &work->numbers, &work->first_triangles, &work->corners, mesh);
}

/* Stretches the first and the last cell, so that the nodes `low` and `high` land on the walls. */
static double stretch(double at, int low, double low_wall, int high, double high_wall)
{
    if (at < low + 1)
        return low_wall + (at - low) * (low + 1 - low_wall);
    return at > high - 1 ? high_wall - (high - at) * (high_wall - high + 1) : at;
}

surfsim_status ss_octree_contour(surfsim_context *ctx, const ss_octree *tree, const ss_box *walls,
                                 surfsim_mesh *mesh)
{
    contouring work = {0};
    set_outline(tree, walls, &work);
    const surfsim_status status = extract(ctx, tree, &work, mesh);
    ss_buffer_release(ctx, &work.flags);
    ss_buffer_release(ctx, &work.candidates);
    ss_buffer_release(ctx, &work.numbers);
    ss_buffer_release(ctx, &work.cases);
    ss_buffer_release(ctx, &work.first_triangles);
    ss_buffer_release(ctx, &work.corners);

    const int *low = work.outline.low, *high = work.outline.high;
    for (uint32_t i = 0; walls && i < mesh->point_count; i++) {
        ss_vec3 *p = &mesh->points[i];
        p->x = stretch(p->x, low[0], walls->low.x, high[0], walls->high.x);
        p->y = stretch(p->y, low[1], walls->low.y, high[1], walls->high.y);
        p->z = stretch(p->z, low[2], walls->low.z, high[2], high[2]);
    }
    return status;
}
