/* Warns about the narrowest feature of a mask. Widths are measured by rays at right angles to the
 * outline, so a feature that falls between the cells' centres is found too. */
#include "core/error.h"
#include "wafer/pattern/segment_map.h"

#include <math.h>

#define ENOUGH_CELLS 4
#define WIDTH_TOLERANCE 0.02 /* in cells; a circle's polygon is a little narrower than it */
#define RAY_SPACING 2
/* A corner of 45° has room for four cells within this distance of its tip. */
#define CORNER_REACH 7
#define POINT_WIDTH 0.05

typedef struct finding {
    double width, at[2]; /* in cells */
    bool film;
} finding;

typedef struct search {
    const ss_grid *grid;
    const int16_t *distance;
    ss_segment_map map;
    bool shapes_are_film;
    finding narrowest; /* of all but tapers, which have no least width */
    finding taper;
} search;

static bool is_roomy(const search *s, int32_t i, int32_t j, bool film)
{
    const ss_grid *g = s->grid;
    const int value = s->distance[(size_t)ss_fold_cell(j, g->ny, g->periodic) * (size_t)g->nx +
                                  (size_t)ss_fold_cell(i, g->nx, g->periodic)];
    return (film ? -value : value) >= ENOUGH_CELLS * DISTANCE_ONE / 2;
}

/* A corner or a small bump has room in sight on one hand. A neck has it on both, and a thin line
 * or a dot on neither. `u` runs along the edge. */
static bool is_corner(const search *s, const finding *f, const double u[2])
{
    bool room[2] = {false, false};
    for (int32_t j = (int32_t)f->at[1] - CORNER_REACH; j <= (int32_t)f->at[1] + CORNER_REACH; j++)
        for (int32_t i = (int32_t)f->at[0] - CORNER_REACH; i <= (int32_t)f->at[0] + CORNER_REACH;
             i++) {
            const ss_segment sight = {{f->at[0], f->at[1]}, {i + 0.5, j + 0.5}};
            const bool ahead = (i + 0.5 - f->at[0]) * u[0] + (j + 0.5 - f->at[1]) * u[1] > 0;
            if (room[ahead] || !is_roomy(s, i, j, f->film))
                continue;
            double v[2], length = ss_segment_direction(&sight, v);
            room[ahead] =
                length <= CORNER_REACH && !ss_segment_map_cast(&s->map, f->at, v, &length);
        }
    return room[0] != room[1];
}

/* Looks across the feature from `along` on a segment, to its left if `side` is 1, else right. */
static void look_across(search *s, const ss_segment *segment, const double u[2], double length,
                        double along, int side)
{
    const double from[2] = {segment->from[0] + along * u[0], segment->from[1] + along * u[1]};
    const double normal[2] = {-side * u[1], side * u[0]};
    double width = s->narrowest.width - WIDTH_TOLERANCE, v[2];
    const ss_segment *facing = ss_segment_map_cast(&s->map, from, normal, &width);
    if (!facing)
        return;
    ss_segment_direction(facing, v);
    const double cosine = -(u[0] * v[0] + u[1] * v[1]);
    if (cosine < 0.1)
        return;
    const double widening = -(normal[0] * v[0] + normal[1] * v[1]) / cosine;
    const double at_ends = width + fmin(-along * widening, (length - along) * widening);
    const bool tapers = fabs(widening) > 1e-4 &&
                        (width < POINT_WIDTH || (length > ENOUGH_CELLS && at_ends < POINT_WIDTH));
    finding *best = tapers ? &s->taper : &s->narrowest;
    const finding f = {width,
                       {from[0] + width / 2 * normal[0], from[1] + width / 2 * normal[1]},
                       (side == 1) == s->shapes_are_film};
    if (width < best->width - WIDTH_TOLERANCE && !is_corner(s, &f, u))
        *best = f;
}

