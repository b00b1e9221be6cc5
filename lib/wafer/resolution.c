/* Cutting the window into cells, and moving a wafer to cells of another size. */
#include "wafer/coating.h"
#include "wafer/flat_films.h"
#include "wafer/shaping.h"

#include <math.h>

/* A wet etch of the whole face takes about this for each cell of the window, with its fields. */
static const double etch_bytes_per_cell = 220;
/* Each field has an index entry for every brick of the wafer, and a step holds about six. */
static const double index_bytes_per_voxel = 6.0 * sizeof(uint32_t) / VOXEL_BRICK_SIZE;
/* Kernels number cells with 32 bits. */
static const double max_cells_across = SS_MAX_CELLS_ACROSS, max_window_cells = 1 << 28,
                    max_bricks = 1 << 30;
/* Layers are resampled one by one, so others overlap the silicon by this many cells. */
static const double seam_overlap_cells = 0.05;

bool ss_is_window(const double window_um[4])
{
    const double width_um = window_um[2] - window_um[0], height_um = window_um[3] - window_um[1];
    return width_um >= 0 && height_um >= 0 && width_um + height_um > 0 &&
           isfinite(width_um * height_um);
}

surfsim_status ss_grid_create(surfsim_context *ctx, const double window_um[4], double thickness_um,
                              double cell_um, bool periodic, ss_grid *out)
{
    /* A slice has a cell on either side of its line. */
    const double x0_um = window_um[0] - (window_um[2] == window_um[0] ? cell_um : 0);
    const double y0_um = window_um[1] - (window_um[3] == window_um[1] ? cell_um : 0);
    const double nx = window_um[2] == window_um[0] ? 2 : round((window_um[2] - x0_um) / cell_um);
    const double ny = window_um[3] == window_um[1] ? 2 : round((window_um[3] - y0_um) / cell_um);
    const double nz = thickness_um / cell_um;
    if (nx < 2 || ny < 2)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "resolution is %g µm, which leaves the window %g by %g cells; it needs at "
                       "least 2 each way",
                       cell_um, nx, ny);
    SS_TRY(ss_device_open(ctx));
    const double voxels = (nx + VOXEL_BRICK_EDGE) * (ny + VOXEL_BRICK_EDGE) * nz;
    const double needed = nx * ny * etch_bytes_per_cell + voxels * index_bytes_per_voxel;
    const double available = (double)ss_device_of(ctx)->memory_bytes;
    if (needed > available)
        return ss_fail(
            ctx, SURFSIM_ERR_TOO_LARGE,
            "resolution %g µm makes %.6g x %.6g x %.6g cells, which need about %.3g GiB of memory; "
            "the device has %.3g GiB. Use a resolution of %.2g µm or more, or a smaller window",
            cell_um, nx, ny, nz, needed / (1 << 30), available / (1 << 30),
            1.05 * cell_um *
                fmax(sqrt(2 * nx * ny * etch_bytes_per_cell / available),
                     cbrt(2 * voxels * index_bytes_per_voxel / available)));
    if (fmax(fmax(nx, ny), nz) > max_cells_across || nx * ny > max_window_cells ||
        voxels / VOXEL_BRICK_SIZE > max_bricks)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "resolution %g µm makes %.6g x %.6g x %.6g cells; the limits are %.0f each "
                       "way and %.0f in the window",
                       cell_um, nx, ny, nz, max_cells_across, max_window_cells);
    *out = (ss_grid){x0_um, y0_um, cell_um, (int32_t)nx, (int32_t)ny, periodic};
    return SURFSIM_OK;
}

/* The fields of all layers on one grid, on the way to the wanted one. */
typedef struct stage {
    ss_grid grid;
    ss_distance fields[SS_MAX_LAYERS];
    double stored_um[SS_MAX_LAYERS];
} stage;

static void release_stage(surfsim_context *ctx, stage *fields)
{
    for (size_t l = 0; l < SS_MAX_LAYERS; l++)
        ss_distance_release(ctx, &fields->fields[l]);
}

static surfsim_status thicken_film(const surfsim_wafer *wafer, size_t l, const stage *from,
                                   double cells, ss_distance *out)
{
    const ss_distance *bodies[SS_MAX_BODIES];
    for (size_t b = 0; b < wafer->body_count; b++)
        bodies[b] = &from->fields[b];
    ss_distance silicon;
    SS_TRY(ss_distance_union(wafer->ctx, bodies, wafer->body_count, &silicon));
    const ss_coating coating = {&from->grid, &wafer->patterns[wafer->layers[l].pattern],
                                .solid = &silicon, .cells = cells};
    const surfsim_status status = ss_coating_thicken(wafer->ctx, &coating, &from->fields[l], out);
    ss_distance_release(wafer->ctx, &silicon);
    return status;
}

