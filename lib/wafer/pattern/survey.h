/* What ss_pattern_measure works on: the openings of a mask, and the cavity that each has made.
 * Lengths and depths are in cells. */
#ifndef SS_WAFER_PATTERN_SURVEY_H
#define SS_WAFER_PATTERN_SURVEY_H

#include "wafer/pattern/outline.h"

#include <math.h>

/* Depths that differ by less are the same. */
#define SS_DEPTH_NOISE 0.15
/* Owners besides the openings, which count from 1. */
#define SS_UNSEEN 0
#define SS_UNETCHED (-1)

/* Beyond the window, it stands for the cell that it mirrors or repeats. */
typedef struct ss_cell {
    int32_t i, j;
} ss_cell;

/* Empty while low > high. */
typedef struct ss_interval {
    double low, high;
} ss_interval;

typedef struct ss_cavity {
    ss_interval opening[2], floor[2];
    double area;
    ss_cell deepest_cell;
    double deepest; /* at a cell's centre */
    double depth;   /* between the centres too */
    double underetch, max_underetch;
    bool through;
    bool resolved; /* the opening has room for a whole cell */
} ss_cavity;

typedef struct ss_survey {
    surfsim_context *ctx;
    const ss_grid *grid;
    const float *depth_um;
    double thickness;
    bool shapes_are_film;
    int16_t *distance;
    ss_outline outline;
    int32_t *owners; /* for each cell */
    /* The cells that have an opening for owner, each placed so that its cavity is in one piece
     * across periodic sides. */
    ss_cell *cells;
    size_t cell_count;
    int8_t (*windows_away)[2]; /* for each cell, where it was placed; NULL unless periodic */
    ss_cavity *cavities;       /* owner 1 is first */
    size_t count, capacity;
} ss_survey;

/* A point on the edge of an opening, which stands for `length` of it. */
typedef struct ss_edge_point {
    double at[2];
    double inwards[2]; /* the unit normal that points under the film */
    double length;
    int32_t owner;
} ss_edge_point;

/* Left, right, down, up. */
extern const ss_cell ss_steps[4];

static inline ss_cell ss_cell_moved(ss_cell cell, ss_cell step, int32_t times)
{
    return (ss_cell){cell.i + times * step.i, cell.j + times * step.j};
}

static inline bool ss_survey_contains(const ss_survey *s, ss_cell cell)
{
    return cell.i >= 0 && cell.i < s->grid->nx && cell.j >= 0 && cell.j < s->grid->ny;
}

/* False beyond a mirror side. */
static inline bool ss_survey_reaches(const ss_survey *s, ss_cell cell)
{
    return s->grid->periodic || ss_survey_contains(s, cell);
}

static inline size_t ss_survey_index(const ss_survey *s, ss_cell cell)
{
    if (!ss_survey_contains(s, cell))
        cell = (ss_cell){ss_fold_cell(cell.i, s->grid->nx, s->grid->periodic),
                         ss_fold_cell(cell.j, s->grid->ny, s->grid->periodic)};
    return (size_t)cell.j * (size_t)s->grid->nx + (size_t)cell.i;
}

/* A hole is as deep as the wafer is thick. */
static inline double ss_survey_depth(const ss_survey *s, ss_cell cell)
{
    const float depth_um = s->depth_um[ss_survey_index(s, cell)];
    return isnan(depth_um) ? s->thickness : depth_um / s->grid->cell_um;
}

static inline void ss_interval_include(ss_interval *span, double position)
{
    span->low = position < span->low ? position : span->low;
    span->high = position > span->high ? position : span->high;
}

/* Takes what ss_pattern_measure does. Release the survey even after a failure. */
surfsim_status ss_survey_run(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                             const float *depth_um, double thickness_um, ss_survey *s);
void ss_survey_release(ss_survey *s);
/* Describes cavity `n`, and tells whether it is wide enough to report. */
bool ss_survey_opening(const ss_survey *s, size_t n, uint64_t step, surfsim_side face,
                       surfsim_opening *out);

/* Whether `cell` belongs to the cavity, and in the very window where it is given. */
bool ss_survey_holds(const ss_survey *s, const ss_cavity *cavity, ss_cell cell);
/* Sets the owners, and each cavity's area and deepest cell. */
surfsim_status ss_survey_cavities(ss_survey *s);
/* Sets each cavity's depth and floor. */
surfsim_status ss_survey_floors(ss_survey *s);
/* Sets each cavity's underetch. */
surfsim_status ss_survey_underetch(ss_survey *s, const ss_edge_point *points, size_t count);

#endif
