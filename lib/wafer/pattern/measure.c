/* Measures a mask's openings from its outline and a map of depths. */
#include "core/error.h"
#include "wafer/pattern/survey.h"

#include <stdlib.h>

/* Long edges are sampled at most this many times, besides their ends. */
#define MOST_PIECES 64
#define PIECE_CELLS 2

/* The nearest open cell on the open side of a point. */
static bool find_open_cell(const ss_survey *s, const ss_edge_point *point, ss_cell *out)
{
    const ss_cell first = {(int32_t)floor(point->at[0] - 1.5), (int32_t)floor(point->at[1] - 1.5)};
    double nearest = INFINITY;
    for (int32_t j = first.j; j < first.j + 4; j++)
        for (int32_t i = first.i; i < first.i + 4; i++) {
            const double x = i + 0.5 - point->at[0], y = j + 0.5 - point->at[1];
            const ss_cell cell = {i, j};
            if (x * x + y * y < nearest && x * point->inwards[0] + y * point->inwards[1] < 1e-4 &&
                ss_survey_reaches(s, cell) && s->distance[ss_survey_index(s, cell)] > 0) {
                nearest = x * x + y * y;
                *out = cell;
            }
        }
    return !isinf(nearest);
}

/* Widens the opening that holds `cell` to a point that is given beside that cell. */
static void include_point(ss_survey *s, ss_cell cell, const double at[2])
{
    const size_t index = ss_survey_index(s, cell);
    const int32_t place[2] = {cell.i, cell.j}, size[2] = {s->grid->nx, s->grid->ny};
    for (int axis = 0; axis < 2; axis++) {
        double position = fmin(fmax(at[axis], 0), size[axis]);
        if (s->windows_away)
            position += ss_fold_cell(place[axis], size[axis], true) - place[axis] +
                        (double)s->windows_away[index][axis] * size[axis];
        ss_interval_include(&s->cavities[s->owners[index] - 1].opening[axis], position);
    }
}

/* An opening has no edge where it goes on through a side. */
static void include_sides(ss_survey *s)
{
    const int32_t size[2] = {s->grid->nx, s->grid->ny};
    for (int way = 0; way < 4; way++) {
        const int axis = way / 2;
        for (int32_t along = 0; along < size[!axis]; along++) {
            const int32_t across = way % 2 ? size[axis] - 1 : 0;
            const ss_cell cell = axis == 0 ? (ss_cell){across, along} : (ss_cell){along, across};
            const double distance = (double)s->distance[ss_survey_index(s, cell)] / DISTANCE_ONE;
            const double reach = fmin(distance, 0.5);
            if (distance > 0)
                include_point(s, cell,
                              (double[]){cell.i + 0.5 + reach * ss_steps[way].i,
                                         cell.j + 0.5 + reach * ss_steps[way].j});
        }
    }
}

static size_t pieces_of(double length)
{
    return (size_t)fmin(length / PIECE_CELLS + 1, MOST_PIECES);
}

/* Lists points along a segment, its ends included, and takes them into their openings' bounds. */
static size_t sample_segment(ss_survey *s, const ss_segment *segment, ss_edge_point *points)
{
    double u[2];
    const double length = ss_segment_direction(segment, u), left = s->shapes_are_film ? 1 : -1;
    const size_t pieces = pieces_of(length);
    size_t count = 0;
    for (size_t n = 0; n <= pieces; n++) {
        const double along = length * (double)n / (double)pieces;
        ss_edge_point point = {
            .at = {segment->from[0] + along * u[0], segment->from[1] + along * u[1]},
            .inwards = {-left * u[1], left * u[0]},
            .length = length / (double)pieces * (n == 0 || n == pieces ? 0.5 : 1)};
        ss_cell cell = {0, 0};
        if (!find_open_cell(s, &point, &cell))
            continue;
        include_point(s, cell, point.at);
        point.owner = s->owners[ss_survey_index(s, cell)];
        points[count++] = point;
    }
    return count;
}