static void search_segment(search *s, const ss_segment *segment)
{
    double u[2];
    const double length = ss_segment_direction(segment, u);
    const int rays = (int)(length / RAY_SPACING) + 1;
    for (int ray = 0; ray < rays; ray++)
        for (int side = -1; side <= 1; side += 2)
            look_across(s, segment, u, length, length * (ray + 0.5) / rays, side);
}

static double two_figures_down(double value)
{
    const double unit = pow(10, floor(log10(value)) - 1);
    return floor(value / unit + 1e-6) * unit;
}

static void report(surfsim_context *ctx, const search *s)
{
    const bool narrow = s->narrowest.width < ENOUGH_CELLS;
    const finding *f = narrow ? &s->narrowest : &s->taper;
    const double cell_um = s->grid->cell_um;
    const double x_um = s->grid->x0_um + f->at[0] * cell_um;
    const double y_um = s->grid->y0_um + f->at[1] * cell_um;
    const char *kind = f->film ? "film" : "opening";
    if (narrow)
        ss_warn(ctx,
                "the mask's narrowest %s, at (%.6g, %.6g), is %.3g µm wide: %.3g cells. Features "
                "under %d cells etch wrongly or not at all; a resolution of %g µm would do",
                kind, x_um, y_um, f->width * cell_um, f->width, ENOUGH_CELLS,
                two_figures_down(f->width * cell_um / ENOUGH_CELLS));
    else if (f->width < ENOUGH_CELLS)
        ss_warn(ctx,
                "the mask's %s tapers to a point near (%.6g, %.6g). Where it is under %d cells "
                "(%.3g µm) wide it etches wrongly or not at all; a finer resolution shortens that "
                "part",
                kind, x_um, y_um, ENOUGH_CELLS, ENOUGH_CELLS * cell_um);
}

static void warn_of_nothing_drawn(surfsim_context *ctx, const ss_grid *grid,
                                  const ss_pattern *pattern)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t n = 0; n < 2 * pattern->vertex_count; n++) {
        low[n % 2] = fmin(low[n % 2], pattern->xy_um[n]);
        high[n % 2] = fmax(high[n % 2], pattern->xy_um[n]);
    }
    ss_warn(ctx,
            "the mask's shapes miss the window%s: they span (%g, %g) to (%g, %g), and the window "
            "(%g, %g) to (%g, %g). %s",
            pattern->bias_um < 0 ? ", or the bias removes them" : "", low[0], low[1], high[0],
            high[1], grid->x0_um, grid->y0_um, grid->x0_um + grid->nx * grid->cell_um,
            grid->y0_um + grid->ny * grid->cell_um,
            pattern->drawn == SURFSIM_DRAWN_OPEN ? "The film has no opening" : "No film is left");
}

static surfsim_status search_pattern(surfsim_context *ctx, const ss_pattern *pattern, search *s,
                                     ss_outline *outline)
{
    SS_TRY(ss_outline_trace(ctx, s->grid, pattern, NULL, outline));
    const size_t count = outline->count;
    if (count == 0) {
        if (pattern->polygon_count > 0 && (s->distance[0] < 0) != s->shapes_are_film)
            warn_of_nothing_drawn(ctx, s->grid, pattern);
        return SURFSIM_OK;
    }
    SS_TRY(ss_segment_map_create(ctx, s->grid, outline, &s->map));
    double traced = 0;
    for (size_t n = 0; n < count; n++) {
        search_segment(s, &outline->segments[n]);
        SS_TRY(ss_outline_pace(ctx, &outline->segments[n], &traced));
    }
    report(ctx, s);
    return SURFSIM_OK;
}

surfsim_status ss_pattern_warn(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                               const int16_t *distance)
{
    search s = {.grid = grid,
                .distance = distance,
                .shapes_are_film = pattern->drawn == SURFSIM_DRAWN_COVERED,
                .narrowest.width = ENOUGH_CELLS,
                .taper.width = ENOUGH_CELLS};
    ss_outline outline;
    const surfsim_status status = search_pattern(ctx, pattern, &s, &outline);
    ss_segment_map_release(&s.map);
    ss_outline_release(&outline);
    return status;
}
