#include "lava/ground.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Kernels number cells with an int. */
static const double max_cells = 2e9, max_height_m = 1e5;

surfsim_status ss_check_terrain(surfsim_context *ctx, const surfsim_terrain *terrain)
{
    if (terrain->columns < 3 || terrain->rows < 3)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the terrain has %lld by %lld cells; it needs at least 3 each way",
                       (long long)terrain->columns, (long long)terrain->rows);
    if ((double)terrain->columns * (double)terrain->rows > max_cells)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "the terrain has %lld by %lld cells, over %g",
                       (long long)terrain->columns, (long long)terrain->rows, max_cells);
    SS_TRY(ss_require_positive(ctx, "the terrain's cell size", terrain->cell_m));
    SS_TRY(ss_require_finite(ctx, "the terrain's corner",
                             terrain->corner_m[0] + terrain->corner_m[1]));
    for (int64_t cell = 0; terrain->height_m && cell < terrain->columns * terrain->rows; cell++)
        if (fabs(terrain->height_m[cell]) > max_height_m)
            return ss_fail(
                ctx, SURFSIM_ERR_ARGUMENT,
                "the terrain is %g m high in row %lld, column %lld (from 0); heights must "
                "be within %g m, or NaN where unknown",
                terrain->height_m[cell], (long long)(cell / terrain->columns),
                (long long)(cell % terrain->columns), max_height_m);
    return SURFSIM_OK;
}

surfsim_status ss_copy_heights(surfsim_context *ctx, const ss_ground *ground, const double *from_m,
                               double **out_m)
{
    const size_t cells = ss_ground_cells(ground);
    surfsim_status status = SS_ALLOC(ctx, *out_m, cells);
    for (size_t first = 0; first < cells && status == SURFSIM_OK; first += SS_CELLS_AT_ONCE) {
        const size_t count = SS_MIN(cells - first, SS_CELLS_AT_ONCE);
        memcpy(*out_m + first, from_m + first, count * sizeof *from_m);
        status = first + count < cells ? ss_progress(ctx, 0) : SURFSIM_OK;
    }
    if (status != SURFSIM_OK) {
        free(*out_m);
        *out_m = NULL;
    }
    return status;
}

surfsim_status ss_ground_create(surfsim_context *ctx, const surfsim_terrain *terrain,
                                ss_ground *out)
{
    if (!terrain->height_m)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the terrain has no heights");
    SS_TRY(ss_check_terrain(ctx, terrain));
    *out = (ss_ground){NULL,
                       (int32_t)terrain->columns,
                       (int32_t)terrain->rows,
                       {terrain->corner_m[0], terrain->corner_m[1]},
                       terrain->cell_m};
    return ss_copy_heights(ctx, out, terrain->height_m, &out->height_m);
}

bool ss_is_border(const ss_ground *ground, uint32_t cell)
{
    const int64_t columns = ground->columns, column = cell % columns, row = cell / columns;
    if (column == 0 || row == 0 || column == columns - 1 || row == ground->rows - 1)
        return true;
    for (int k = 0; k < 9; k++)
        if (isnan(ground->height_m[(row + k / 3 - 1) * columns + column + k % 3 - 1]))
            return true;
    return false;
}

/* In cells from the north-west corner, so that a cell spans from its number to the next. */
typedef struct point {
    double column, row;
} point;

static point point_of(const ss_ground *ground, const double *xy_m, size_t n)
{
    return (point){(xy_m[2 * n] - ground->corner_m[0]) / ground->cell_m,
                   ground->rows - (xy_m[2 * n + 1] - ground->corner_m[1]) / ground->cell_m};
}

static int within(double value, int32_t count)
{
    return (int)fmin(fmax(value, 0), count);
}

/* Adds the cells from `first` to `last` of a row, as far as they are on the map. */
static surfsim_status add_span(surfsim_context *ctx, const ss_ground *ground, int row, double first,
                               double last, ss_cell_set *set)
{
    for (int column = within(first, ground->columns); column < within(last + 1, ground->columns);
         column++) {
        SS_TRY(SS_RESERVE(ctx, set->cells, set->capacity, set->count + 1));
        set->cells[set->count++] = (uint32_t)(row * ground->columns + column);
    }
    return SURFSIM_OK;
}

