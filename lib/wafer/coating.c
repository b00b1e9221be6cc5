#include "wafer/coating.h"

#include "wafer/shaping.h"

#include <math.h>

/* What a film is cut from; all of it is released together. */
typedef struct parts {
    ss_buffer pattern;
    ss_distance coated;
    ss_distance cores; /* of the voids that the film has sealed; empty while there are none */
    ss_reach reach;
} parts;

static void release_parts(surfsim_context *ctx, parts *made)
{
    ss_buffer_release(ctx, &made->pattern);
    ss_distance_release(ctx, &made->coated);
    ss_distance_release(ctx, &made->cores);
    ss_reach_release(ctx, &made->reach);
}

/* Puts `*next`, which a call with this `status` made, in the place of `*field`. */
static surfsim_status replace(surfsim_context *ctx, ss_distance *field, const ss_distance *next,
                              surfsim_status status)
{
    ss_distance_release(ctx, field);
    *field = *next;
    return status;
}

static surfsim_status draw_pattern(surfsim_context *ctx, const ss_coating *coating, ss_buffer *out)
{
    const ss_grid *grid = coating->grid;
    void *distance;
    SS_TRY(ss_buffer_create(ctx, (size_t)grid->nx * (size_t)grid->ny * sizeof(int16_t), out));
    SS_TRY(ss_buffer_map(ctx, out, SS_OVERWRITE, &distance));
    surfsim_status status = ss_pattern_draw(ctx, grid, coating->pattern, distance);
    if (status == SURFSIM_OK && coating->is_step)
        status = ss_pattern_warn(ctx, grid, coating->pattern, distance);
    ss_buffer_unmap(ctx, out, distance);
    return status;
}

static surfsim_status cut_film(surfsim_context *ctx, const ss_coating *coating, parts *made,
                               ss_distance *out)
{
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(ctx, &ss_program_fields, "", "cut_film", &kernel));
    SS_TRY(draw_pattern(ctx, coating, &made->pattern));
    return ss_distance_build(ctx, kernel, made->coated.extent,
                             SS_ARGUMENTS(SS_DISTANCE(made->coated), SS_DISTANCE(*coating->solid),
                                          SS_BUFFER(made->pattern), SS_REACH(made->reach)),
                             out);
}

surfsim_status ss_void_cores(surfsim_context *ctx, const ss_distance *solid, const ss_reach *reach,
                             ss_distance *out)
{
    *out = (ss_distance){0};
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(ctx, &ss_program_fields, "", "void_cores", &kernel));
    return ss_distance_build(ctx, kernel, solid->extent,
                             SS_ARGUMENTS(SS_DISTANCE(*solid), SS_REACH(*reach)), out);
}

/* Only cores count, since the voxels in the tip of any sharp groove are cut off from the rest. */
static surfsim_status add_cores(surfsim_context *ctx, const ss_reach *reach, parts *made)
{
    ss_distance found, both;
    SS_TRY(ss_void_cores(ctx, &made->coated, reach, &found));
    if (made->cores.brick_count == 0)
        return replace(ctx, &made->cores, &found, SURFSIM_OK);
    const surfsim_status status =
        ss_distance_union(ctx, (const ss_distance *[]){&made->cores, &found}, 2, &both);
    ss_distance_release(ctx, &found);
    return replace(ctx, &made->cores, &both, status);
}

static surfsim_status note_voids(surfsim_context *ctx, parts *made)
{
    ss_reach reach;
    surfsim_status status = ss_reach_within(ctx, &made->coated, &made->reach.limits, NULL, &reach);
    if (status == SURFSIM_OK && reach.limits.has_cavities)
        status = add_cores(ctx, &reach, made);
    ss_reach_release(ctx, &reach);
    return status;
}

/* A void is found half a pass late on average, but voxels close a neck a third of a cell early. So
 * a quarter of a pass is taken back. */
static surfsim_status open_voids(surfsim_context *ctx, double pass_cells, parts *made)
{
    ss_distance next;
    SS_TRY(replace(ctx, &made->cores, &next, ss_distance_grow(ctx, &made->cores, 0, &next)));
    SS_TRY(replace(ctx, &made->cores, &next,
                   ss_distance_grow(ctx, &made->cores, 1 + pass_cells / 4, &next)));
    return replace(ctx, &made->coated, &next,
                   ss_distance_subtract(ctx, &made->coated, &made->cores, &next));
}