/* Takes back what a buried layer had to overlap the silicon by on larger cells. */
static surfsim_status trim_buried(const surfsim_wafer *wafer, size_t l, stage *to)
{
    surfsim_context *ctx = wafer->ctx;
    const ss_layer *layer = &wafer->layers[l];
    const double cell_um = to->grid.cell_um;
    const double stored_um = fmax(layer->thickness_um, SS_THINNEST_BURIED_CELLS * cell_um);
    if (to->stored_um[l] < stored_um + 2 * seam_overlap_cells * cell_um)
        return SURFSIM_OK;
    const double middle = (layer->top_um - layer->thickness_um / 2) / cell_um;
    const double kept = stored_um / 2 / cell_um + seam_overlap_cells;
    const double all = to->stored_um[l] / cell_um + VOXEL_BRICK_EDGE;
    const double cuts[2][2] = {{middle - all, middle - kept}, {middle + kept, middle + all}};
    to->stored_um[l] = stored_um;
    for (int face = 0; face < 2; face++) {
        ss_distance excess, whole = to->fields[l];
        SS_TRY(ss_distance_slab(ctx, &to->grid, cuts[face][0], cuts[face][1], &excess));
        const surfsim_status status = ss_distance_subtract(ctx, &whole, &excess, &to->fields[l]);
        ss_distance_release(ctx, &excess);
        ss_distance_release(ctx, &whole);
        SS_TRY(status);
    }
    return SURFSIM_OK;
}

/* A layer that larger cells could not hold is thickened first, as it would have been if it had been
 * made on them. */
static surfsim_status move_layer(const surfsim_wafer *wafer, size_t l, const stage *from, stage *to)
{
    surfsim_context *ctx = wafer->ctx;
    const double ratio = to->grid.cell_um / from->grid.cell_um;
    const bool is_body = l < wafer->body_count;
    to->stored_um[l] = is_body
                           ? from->stored_um[l]
                           : fmax(from->stored_um[l], SS_THINNEST_FILM_CELLS * to->grid.cell_um);
    const double growth_cells = (to->stored_um[l] - from->stored_um[l]) / from->grid.cell_um;
    if (growth_cells == 0)
        return ss_distance_resample(ctx, &from->fields[l], &to->grid, ratio,
                                    is_body ? 0 : seam_overlap_cells, &to->fields[l]);

    ss_distance thick;
    if (l < ss_first_film(wafer))
        SS_TRY(ss_distance_grow(ctx, &from->fields[l], growth_cells / 2, &thick));
    else
        SS_TRY(thicken_film(wafer, l, from, growth_cells, &thick));
    const surfsim_status status =
        ss_distance_resample(ctx, &thick, &to->grid, ratio, seam_overlap_cells, &to->fields[l]);
    ss_distance_release(ctx, &thick);
    return status;
}

static surfsim_status move_layers(const surfsim_wafer *wafer, const stage *from,
                                  const ss_grid *wanted, stage *to)
{
    /* A band of 2.5 cells is enough for cells twice as large, and no more. */
    *to = (stage){.grid = *wanted};
    if (wanted->cell_um > 2 * from->grid.cell_um) {
        to->grid.cell_um = 2 * from->grid.cell_um;
        to->grid.nx = SS_MAX((from->grid.nx + 1) / 2, 2);
        to->grid.ny = SS_MAX((from->grid.ny + 1) / 2, 2);
    }
    for (size_t l = 0; l < wafer->layer_count; l++)
        if (from->fields[l].brick_count > 0)
            SS_TRY(move_layer(wafer, l, from, to));
    for (size_t l = wafer->body_count; l < ss_first_film(wafer); l++)
        SS_TRY(trim_buried(wafer, l, to));
    return SURFSIM_OK;
}

/* Fills the places that are empty in `result` with the wafer's layers. */
static surfsim_status move_the_rest(const surfsim_wafer *wafer, stage *result)
{
    stage current = {.grid = wafer->grid}, next;
    for (size_t l = 0; l < wafer->layer_count; l++) {
        if (result->fields[l].brick_count == 0)
            current.fields[l] = wafer->layers[l].field;
        current.stored_um[l] = wafer->layers[l].stored_um;
    }
    surfsim_status status = SURFSIM_OK;
    for (bool borrowed = true; status == SURFSIM_OK && current.grid.cell_um != result->grid.cell_um;
         borrowed = false) {
        status = move_layers(wafer, &current, &result->grid, &next);
        if (!borrowed)
            release_stage(wafer->ctx, &current);
        current = next;
    }
    for (size_t l = 0; l < wafer->layer_count; l++) {
        if (result->fields[l].brick_count > 0)
            continue;
        result->fields[l] = current.fields[l];
        result->stored_um[l] = current.stored_um[l];
    }
    return status;
}

surfsim_status surfsim_wafer_set_resolution(surfsim_wafer *wafer, double resolution_um)
{
    if (!wafer)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = wafer->ctx;
    SS_TRY(ss_wafer_require_idle(wafer));
    SS_TRY(ss_require_positive(ctx, "resolution", resolution_um));
    if (resolution_um == wafer->grid.cell_um)
        return SURFSIM_OK;
    SS_TRY(ss_wafer_check_cell(wafer, resolution_um));
    stage moved = {0};
    SS_TRY(ss_grid_create(ctx, wafer->window_um, wafer->thickness_um, resolution_um,
                          wafer->grid.periodic, &moved.grid));
    SS_TRY(ss_wafer_show(wafer));

    surfsim_status status =
        ss_flat_films_lay_anew(wafer, &moved.grid, moved.fields, moved.stored_um);
    if (status == SURFSIM_OK)
        status = move_the_rest(wafer, &moved);
    if (status != SURFSIM_OK) {
        release_stage(ctx, &moved);
        return status;
    }
    ss_wafer_end_step(wafer);
    wafer->grid = moved.grid;
    for (size_t l = 0; l < wafer->layer_count; l++) {
        ss_distance_release(ctx, &wafer->layers[l].field);
        wafer->layers[l].field = moved.fields[l];
        wafer->layers[l].stored_um = moved.stored_um[l];
    }
    return SURFSIM_OK;
}
