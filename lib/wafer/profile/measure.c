/* Finds the floor and the two walls in a cut, and puts their figures together. */
#include "wafer/profile/measure.h"

#include "wafer/profile/wall.h"

#include <stdlib.h>

/* A wall that moves this far from one row to the next has met a ledge, or has a cavity under it. */
#define JUMP_CELLS 4.0
/* A floor narrower than this, and less than a cell above where its walls meet, is their blunted
 * tip. */
#define TIP_CELLS 1.3

typedef struct gauge {
    ss_face_view view;
    const ss_drawing *drawing;
    uint64_t step;  /* of the mask */
    size_t film;    /* the mask's layer, or SS_NO_MASK */
    bool on_relief; /* the mask may have been put on an etched face */
    double *outs;   /* room for a wall's rows */
    ss_wall_point *hollows;
} gauge;

/* One side of a cut, as seen from the axis: the vertical through the floor's deepest point. */
typedef struct half_cut {
    ss_line line;
    double mask_edge; /* NaN without one */
    double mask_end;  /* where the next opening starts */
    double floor;
} half_cut;

/* Returns the floor's depth, and sets how far from the chord's middle the axis lies. */
static double find_floor(const gauge *g, const ss_chord *chord, double *axis)
{
    const double at_middle = ss_section_floor(&g->view, chord->line);
    double deepest = at_middle;
    *axis = 0;
    for (int step = 1; step < chord->half_width && !isinf(deepest); step++)
        for (int way = -1; way <= 1; way += 2) {
            const double depth = ss_section_floor(&g->view, ss_line_moved(chord->line, way * step));
            if (depth > deepest) {
                deepest = depth;
                *axis = depth > at_middle + 0.5 ? way * step : 0;
            }
        }
    return deepest;
}

/* A wall that stops within a row of `depth` stops at the floor or at a body's far face, if either
 * is there. */
static double end_near(const gauge *g, double depth, double floor)
{
    for (size_t body = 0; body < g->view.wafer->body_count; body++) {
        double depths[2];
        ss_slab_depths(&g->view, body, depths);
        if (fabs(depths[1] - depth) < 1)
            return depths[1];
    }
    return floor < depth + 1 ? floor : depth;
}

static ss_wall_rows trace_wall(const gauge *g, const half_cut *half)
{
    ss_wall_rows rows = {.out = g->outs};
    const double first_row = g->view.first_row, last = fmin(half->floor, g->view.thickness);
    size_t row = 0;
    for (; first_row + (double)row < last; row++) {
        const double depth = first_row + (double)row;
        const double out = ss_section_wall(&g->view, half->line, depth, half->mask_end);
        const double above = rows.count > 0 ? rows.out[rows.count - 1] : NAN;
        if (!(fabs(out - above) < JUMP_CELLS)) {
            /* The mask lies on this ledge, so the wall above is an earlier etch's. */
            const bool is_mask_seat = g->on_relief && out < above &&
                                      depth + SS_LEAST_WALL_ROWS < last &&
                                      (out + above) / 2 > half->mask_edge;
            if (rows.count >= SS_LEAST_WALL_ROWS && !is_mask_seat)
                break;
            rows.count = 0;
            rows.first_depth = depth;
            rows.top = row > 0 ? depth - 0.5 : 0;
        }
        if (!isnan(out))
            rows.out[rows.count++] = out;
    }
    rows.end = end_near(g, first_row + (double)row - 0.5, half->floor);
    /* The voxels of the last cell hold the distance to what ends the wall. */
    while (rows.count > 0 && rows.first_depth + (double)rows.count > rows.end + 1e-6)
        rows.count--;
    return rows;
}

/* Clear of the facet that ions cut into the edge, but near enough to lie on the same level. */
static double mask_left(const gauge *g, const half_cut *half)
{
    if (g->film == SS_NO_MASK || isnan(half->mask_edge))
        return NAN;
    const surfsim_wafer *wafer = g->view.wafer;
    const double clear = 2 * wafer->layers[g->film].stored_um / wafer->grid.cell_um + 2;
    const double at = fmin(half->mask_edge + clear, (half->mask_edge + half->mask_end) / 2);
    return ss_section_film(&g->view, ss_line_moved(half->line, at), g->film);
}

/* Of those that are known. */
static double mean(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : (a + b) / 2;
}

/* Continues the walls of a groove to where they meet. Returns the floor's depth. */
static double sharpen_tip(ss_wall walls[2], double floor)
{
    const double width = walls[0].foot.out + walls[1].foot.out;
    const double lower = -width / (walls[0].foot_slope + walls[1].foot_slope);
    if (walls[0].foot.depth != floor || walls[1].foot.depth != floor ||
        !(width < TIP_CELLS && fabs(lower) < 1))
        return floor;
    for (int n = 0; n < 2; n++) {
        walls[n].foot.depth += lower;
        walls[n].foot.out += lower * walls[n].foot_slope;
    }
    return floor + lower;
}

static double angle_deg(const ss_wall *wall)
{
    return atan2(wall->foot.depth - wall->top.depth, wall->top.out - wall->foot.out) * 180 / SS_PI;
}

