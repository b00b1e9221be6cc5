/* The underetch at a point of the film's edge is its distance from the cavity's rim, where the
 * film still rests on silicon. Each cell under the film learns its nearest point of the rim from
 * its neighbours. */
#include "core/error.h"
#include "wafer/pattern/survey.h"

#include <stdlib.h>

/* Points of the rim are a cell apart and stop short of its corners, so one that is less than this
 * aside counts as straight ahead. */
#define STRAIGHT_AHEAD 1.2

typedef struct rim_offset {
    float x, y; /* from the cell's centre */
} rim_offset;

enum {
    RIM_KNOWN = 1,
    QUEUED = 2
};

typedef struct rim_map {
    const ss_survey *survey;
    rim_offset *offsets;
    uint8_t *flags;
    size_t *queue; /* a ring */
    size_t head, waiting;
} rim_map;

typedef struct sample {
    float underetch, length;
} sample;

static void offer(rim_map *m, size_t index, double x, double y)
{
    rim_offset *offset = &m->offsets[index];
    const double so_far = (double)offset->x * offset->x + (double)offset->y * offset->y;
    if ((m->flags[index] & RIM_KNOWN) && x * x + y * y >= so_far * (1 - 1e-5))
        return;
    *offset = (rim_offset){(float)x, (float)y};
    const bool passes_on = m->survey->distance[index] < 0 && m->survey->owners[index] > 0;
    if (passes_on && !(m->flags[index] & QUEUED)) {
        m->queue[(m->head + m->waiting++) % m->survey->cell_count] = index;
        m->flags[index] |= QUEUED;
    }
    m->flags[index] |= RIM_KNOWN;
}

/* How far from `cell` its wall meets the unetched cell one step on; half way if it is upright. */
static double rim_beyond(const ss_survey *s, ss_cell cell, ss_cell step)
{
    const double depth = ss_survey_depth(s, cell);
    const double next = ss_survey_depth(s, ss_cell_moved(cell, step, 1));
    /* The next cell may be just on the wall, so the one beyond tells the level better. */
    const double beyond = ss_survey_depth(s, ss_cell_moved(cell, step, 2));
    const double drop = depth - (fabs(next - beyond) < 2 * SS_DEPTH_NOISE ? beyond : next);
    const double slope = ss_survey_depth(s, ss_cell_moved(cell, step, -1)) - depth;
    if (slope < 2 * SS_DEPTH_NOISE || drop > slope + 2 * SS_DEPTH_NOISE)
        return drop < SS_DEPTH_NOISE ? 0 : 0.5;
    return fmin(fmax(drop, 0) / slope, 1.2);
}

static surfsim_status find_rim(rim_map *m)
{
    const ss_survey *s = m->survey;
    for (size_t n = 0; n < s->cell_count; n++) {
        SS_ALLOW_CANCEL_EVERY(s->ctx, n, SS_QUICK_TURNS);
        for (int way = 0; way < 4; way++) {
            const ss_cell cell = s->cells[n], step = ss_steps[way];
            const size_t beside = ss_survey_index(s, ss_cell_moved(cell, step, 1));
            if (s->owners[beside] != SS_UNETCHED)
                continue;
            const double beyond = rim_beyond(s, cell, step);
            offer(m, ss_survey_index(s, cell), beyond * step.i, beyond * step.j);
            offer(m, beside, (beyond - 1) * step.i, (beyond - 1) * step.j);
        }
    }
    return SURFSIM_OK;
}

static surfsim_status spread_rim(rim_map *m)
{
    const ss_survey *s = m->survey;
    for (size_t turn = 0; m->waiting > 0;
         m->waiting--, m->head = (m->head + 1) % s->cell_count, turn++) {
        SS_ALLOW_CANCEL_EVERY(s->ctx, turn, SS_QUICK_TURNS);
        const size_t index = m->queue[m->head], nx = (size_t)s->grid->nx;
        const ss_cell cell = {(int32_t)(index % nx), (int32_t)(index / nx)};
        const rim_offset offset = m->offsets[index];
        for (int32_t j = -1; j <= 1; j++)
            for (int32_t i = -1; i <= 1; i++) {
                const ss_cell beside = {cell.i + i, cell.j + j};
                const size_t place = ss_survey_index(s, beside);
                if (ss_survey_reaches(s, beside) && s->owners[place] > 0 && s->distance[place] < 0)
                    offer(m, place, (double)offset.x - i, (double)offset.y - j);
            }
        m->flags[index] &= (uint8_t)~QUEUED;
    }
    return SURFSIM_OK;
}

