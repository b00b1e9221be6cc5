/* A cavity's depth and floor. Between the cells' centres, walls are taken to go on straight. */
#include "core/error.h"
#include "wafer/pattern/survey.h"

/* More than the atomic steps on a flat floor, which are a quarter of a cell high. */
#define FLOOR_ROUGHNESS 0.4
#define LEAST_WALL_SLOPE 0.3

/* The wall beyond a cell, as a line through the next two. */
typedef struct wall {
    double slope; /* depth lost with each step away */
    double depth; /* that the line has at the cell itself */
} wall;

static wall wall_beyond(const ss_survey *s, ss_cell cell, ss_cell step)
{
    const double near = ss_survey_depth(s, ss_cell_moved(cell, step, 1));
    const double far = ss_survey_depth(s, ss_cell_moved(cell, step, 2));
    return (wall){near - far, 2 * near - far};
}

/* The tip of a pyramid or the keel of a groove lies below every cell's centre. */
static double depth_of(const ss_survey *s, const ss_cavity *cavity)
{
    double tip = INFINITY;
    bool on_a_wall = false;
    for (int way = 0; way < 4; way += 2) {
        const wall a = wall_beyond(s, cavity->deepest_cell, ss_steps[way]);
        const wall b = wall_beyond(s, cavity->deepest_cell, ss_steps[way + 1]);
        const double miss = fmin(a.depth, b.depth) - cavity->deepest;
        if (fmin(a.slope, b.slope) < LEAST_WALL_SLOPE || miss < -SS_DEPTH_NOISE)
            continue;
        tip = fmin(tip, (a.depth * b.slope + b.depth * a.slope) / (a.slope + b.slope));
        on_a_wall = on_a_wall || miss < SS_DEPTH_NOISE;
    }
    return on_a_wall ? fmin(fmax(tip, cavity->deepest), s->thickness) : cavity->deepest;
}

static bool is_floor(const ss_survey *s, ss_cell cell, const ss_cavity *cavity)
{
    if (cavity->through)
        return isnan(s->depth_um[ss_survey_index(s, cell)]);
    return ss_survey_depth(s, cell) > cavity->deepest - FLOOR_ROUGHNESS;
}

/* How far the floor goes on from a cell's centre; half a cell where no sloping wall tells. */
static double floor_beyond(const ss_survey *s, ss_cell cell, ss_cell step, const ss_cavity *cavity)
{
    const ss_cell beside = ss_cell_moved(cell, step, 1);
    if (!ss_survey_reaches(s, beside))
        return 0.5;
    if (is_floor(s, beside, cavity)) /* that cell speaks for itself, if it is ours */
        return ss_survey_holds(s, cavity, beside) ? -INFINITY : 0.5;
    const wall w = wall_beyond(s, cell, step);
    if (w.slope < LEAST_WALL_SLOPE || w.depth < ss_survey_depth(s, cell) - FLOOR_ROUGHNESS)
        return 0.5;
    return fmin((w.depth - cavity->depth) / w.slope, 1);
}

static void include_floor_cell(const ss_survey *s, ss_cell cell, ss_cavity *cavity)
{
    const double centre[2] = {cell.i + 0.5, cell.j + 0.5};
    for (size_t axis = 0; axis < 2; axis++) {
        ss_interval *span = &cavity->floor[axis];
        if (centre[axis] - 1 < span->low)
            span->low =
                fmin(span->low, centre[axis] - floor_beyond(s, cell, ss_steps[2 * axis], cavity));
        if (centre[axis] + 1 > span->high)
            span->high = fmax(span->high,
                              centre[axis] + floor_beyond(s, cell, ss_steps[2 * axis + 1], cavity));
    }
}

surfsim_status ss_survey_floors(ss_survey *s)
{
    for (size_t n = 0; n < s->count; n++)
        s->cavities[n].depth = s->cavities[n].through ? s->thickness : depth_of(s, &s->cavities[n]);
    for (size_t n = 0; n < s->cell_count; n++) {
        SS_ALLOW_CANCEL_EVERY(s->ctx, n, SS_QUICK_TURNS);
        ss_cavity *cavity = &s->cavities[s->owners[ss_survey_index(s, s->cells[n])] - 1];
        if (is_floor(s, s->cells[n], cavity))
            include_floor_cell(s, s->cells[n], cavity);
    }
    return SURFSIM_OK;
}
