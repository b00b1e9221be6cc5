#include "tectonics/grid.h"

#include <math.h>

/* Beyond the fine zone a cell's edge grows by this much for each unit of distance. */
static const double GROWTH = 0.25;

/* The cells that cover `distance` beyond the fine zone; both it and the inverse are in resolutions.
 */
static double cells_within(const surfsim_tectonics_box *box, double distance)
{
    const double ramp = (box->coarsening - 1) / GROWTH;
    return log1p(GROWTH * fmin(distance, ramp)) / GROWTH +
           fmax(distance - ramp, 0) / box->coarsening;
}

static double distance_of(const surfsim_tectonics_box *box, double cells)
{
    const double ramp_cells = log(box->coarsening) / GROWTH;
    return expm1(GROWTH * fmin(cells, ramp_cells)) / GROWTH +
           fmax(cells - ramp_cells, 0) * box->coarsening;
}

/* Cells before, in and after the fine zone, not rounded. */
static double count_parts(const surfsim_tectonics_box *box, int axis, double parts[3])
{
    const double length = box->length_m[axis] / box->resolution_m, *fine = box->fine[axis];
    parts[0] = cells_within(box, fine[0] * length);
    parts[1] = (fine[1] - fine[0]) * length;
    parts[2] = cells_within(box, (1 - fine[1]) * length);
    return parts[0] + parts[1] + parts[2];
}

double ss_grid_cells(const surfsim_tectonics_box *box, int axis)
{
    double parts[3];
    return fmax(1, round(count_parts(box, axis, parts)));
}

double ss_grid_plane(const surfsim_tectonics_box *box, int axis, uint32_t plane, uint32_t cells)
{
    const double length = box->length_m[axis] / box->resolution_m, *fine = box->fine[axis];
    if (plane == 0 || plane == cells || (fine[0] == 0 && fine[1] == 1))
        return (double)plane / cells;
    double parts[3];
    const double total = count_parts(box, axis, parts), at = total * plane / cells - parts[0];
    if (at < 0)
        return fine[0] - distance_of(box, -at) / length;
    return at <= parts[1] ? fine[0] + at / length
                          : fine[1] + distance_of(box, at - parts[1]) / length;
}

static void cut_cell(const uint32_t cells[3], uint32_t i, uint32_t j, uint32_t k,
                     uint32_t corners[5][4])
{
    /* Bits 1, 2 and 4 step along x, y and depth. The central element joins the nodes whose indices
     * sum to an even number, so an odd cell is the mirror image of an even one. */
    static const uint8_t even[5][4] = {
        {0, 3, 5, 6}, {1, 0, 3, 5}, {2, 0, 6, 3}, {4, 0, 5, 6}, {7, 3, 6, 5}};
    const uint32_t odd = (i + j + k) & 1;
    for (uint32_t element = 0; element < 5; element++) {
        for (uint32_t corner = 0; corner < 4; corner++) {
            const uint32_t bits = even[element][corner < 2 ? corner : corner ^ odd] ^ odd;
            corners[element][corner] =
                ss_grid_node(cells, i + (bits & 1), j + (bits >> 1 & 1), k + (bits >> 2));
        }
    }
}

static surfsim_status require_room(surfsim_context *ctx, double x, double y, double z)
{
    if (5 * x * y * z <= SS_MAX_ELEMENTS)
        return SURFSIM_OK;
    return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                   "a grid of %.0f x %.0f x %.0f cells has %.3g elements, and the limit is %d; use "
                   "a coarser resolution",
                   x, y, z, 5 * x * y * z, SS_MAX_ELEMENTS);
}

surfsim_status ss_grid_connect(surfsim_context *ctx, const uint32_t cells[3], ss_snapshot *out)
{
    SS_TRY(require_room(ctx, cells[0], cells[1], cells[2]));
    SS_TRY(ss_snapshot_create(ctx, (cells[0] + 1) * (cells[1] + 1) * (cells[2] + 1),
                              5 * cells[0] * cells[1] * cells[2], out));
    for (int axis = 0; axis < 3; axis++)
        out->cells[axis] = cells[axis];
    uint32_t element = 0;
    for (uint32_t k = 0; k <= cells[2]; k++) {
        for (uint32_t j = 0; j <= cells[1]; j++) {
            for (uint32_t i = 0; i <= cells[0]; i++) {
                out->boundary[ss_grid_node(cells, i, j, k)] = (i == 0) | (i == cells[0]) << 1 |
                                                              (j == 0) << 2 | (j == cells[1]) << 3 |
                                                              (k == cells[2]) << 4 | (k == 0) << 5;
                if (i == cells[0] || j == cells[1] || k == cells[2])
                    continue;
                cut_cell(cells, i, j, k, out->corners + element);
                element += 5;
            }
        }
    }
    return SURFSIM_OK;
}

surfsim_status ss_grid_of_box(surfsim_context *ctx, const surfsim_tectonics_box *box,
                              ss_snapshot *out)
{
    const double counts[3] = {ss_grid_cells(box, 0), ss_grid_cells(box, 1), ss_grid_cells(box, 2)};
    SS_TRY(require_room(ctx, counts[0], counts[1], counts[2]));
    const uint32_t cells[3] = {(uint32_t)counts[0], (uint32_t)counts[1], (uint32_t)counts[2]};
    SS_TRY(ss_grid_connect(ctx, cells, out));
    for (uint32_t node = 0; node < out->node_count; node++) {
        uint32_t rest = node;
        for (int axis = 0; axis < 3; rest /= cells[axis++] + 1) {
            const double along = box->length_m[axis] *
                                 ss_grid_plane(box, axis, rest % (cells[axis] + 1), cells[axis]);
            out->position_m[node][axis] = axis == 2 ? 0 - along : along;
        }
    }
    return SURFSIM_OK;
}