/* Film that has lost all its silicon was underetched by at least half its width. */
static double half_width_of_film(const ss_survey *s, const ss_edge_point *point)
{
    int32_t across = 1;
    for (; across < s->grid->nx + s->grid->ny; across++) {
        const ss_cell cell = {(int32_t)floor(point->at[0] + (across + 0.5) * point->inwards[0]),
                              (int32_t)floor(point->at[1] + (across + 0.5) * point->inwards[1])};
        if (s->distance[ss_survey_index(s, cell)] > 0)
            break;
    }
    return across / 2.0;
}

static double underetch_at(const rim_map *m, const ss_edge_point *point)
{
    const ss_survey *s = m->survey;
    double nearest = INFINITY, underetch = 0;
    bool afloat = false;
    for (int corner = 0; corner < 4; corner++) {
        const ss_cell cell = {(int32_t)floor(point->at[0] - 0.5) + (corner & 1),
                              (int32_t)floor(point->at[1] - 0.5) + (corner >> 1)};
        const size_t index = ss_survey_index(s, cell);
        if (!ss_survey_reaches(s, cell))
            continue;
        afloat = afloat || (s->distance[index] < 0 && s->owners[index] > 0);
        const double x = cell.i + 0.5 + m->offsets[index].x - point->at[0];
        const double y = cell.j + 0.5 + m->offsets[index].y - point->at[1];
        if (!(m->flags[index] & RIM_KNOWN) || x * x + y * y >= nearest)
            continue;
        nearest = x * x + y * y;
        const double ahead = x * point->inwards[0] + y * point->inwards[1];
        const double aside = x * point->inwards[1] - y * point->inwards[0];
        underetch = fabs(aside) < STRAIGHT_AHEAD ? fmax(ahead, 0) : sqrt(nearest);
    }
    return afloat && isinf(nearest) ? half_width_of_film(s, point) : underetch;
}

static int compare_samples(const void *left, const void *right)
{
    const sample *a = left, *b = right;
    return SS_ORDER(a->underetch, b->underetch);
}

/* The median is by length of edge. */
static void summarise(ss_cavity *cavity, sample *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_samples);
    double length = 0;
    for (size_t n = 0; n < count; n++)
        length += samples[n].length;
    size_t median = 0;
    for (length /= 2; median + 1 < count && length > samples[median].length; median++)
        length -= samples[median].length;
    cavity->underetch = samples[median].underetch;
    cavity->max_underetch = samples[count - 1].underetch;
}

/* Deals the samples out by opening, so that each sort is short. `ends` has one more than those. */
static surfsim_status sample_openings(ss_survey *s, const rim_map *m, const ss_edge_point *points,
                                      size_t count, sample *samples, size_t *ends)
{
    for (size_t n = 0; n < count; n++)
        ends[points[n].owner]++;
    for (size_t n = 1; n <= s->count; n++)
        ends[n] += ends[n - 1];
    for (size_t n = 0; n < count; n++) {
        SS_ALLOW_CANCEL_EVERY(s->ctx, n, SS_QUICK_TURNS);
        samples[ends[points[n].owner - 1]++] =
            (sample){(float)underetch_at(m, &points[n]), (float)points[n].length};
    }
    for (size_t n = 0, first = 0; n < s->count; first = ends[n++]) {
        if (ends[n] > first)
            summarise(&s->cavities[n], samples + first, ends[n] - first);
        if (ends[n] / SS_QUICK_TURNS > first / SS_QUICK_TURNS)
            SS_TRY(ss_allow_cancel(s->ctx));
    }
    return SURFSIM_OK;
}

surfsim_status ss_survey_underetch(ss_survey *s, const ss_edge_point *points, size_t count)
{
    const size_t cells = (size_t)s->grid->nx * (size_t)s->grid->ny;
    rim_map m = {.survey = s};
    sample *samples = NULL;
    size_t *ends = NULL;
    const bool allocated = SS_ALLOC(s->ctx, m.offsets, cells) == SURFSIM_OK &&
                           SS_ALLOC(s->ctx, m.flags, cells) == SURFSIM_OK &&
                           SS_ALLOC(s->ctx, m.queue, s->cell_count) == SURFSIM_OK &&
                           SS_ALLOC(s->ctx, samples, count) == SURFSIM_OK &&
                           SS_ALLOC(s->ctx, ends, s->count + 1) == SURFSIM_OK;
    surfsim_status status = allocated ? find_rim(&m) : SURFSIM_ERR_MEMORY;
    if (status == SURFSIM_OK)
        status = spread_rim(&m);
    if (status == SURFSIM_OK)
        status = sample_openings(s, &m, points, count, samples, ends);
    free(m.offsets);
    free(m.flags);
    free(m.queue);
    free(samples);
    free(ends);
    return status;
}
