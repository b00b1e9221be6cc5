/* Numbers the openings, then spreads each over the etched silicon under the film round it. */
#include "wafer/pattern/survey.h"

#include "core/error.h"
#include "core/memory.h"

/* A flat that lies this far above an opening's floor is the surface that its film was put on.
 * An undercut floor lags by less: a few atomic layers. */
#define LEDGE_HEIGHT 1.2

const ss_cell ss_steps[4] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static int8_t windows_away(int32_t index, int32_t count)
{
    const int32_t windows = (index - ss_fold_cell(index, count, true)) / count;
    return (int8_t)SS_MIN(SS_MAX(windows, INT8_MIN), INT8_MAX);
}

bool ss_survey_holds(const ss_survey *s, const ss_cavity *cavity, ss_cell cell)
{
    const size_t index = ss_survey_index(s, cell);
    if (s->owners[index] != cavity - s->cavities + 1)
        return false;
    if (!s->windows_away)
        return ss_survey_contains(s, cell);
    return s->windows_away[index][0] == windows_away(cell.i, s->grid->nx) &&
           s->windows_away[index][1] == windows_away(cell.j, s->grid->ny);
}

static void claim(ss_survey *s, ss_cell cell, int32_t owner)
{
    const size_t index = ss_survey_index(s, cell);
    ss_cavity *cavity = &s->cavities[owner - 1];
    s->owners[index] = owner;
    s->cells[s->cell_count++] = cell;
    if (s->windows_away) {
        s->windows_away[index][0] = windows_away(cell.i, s->grid->nx);
        s->windows_away[index][1] = windows_away(cell.j, s->grid->ny);
    }
    const double depth = ss_survey_depth(s, cell);
    if (depth > cavity->deepest) {
        cavity->deepest = depth;
        cavity->deepest_cell = cell;
    }
    cavity->through = cavity->through || isnan(s->depth_um[index]);
    cavity->resolved = cavity->resolved || s->distance[index] >= DISTANCE_ONE / 2;
}

static void add_open_part(ss_survey *s, size_t index, int32_t owner)
{
    const double part = 0.5 + (double)s->distance[index] / DISTANCE_ONE;
    s->cavities[owner - 1].area += SS_MIN(SS_MAX(part, 0), 1);
}

/* An opening that meets itself in another window has no end. */
static void note_if_endless(const ss_survey *s, ss_cell cell, ss_cavity *cavity)
{
    const int8_t *placed = s->windows_away[ss_survey_index(s, cell)];
    if (placed[0] != windows_away(cell.i, s->grid->nx))
        cavity->opening[0] = (ss_interval){0, s->grid->nx};
    if (placed[1] != windows_away(cell.j, s->grid->ny))
        cavity->opening[1] = (ss_interval){0, s->grid->ny};
}

static surfsim_status add_opening(ss_survey *s, ss_cell first)
{
    SS_TRY(SS_RESERVE(s->ctx, s->cavities, s->capacity, s->count + 1));
    const ss_interval empty = {INFINITY, -INFINITY};
    s->cavities[s->count++] =
        (ss_cavity){.opening = {empty, empty}, .floor = {empty, empty}, .deepest = -INFINITY};
    const int32_t owner = (int32_t)s->count;
    size_t next = s->cell_count;
    for (claim(s, first, owner); next < s->cell_count; next++) {
        SS_ALLOW_CANCEL_EVERY(s->ctx, next, SS_QUICK_TURNS);
        const ss_cell cell = s->cells[next];
        add_open_part(s, ss_survey_index(s, cell), owner);
        for (int way = 0; way < 4; way++) {
            const ss_cell beside = ss_cell_moved(cell, ss_steps[way], 1);
            const size_t index = ss_survey_index(s, beside);
            if (s->owners[index] == SS_UNSEEN && s->distance[index] > 0)
                claim(s, beside, owner);
            else if (s->windows_away && s->owners[index] == owner)
                note_if_endless(s, beside, &s->cavities[owner - 1]);
        }
    }
    return SURFSIM_OK;
}

static bool is_flat_round(const ss_survey *s, ss_cell centre, double depth)
{
    for (int32_t j = centre.j - 1; j <= centre.j + 1; j++)
        for (int32_t i = centre.i - 1; i <= centre.i + 1; i++)
            if (fabs(ss_survey_depth(s, (ss_cell){i, j}) - depth) > SS_DEPTH_NOISE)
                return false;
    return true;
}

/* The original face, or a flat that an earlier etch made and the film has protected. */
static bool is_unetched(const ss_survey *s, ss_cell cell, const ss_cavity *cavity)
{
    const double depth = ss_survey_depth(s, cell);
    if (depth < SS_DEPTH_NOISE)
        return true;
    if (depth > cavity->deepest - LEDGE_HEIGHT)
        return false;
    for (int32_t j = cell.j - 1; j <= cell.j + 1; j++)
        for (int32_t i = cell.i - 1; i <= cell.i + 1; i++)
            if (is_flat_round(s, (ss_cell){i, j}, depth))
                return true;
    return false;
}

/* All openings spread at one pace, so a cavity that several have made is shared out. */
static surfsim_status spread_under_film(ss_survey *s)
{
    for (size_t next = 0; next < s->cell_count; next++) {
        SS_ALLOW_CANCEL_EVERY(s->ctx, next, SS_QUICK_TURNS);
        const ss_cell cell = s->cells[next];
        const int32_t owner = s->owners[ss_survey_index(s, cell)];
        for (int way = 0; way < 4; way++) {
            const ss_cell beside = ss_cell_moved(cell, ss_steps[way], 1);
            const size_t index = ss_survey_index(s, beside);
            if (s->owners[index] != SS_UNSEEN)
                continue;
            add_open_part(s, index, owner);
            if (is_unetched(s, beside, &s->cavities[owner - 1]))
                s->owners[index] = SS_UNETCHED;
            else
                claim(s, beside, owner);
        }
    }
    return SURFSIM_OK;
}

surfsim_status ss_survey_cavities(ss_survey *s)
{
    const size_t cells = (size_t)s->grid->nx * (size_t)s->grid->ny;
    SS_TRY(SS_ALLOC(s->ctx, s->owners, cells));
    SS_TRY(SS_ALLOC(s->ctx, s->cells, cells));
    if (s->grid->periodic)
        SS_TRY(SS_ALLOC(s->ctx, s->windows_away, cells));
    size_t index = 0;
    for (int32_t j = 0; j < s->grid->ny; j++)
        for (int32_t i = 0; i < s->grid->nx; i++, index++)
            if (s->distance[index] > 0 && s->owners[index] == SS_UNSEEN)
                SS_TRY(add_opening(s, (ss_cell){i, j}));
    return spread_under_film(s);
}
