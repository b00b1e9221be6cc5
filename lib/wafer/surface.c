#include "wafer/surface.h"

#include "cl/wafer/surface_layout.h"
#include "geometry/cube_cases.h"
#include "geometry/decimate.h"
#include "geometry/weld.h"
#include "parallel/parallel.h"
#include "wafer/slices.h"

/* Blocks, for ss_slice_items(). */
enum {
    FLAGGED_AT_ONCE = 1 << 18,
    MARCHED_AT_ONCE = 1 << 12
};

typedef struct extraction {
    ss_iso_blocks blocks;
    ss_buffer flags, numbers, cases, first_triangles, corners;
} extraction;

static ss_box window_cells(int32_t nx, int32_t ny)
{
    return (ss_box){{0, 0, -INFINITY}, {nx, ny, INFINITY}};
}

static surfsim_status list_blocks(surfsim_context *ctx, const ss_distance *body, extraction *work)
{
    const ss_extent *extent = &body->extent;
    const double first_centre = 0.5 - SURFACE_FIRST_VOXEL;
    ss_iso_blocks *blocks = &work->blocks;
    *blocks = (ss_iso_blocks){
        .origin = {first_centre, first_centre, first_centre + extent->k0},
        .bounds = window_cells(extent->nx, extent->ny),
        .blocks_x = SURFACE_BLOCKS(extent->nx),
        .blocks_y = SURFACE_BLOCKS(extent->ny),
    };
    const uint32_t blocks_z = SURFACE_BLOCKS(extent->bricks_z * VOXEL_BRICK_EDGE);
    const uint64_t count = (uint64_t)blocks->blocks_x * blocks->blocks_y * blocks_z;
    if (SS_MAX(SS_MAX(blocks->blocks_x, blocks->blocks_y), blocks_z) > SS_MAX_ISO_BLOCKS ||
        count > INT32_MAX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "%d x %d x %d cells are too many to mesh; use a coarser resolution",
                       extent->nx, extent->ny, extent->bricks_z * VOXEL_BRICK_EDGE);
    SS_TRY(ss_buffer_create(ctx, count * sizeof(uint32_t), &work->flags));
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_fields, "flag_blocks", (uint32_t)count,
                            FLAGGED_AT_ONCE, SS_DISTANCE(*body), SS_BUFFER(work->flags)));
    SS_TRY(ss_compact(ctx, &work->flags, (uint32_t)count, 1, &work->numbers, &blocks->count));
    ss_buffer_release(ctx, &work->flags);
    return SURFSIM_OK;
}

static surfsim_status march_blocks(surfsim_context *ctx, const ss_distance *body, extraction *work)
{
    ss_iso_blocks *blocks = &work->blocks;
    uint8_t cases[ISO_CASE_COUNT][ISO_CASE_BYTES];
    ss_cube_cases(cases);
    SS_TRY(ss_buffer_create_from(ctx, cases, sizeof cases, &work->cases));
    SS_TRY(ss_buffer_create(ctx, blocks->count * sizeof(uint32_t), &work->first_triangles));
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_fields, "count_triangles", blocks->count,
                            MARCHED_AT_ONCE, SS_DISTANCE(*body), SS_BUFFER(work->numbers),
                            SS_BUFFER(work->cases), SS_BUFFER(work->first_triangles)));
    SS_TRY(ss_scan(ctx, &work->first_triangles, blocks->count, &blocks->triangle_count));
    SS_TRY(ss_buffer_create(ctx, 3 * sizeof(uint32_t) * blocks->triangle_count, &work->corners));
    return SS_RUN_IN_SLICES(ctx, &ss_program_fields, "write_triangles", blocks->count,
                            MARCHED_AT_ONCE, SS_DISTANCE(*body), SS_BUFFER(work->numbers),
                            SS_BUFFER(work->cases), SS_BUFFER(work->first_triangles),
                            SS_BUFFER(work->corners));
}

static surfsim_status extract(surfsim_context *ctx, const ss_distance *body, extraction *work,
                              surfsim_mesh *mesh)
{
    SS_TRY(list_blocks(ctx, body, work));
    if (work->blocks.count == 0)
        return SURFSIM_OK;
    SS_TRY(march_blocks(ctx, body, work));
    return ss_weld(ctx, work->blocks, &work->numbers, &work->first_triangles, &work->corners, mesh);
}

surfsim_status ss_surface_extract(surfsim_context *ctx, const ss_distance *body, surfsim_mesh *mesh)
{
    extraction work = {0};
    const surfsim_status status = extract(ctx, body, &work, mesh);
    ss_buffer_release(ctx, &work.flags);
    ss_buffer_release(ctx, &work.numbers);
    ss_buffer_release(ctx, &work.cases);
    ss_buffer_release(ctx, &work.first_triangles);
    ss_buffer_release(ctx, &work.corners);
    return status;
}

static surfsim_status fill_mesh(surfsim_context *ctx, const ss_grid *grid,
                                const ss_distance *const *bodies, size_t body_count,
                                const surfsim_mesh_params *params, surfsim_mesh *mesh)
{
    for (size_t b = 0; b < body_count; b++)
        SS_TRY(ss_surface_extract(ctx, bodies[b], mesh));
    SS_TRY(ss_decimate_within(ctx, params, window_cells(grid->nx, grid->ny), grid->cell_um, " µm",
                              mesh));

    const ss_vec3 corner_um = {grid->x0_um, grid->y0_um, 0};
    for (uint32_t p = 0; p < mesh->point_count; p++)
        mesh->points[p] = ss_add(corner_um, ss_scale(mesh->points[p], grid->cell_um));
    return SURFSIM_OK;
}

surfsim_status ss_surface_mesh(surfsim_context *ctx, const ss_grid *grid,
                               const ss_distance *const *bodies, size_t body_count,
                               const surfsim_mesh_params *params, surfsim_mesh **out)
{
    *out = NULL;
    surfsim_mesh_params checked;
    SS_TRY(ss_mesh_params_read(ctx, params, &checked));
    surfsim_mesh *mesh;
    SS_TRY(SS_ALLOC(ctx, mesh, 1));
    const surfsim_status status = fill_mesh(ctx, grid, bodies, body_count, &checked, mesh);
    if (status == SURFSIM_OK)
        *out = mesh;
    else
        surfsim_mesh_destroy(mesh);
    return status;
}