static void add_walls(const ss_wall walls[2], double cell_um, surfsim_profile *profile)
{
    const ss_wall *a = &walls[0], *b = &walls[1];
    const double bottom_width = a->foot.out + b->foot.out;
    profile->wall_depths_um[0] = cell_um * mean(a->top.depth, b->top.depth);
    profile->wall_depths_um[1] = cell_um * mean(a->foot.depth, b->foot.depth);
    profile->top_width_um = cell_um * (a->top.out + b->top.out);
    profile->bottom_width_um = bottom_width < 0 ? 0 : cell_um * bottom_width;
    profile->wall_angle_deg = mean(angle_deg(a), angle_deg(b));
    profile->bow_um = cell_um * mean(a->bow, b->bow);
    profile->scallop_depth_um = cell_um * mean(a->scallop_depth, b->scallop_depth);
    profile->scallop_pitch_um = cell_um * mean(a->scallop_pitch, b->scallop_pitch);
}

static double into_window(double position, double size, bool periodic)
{
    const double period = periodic ? size : 2 * size;
    const double within = position - floor(position / period + 1e-6) * period;
    return fmax(within > size ? period - within : within, 0);
}

/* A chord's middle may lie beyond a side; its image in the window is given. */
static void add_place(const ss_grid *grid, ss_line line, surfsim_profile *profile)
{
    const double size[2] = {grid->nx, grid->ny}, origin_um[2] = {grid->x0_um, grid->y0_um};
    for (int axis = 0; axis < 2; axis++) {
        const double at = into_window(line.at[axis], size[axis], grid->periodic);
        const double windows = (line.at[axis] - at) / (2 * size[axis]);
        if (!grid->periodic && fabs(windows - round(windows)) * size[axis] > 0.01)
            line.along[axis] = -line.along[axis];
        profile->at_um[axis] = origin_um[axis] + at * grid->cell_um;
    }
    const double degrees = atan2(line.along[1], line.along[0]) * 180 / SS_PI;
    profile->direction_deg = fmod(round((degrees + 360) * 1e6) / 1e6, 180);
}

static surfsim_profile measure(const gauge *g, const ss_chord *chord)
{
    const ss_grid *grid = &g->view.wafer->grid;
    double axis, floor = find_floor(g, chord, &axis), undercuts[2], films[2];
    ss_wall walls[2];
    for (int n = 0; n < 2; n++) {
        const ss_line line = ss_line_moved(chord->line, axis);
        half_cut half = {n ? ss_line_reversed(line) : line, chord->half_width + (n ? axis : -axis),
                         ss_longest_line(grid), floor};
        if (!isnan(half.mask_edge))
            half.mask_end = ss_drawing_film_end(g->drawing, half.line, half.mask_edge);
        walls[n] = ss_wall_measure(trace_wall(g, &half), g->hollows);
        undercuts[n] = walls[n].top.out - half.mask_edge;
        films[n] = mask_left(g, &half);
    }
    floor = sharpen_tip(walls, floor);
    surfsim_profile profile = {.size = sizeof profile,
                               .step = g->step,
                               .mask_width_um = 2 * chord->half_width * grid->cell_um,
                               .depth_um = fmin(floor * grid->cell_um, g->view.wafer->thickness_um),
                               .undercut_um = mean(undercuts[0], undercuts[1]) * grid->cell_um,
                               .mask_left_um = fmin(films[0], films[1]) * grid->cell_um,
                               .side = (int32_t)g->view.face,
                               .through = isinf(floor) != 0};
    add_walls(walls, grid->cell_um, &profile);
    add_place(grid, chord->line, &profile);
    return profile;
}

static surfsim_status prepare(const surfsim_wafer *wafer, surfsim_side face, size_t pattern,
                              gauge *g)
{
    SS_TRY(ss_face_view_open(wafer, face, &g->view));
    const size_t most_rows = (size_t)g->view.thickness + 2;
    SS_TRY(SS_ALLOC(wafer->ctx, g->outs, most_rows));
    SS_TRY(SS_ALLOC(wafer->ctx, g->hollows, most_rows));
    if (pattern == SS_NO_MASK)
        return SURFSIM_OK;
    g->step = wafer->patterns[pattern].step;
    g->on_relief = g->step > pattern + 1;
    for (size_t l = ss_first_film(wafer); l < wafer->layer_count; l++)
        if (wafer->layers[l].pattern == pattern)
            g->film = l;
    return SURFSIM_OK;
}

surfsim_status ss_profiles_measure(const surfsim_wafer *wafer, surfsim_side face, size_t pattern,
                                   const ss_drawing *drawing, const ss_chord *chords, size_t count,
                                   surfsim_profile *profiles)
{
    gauge g = {.drawing = drawing, .film = SS_NO_MASK};
    surfsim_status status = prepare(wafer, face, pattern, &g);
    /* A cut takes some microseconds for each cell of its depth and width. */
    double cells = 0;
    for (size_t n = 0; n < count && status == SURFSIM_OK; n++) {
        profiles[n] = measure(&g, &chords[n]);
        cells +=
            8 + fmax(profiles[n].depth_um / wafer->grid.cell_um, 0) + fmax(chords[n].half_width, 0);
        if (cells > SS_SLOW_TURNS) {
            cells = 0;
            status = ss_allow_cancel(wafer->ctx);
        }
    }
    ss_face_view_close(&g.view);
    free(g.outs);
    free(g.hollows);
    return status;
}