/* What the columns of the solid say about a film that is yet to grow. */
typedef struct relief {
    bool overhangs;   /* without, no film can seal a void */
    double low, high; /* in cells; the film depends on nothing beyond, and lies in between */
} relief;

static relief relief_of(const ss_coating *coating, const ss_columns *columns)
{
    /* The plates that the lowest runs of all columns share, and the highest. */
    ss_run_span lowest = {INT32_MIN, INT32_MAX}, highest = lowest, all = {INT32_MAX, INT32_MIN};
    bool overhangs = false, has_holes = false;
    for (uint32_t column = 0; column < columns->count; column++) {
        const int32_t *first = columns->edges + columns->start[column];
        const int32_t *end = columns->edges + columns->start[column + 1];
        has_holes |= first == end;
        overhangs |= end - first > 2;
        if (first == end)
            continue;
        lowest = (ss_run_span){SS_MAX(lowest.low, first[0]), SS_MIN(lowest.high, first[1])};
        highest = (ss_run_span){SS_MAX(highest.low, end[-2]), SS_MIN(highest.high, end[-1])};
        all = (ss_run_span){SS_MIN(all.low, first[0]), SS_MAX(all.high, end[-1])};
    }
    const double band = (double)DISTANCE_BAND / DISTANCE_ONE, beyond = coating->cells + 2 * band;
    if (all.low > all.high)
        return (relief){false, -beyond, beyond};
    relief found = {overhangs, all.low - beyond, all.high + beyond};
    /* Most of a wafer lies behind such a plate. */
    const int32_t side = has_holes ? SURFSIM_SIDE_BOTH : coating->pattern->side;
    if (side == SURFSIM_SIDE_TOP && lowest.low < lowest.high)
        found.low = lowest.high - 2 * band;
    if (side == SURFSIM_SIDE_BOTTOM && highest.low < highest.high)
        found.high = highest.low + 2 * band;
    return found;
}

static surfsim_status find_relief(surfsim_context *ctx, const ss_coating *coating, relief *out)
{
    ss_columns columns;
    const surfsim_status status = ss_columns_find(ctx, coating->solid, &columns);
    if (status == SURFSIM_OK)
        *out = relief_of(coating, &columns);
    ss_columns_release(ctx, &columns);
    return status;
}

static surfsim_status grow_coat(surfsim_context *ctx, const ss_coating *coating, parts *made)
{
    relief shape;
    ss_distance next;
    SS_TRY(find_relief(ctx, coating, &shape));
    SS_TRY(ss_distance_slab(ctx, coating->grid, shape.low, shape.high, &made->coated));
    SS_TRY(replace(ctx, &made->coated, &next,
                   ss_distance_intersect(ctx, &made->coated, coating->solid, &next)));
    /* The other face is sealed outside its films, since a hole may end inside one. */
    SS_TRY(ss_reach_find(ctx, &made->coated, &made->coated, (surfsim_side)coating->pattern->side,
                         NULL, &made->reach));
    const int passes = (int)ceil(coating->cells / SS_MAX_GROWTH_CELLS);
    const double pass_cells = coating->cells / passes;
    for (int pass = 0; pass < passes; pass++) {
        if (pass > 0 && shape.overhangs)
            SS_TRY(note_voids(ctx, made));
        SS_TRY(replace(
            ctx, &made->coated, &next,
            ss_distance_grow_once(ctx, &made->coated, made->coated.extent, pass_cells, &next)));
        SS_TRY(coating->is_step ? ss_progress_hold(ctx, (pass + 1.0) / (passes + 1))
                                : ss_allow_cancel(ctx));
    }
    return made->cores.brick_count > 0 ? open_voids(ctx, pass_cells, made) : SURFSIM_OK;
}

surfsim_status ss_coating_lay(surfsim_context *ctx, const ss_coating *coating, ss_distance *out)
{
    *out = (ss_distance){0};
    parts made = {0};
    surfsim_status status = grow_coat(ctx, coating, &made);
    if (status == SURFSIM_OK)
        status = cut_film(ctx, coating, &made, out);
    release_parts(ctx, &made);
    return status;
}

surfsim_status ss_coating_thicken(surfsim_context *ctx, const ss_coating *coating,
                                  const ss_distance *film, ss_distance *out)
{
    *out = (ss_distance){0};
    parts made = {.reach.limits = {.from_top = true, .from_bottom = true}};
    surfsim_status status = ss_distance_grow(ctx, film, coating->cells, &made.coated);
    if (status == SURFSIM_OK)
        status = cut_film(ctx, coating, &made, out);
    release_parts(ctx, &made);
    return status;
}