static double column_at(point from, point to, double row)
{
    return from.column + (to.column - from.column) * (row - from.row) / (to.row - from.row);
}

/* Every cell that the segment passes through. They join by their sides, so that lava, which also
 * flows across corners, cannot slip between them. */
static surfsim_status add_line(surfsim_context *ctx, const ss_ground *ground, point from, point to,
                               ss_cell_set *set)
{
    const double top = fmin(from.row, to.row), bottom = fmax(from.row, to.row);
    for (int row = within(top, ground->rows); row < within(floor(bottom) + 1, ground->rows);
         row++) {
        const double a = top == bottom ? from.column : column_at(from, to, fmax(row, top));
        const double b = top == bottom ? to.column : column_at(from, to, fmin(row + 1, bottom));
        SS_TRY(add_span(ctx, ground, row, floor(fmin(a, b)), floor(fmax(a, b)), set));
    }
    return SURFSIM_OK;
}

static double distance_to_segment(point at, point from, point to)
{
    const double dx = to.column - from.column, dy = to.row - from.row;
    const double x = at.column - from.column, y = at.row - from.row, squared = dx * dx + dy * dy;
    const double share = squared > 0 ? fmin(fmax((x * dx + y * dy) / squared, 0), 1) : 0;
    return hypot(x - share * dx, y - share * dy);
}

/* The cells whose centres lie within `radius` of the segment. */
static surfsim_status add_band(surfsim_context *ctx, const ss_ground *ground, point from, point to,
                               double radius, ss_cell_set *set)
{
    const double top = fmin(from.row, to.row), bottom = fmax(from.row, to.row);
    for (int row = within(top - radius, ground->rows);
         row < within(bottom + radius + 1, ground->rows); row++) {
        /* The ends of the part of the segment that is within reach of this row. */
        const double upper = fmin(fmax(row - radius, top), bottom);
        const double lower = fmin(fmax(row + radius + 1, top), bottom);
        const double a = top == bottom ? from.column : column_at(from, to, upper);
        const double b = top == bottom ? to.column : column_at(from, to, lower);
        const int end = within(fmax(a, b) + radius + 2, ground->columns);
        for (int column = within(fmin(a, b) - radius - 1, ground->columns); column < end; column++)
            if (distance_to_segment((point){column + 0.5, row + 0.5}, from, to) < radius)
                SS_TRY(add_span(ctx, ground, row, column, column, set));
    }
    return SURFSIM_OK;
}

/* The cells whose centres lie inside the outline, by the even-odd rule. */
static surfsim_status add_inside(surfsim_context *ctx, const ss_ground *ground, const double *xy_m,
                                 size_t count, ss_cell_set *set)
{
    double *crossings;
    SS_TRY(SS_ALLOC(ctx, crossings, count));
    surfsim_status status = SURFSIM_OK;
    for (int row = 0; row < ground->rows && status == SURFSIM_OK; row++) {
        size_t found = 0;
        for (size_t n = 0; n < count; n++) {
            const point from = point_of(ground, xy_m, n),
                        to = point_of(ground, xy_m, (n + 1) % count);
            if ((from.row < row + 0.5) != (to.row < row + 0.5))
                crossings[found++] = column_at(from, to, row + 0.5);
        }
        qsort(crossings, found, sizeof *crossings, ss_compare_doubles);
        for (size_t n = 0; n + 1 < found && status == SURFSIM_OK; n += 2)
            status = add_span(ctx, ground, row, ceil(crossings[n] - 0.5),
                              floor(crossings[n + 1] - 0.5), set);
    }
    free(crossings);
    return status;
}