static surfsim_status survey_edges(ss_survey *s)
{
    size_t most = 0, count = 0;
    double u[2];
    for (size_t n = 0; n < s->outline.count; n++)
        most += pieces_of(ss_segment_direction(&s->outline.segments[n], u)) + 1;
    ss_edge_point *points;
    SS_TRY(SS_ALLOC(s->ctx, points, most));
    surfsim_status status = SURFSIM_OK;
    double traced = 0;
    for (size_t n = 0; n < s->outline.count && status == SURFSIM_OK; n++) {
        count += sample_segment(s, &s->outline.segments[n], points + count);
        status = ss_outline_pace(s->ctx, &s->outline.segments[n], &traced);
    }
    include_sides(s);
    if (status == SURFSIM_OK)
        status = ss_survey_underetch(s, points, count);
    free(points);
    return status;
}

/* Across periodic sides a span starts in the window, and an endless one is the window. */
static ss_interval within_window(ss_interval span, double size)
{
    if (span.high - span.low >= size - 1e-9)
        return (ss_interval){0, size};
    const double shift = floor(span.low / size + 1e-9) * size;
    return (ss_interval){span.low - shift, span.high - shift};
}

static surfsim_opening opening_of(const ss_grid *grid, const ss_cavity *cavity)
{
    const double cell_um = grid->cell_um;
    const double origin_um[2] = {grid->x0_um, grid->y0_um}, size[2] = {grid->nx, grid->ny};
    surfsim_opening opening = {.size = sizeof opening,
                               .area_um2 = cavity->area * cell_um * cell_um,
                               .depth_um = fmax(cavity->depth, 0) * cell_um,
                               .underetch_um = cavity->underetch * cell_um,
                               .max_underetch_um = cavity->max_underetch * cell_um,
                               .through = cavity->through};
    for (int axis = 0; axis < 2; axis++) {
        const ss_interval span = within_window(cavity->opening[axis], size[axis]);
        opening.bounds_um[axis] = origin_um[axis] + span.low * cell_um;
        opening.bounds_um[axis + 2] = origin_um[axis] + span.high * cell_um;
        /* An opening that has not been etched is its own floor. */
        const ss_interval flat = cavity->deepest < SS_DEPTH_NOISE ? span : cavity->floor[axis];
        opening.floor_size_um[axis] = fmin(fmax(flat.high - flat.low, 0), size[axis]) * cell_um;
    }
    return opening;
}

bool ss_survey_opening(const ss_survey *s, size_t n, uint64_t step, surfsim_side face,
                       surfsim_opening *out)
{
    *out = opening_of(s->grid, &s->cavities[n]);
    out->step = step;
    out->side = (int32_t)face;
    /* A tapering opening would otherwise end in a trail of single cells. */
    return s->cavities[n].resolved;
}

surfsim_status ss_survey_run(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                             const float *depth_um, double thickness_um, ss_survey *s)
{
    *s = (ss_survey){.ctx = ctx,
                     .grid = grid,
                     .depth_um = depth_um,
                     .thickness = thickness_um / grid->cell_um,
                     .shapes_are_film = pattern->drawn == SURFSIM_DRAWN_COVERED};
    SS_TRY(SS_ALLOC(ctx, s->distance, (size_t)grid->nx * (size_t)grid->ny));
    SS_TRY(ss_outline_draw(ctx, grid, pattern, s->distance, &s->outline));
    SS_TRY(ss_survey_cavities(s));
    SS_TRY(ss_survey_floors(s));
    return survey_edges(s);
}

void ss_survey_release(ss_survey *s)
{
    ss_outline_release(&s->outline);
    free(s->distance);
    free(s->owners);
    free(s->cells);
    free(s->windows_away);
    free(s->cavities);
}

surfsim_status ss_pattern_measure(surfsim_context *ctx, const ss_grid *grid,
                                  const ss_pattern *pattern, surfsim_side face,
                                  const float *depth_um, double thickness_um,
                                  surfsim_opening_fn *visit, void *user)
{
    ss_survey s;
    const surfsim_status status = ss_survey_run(ctx, grid, pattern, depth_um, thickness_um, &s);
    for (size_t n = 0; n < s.count && status == SURFSIM_OK; n++) {
        surfsim_opening opening;
        if (ss_survey_opening(&s, n, pattern->step, face, &opening))
            visit(user, &opening);
    }
    ss_survey_release(&s);
    return status;
}
