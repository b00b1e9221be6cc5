#include "geometry/poisson/octree.h"

#include "parallel/parallel.h"

#include <string.h>

/* Every node must have a 32-bit number. */
#define MAX_BRICKS (INT32_MAX / POISSON_NODES)

typedef struct growth {
    ss_buffer octants, numbers;
} growth;

static void release_bricks(surfsim_context *ctx, ss_bricks *level)
{
    ss_buffer_release(ctx, &level->bricks);
    ss_buffer_release(ctx, &level->field);
    ss_buffer_release(ctx, &level->carried_source);
    ss_buffer_release(ctx, &level->carried_screening);
}

static surfsim_status plant_root(surfsim_context *ctx, ss_octree *tree)
{
    poisson_brick root = {.is_core = 1, .bin = POISSON_NONE};
    memset(root.links, 0xFF, sizeof root.links);
    root.links[POISSON_LINK(0, 0, 0)] = 0;
    tree->depth = POISSON_ROOT_DEPTH;
    tree->fine.count = 1;
    return ss_buffer_create_from(ctx, &root, sizeof root, &tree->fine.bricks);
}

static surfsim_status choose_children(surfsim_context *ctx, const ss_patches *patches,
                                      ss_octree *tree, growth *work)
{
    const ss_bricks *parents = &tree->coarse;
    const uint32_t count = 8 * parents->count;
    SS_TRY(ss_buffer_create(ctx, count * sizeof(uint32_t), &work->octants));
    SS_TRY(ss_buffer_create(ctx, count * sizeof(uint32_t), &work->numbers));
    if (tree->depth <= POISSON_FULL_DEPTH)
        SS_TRY(ss_buffer_fill(ctx, &work->octants, 0, work->octants.bytes, POISSON_OCTANT_CORE));
    else
        SS_TRY(SS_POISSON_RUN(ctx, "survey_octants", count, SS_HEAVY_ITEMS, work->octants,
                              SS_BUFFER(parents->bricks), SS_BUFFER(parents->field),
                              SS_BUFFER(patches->bins), SS_UINT(patches->bin_count),
                              SS_BUFFER(patches->weights), SS_BUFFER(work->octants)));
    SS_TRY(SS_POISSON_RUN(ctx, "flag_children", count, SS_LIGHT_ITEMS, work->numbers,
                          SS_BUFFER(parents->bricks), SS_BUFFER(work->octants),
                          SS_BUFFER(work->numbers)));
    SS_TRY(ss_scan(ctx, &work->numbers, count, &tree->fine.count));
    if (tree->fine.count > MAX_BRICKS)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "depth %u needs %u bricks, and the limit is %u; use a lower depth",
                       tree->depth, tree->fine.count, MAX_BRICKS);
    return SURFSIM_OK;
}

static surfsim_status link_children(surfsim_context *ctx, const ss_patches *patches,
                                    ss_octree *tree, const growth *work)
{
    const uint32_t count = 8 * tree->coarse.count, first = tree->first_child[tree->depth - 1];
    tree->first_child[tree->depth] = first + count;
    SS_TRY(ss_buffer_grow(ctx, &tree->children, ((size_t)first + count) * sizeof(uint32_t)));
    SS_TRY(SS_POISSON_RUN(ctx, "number_children", count, SS_LIGHT_ITEMS, tree->children,
                          SS_UINT(count), SS_BUFFER(work->octants), SS_BUFFER(work->numbers),
                          SS_UINT(tree->fine.count), SS_BUFFER(tree->children), SS_UINT(first)));
    SS_TRY(ss_buffer_create(ctx, tree->fine.count * sizeof(poisson_brick), &tree->fine.bricks));
    const ss_buffer bins = tree->depth == patches->depth ? patches->bins : (ss_buffer){0};
    return SS_POISSON_RUN(ctx, "link_children", count, SS_HEAVY_ITEMS, tree->fine.bricks,
                          SS_BUFFER(tree->coarse.bricks), SS_BUFFER(work->octants),
                          SS_BUFFER(tree->children), SS_UINT(first), SS_BUFFER(bins),
                          SS_UINT(patches->bin_count), SS_BUFFER(tree->fine.bricks));
}

surfsim_status ss_octree_grow(surfsim_context *ctx, const ss_patches *patches, ss_octree *tree)
{
    surfsim_status status = tree->depth ? SURFSIM_OK : plant_root(ctx, tree);
    while (status == SURFSIM_OK && tree->depth < patches->depth) {
        release_bricks(ctx, &tree->coarse);
        tree->coarse = tree->fine;
        tree->fine = (ss_bricks){0};
        tree->depth++;
        growth work = {0};
        status = choose_children(ctx, patches, tree, &work);
        if (status == SURFSIM_OK)
            status = link_children(ctx, patches, tree, &work);
        ss_buffer_release(ctx, &work.octants);
        ss_buffer_release(ctx, &work.numbers);
    }
    return status;
}

void ss_octree_release(surfsim_context *ctx, ss_octree *tree)
{
    release_bricks(ctx, &tree->coarse);
    release_bricks(ctx, &tree->fine);
    ss_buffer_release(ctx, &tree->children);
}