static int compare_cells(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void tidy(ss_cell_set *set)
{
    if (set->count == 0)
        return;
    qsort(set->cells, set->count, sizeof *set->cells, compare_cells);
    size_t kept = 1;
    for (size_t n = 1; n < set->count; n++)
        if (set->cells[n] != set->cells[kept - 1])
            set->cells[kept++] = set->cells[n];
    set->count = kept;
}

static surfsim_status check_points(surfsim_context *ctx, const char *of, const double *xy_m,
                                   size_t count)
{
    if (!xy_m || count == 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the %s has no points", of);
    for (size_t n = 0; n < 2 * count; n++)
        if (!(fabs(xy_m[n]) < 1e12))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "point %zu of the %s has the coordinate %g",
                           n / 2 + 1, of, xy_m[n]);
    return SURFSIM_OK;
}

static surfsim_status refuse_outside(surfsim_context *ctx, const ss_ground *ground,
                                     const char *what, const double *xy_m)
{
    return ss_fail(
        ctx, SURFSIM_ERR_ARGUMENT,
        "the %s at x = %.10g, y = %.10g is outside the map, which has x from %.10g to %.10g "
        "and y from %.10g to %.10g",
        what, xy_m[0], xy_m[1], ground->corner_m[0],
        ground->corner_m[0] + ground->columns * ground->cell_m, ground->corner_m[1],
        ground->corner_m[1] + ground->rows * ground->cell_m);
}

surfsim_status ss_vent_cells(surfsim_context *ctx, const ss_ground *ground,
                             const surfsim_vent *vent, ss_cell_set *out)
{
    *out = (ss_cell_set){0};
    SS_TRY(check_points(ctx, "vent", vent->xy_m, vent->point_count));
    for (size_t n = 0; n < vent->point_count; n++) {
        const point at = point_of(ground, vent->xy_m, n);
        if (at.column < 0 || at.row < 0 || at.column >= ground->columns || at.row >= ground->rows)
            return refuse_outside(ctx, ground, "vent", vent->xy_m + 2 * n);
        SS_TRY(add_line(ctx, ground, point_of(ground, vent->xy_m, n - (n > 0)), at, out));
    }
    tidy(out);
    for (size_t n = 0; n < out->count; n++) {
        const uint32_t cell = out->cells[n], row = cell / (uint32_t)ground->columns;
        if (ss_is_border(ground, cell))
            return ss_fail(
                ctx, SURFSIM_ERR_ARGUMENT, "the vent at x = %.10g, y = %.10g is %s",
                ground->corner_m[0] + (cell % (uint32_t)ground->columns + 0.5) * ground->cell_m,
                ground->corner_m[1] + ((double)ground->rows - row - 0.5) * ground->cell_m,
                isnan(ground->height_m[cell])
                    ? "on a NODATA cell"
                    : "at the edge of the map or beside NODATA, where lava leaves the map");
    }
    return SURFSIM_OK;
}

surfsim_status ss_barrier_cells(surfsim_context *ctx, const ss_ground *ground,
                                const surfsim_barrier *barrier, ss_cell_set *out)
{
    *out = (ss_cell_set){0};
    const size_t count = barrier->point_count;
    SS_TRY(check_points(ctx, "barrier", barrier->xy_m, count));
    if (!(fabs(barrier->height_m) < max_height_m) ||
        !(barrier->width_m >= 0 && isfinite(barrier->width_m)))
        return ss_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "the barrier is %g m high and %g m wide; its height must be within %g m, and "
            "its width finite and 0 or more",
            barrier->height_m, barrier->width_m, max_height_m);
    for (size_t n = 0; n < count; n++) {
        const size_t before = n > 0 ? n - 1 : barrier->filled ? count - 1 : 0;
        const point from = point_of(ground, barrier->xy_m, before),
                    to = point_of(ground, barrier->xy_m, n);
        SS_TRY(add_line(ctx, ground, from, to, out));
        if (barrier->width_m > 0)
            SS_TRY(add_band(ctx, ground, from, to, barrier->width_m / 2 / ground->cell_m, out));
    }
    if (barrier->filled)
        SS_TRY(add_inside(ctx, ground, barrier->xy_m, count, out));
    tidy(out);
    return out->count > 0 ? SURFSIM_OK
                          : refuse_outside(ctx, ground, "barrier that starts", barrier->xy_m);
}
