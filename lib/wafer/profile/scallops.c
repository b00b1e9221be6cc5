/* Finds the scallops of a wall: ridges that follow each other at a steady pitch from its top. */
#include "wafer/profile/wall.h"

#include "core/error.h"

#include <math.h>

/* Finer or shallower ripples cannot be told from what the grid makes of a smooth wall. */
#define LEAST_PITCH 3.75
#define LEAST_DEPTH 0.3
/* Within a scallop, the wall turns back by less than this share of its depth. */
#define MOST_SWING 0.5
/* From one scallop to the next. */
#define MOST_PITCH_RATIO 1.3
#define MOST_DEPTH_RATIO 2.0

enum {
    /* Roughness alone seldom makes this many in a row. Fewer must fill the wall. */
    CONVINCING_COUNT = 10,
    LEAST_COUNT = 3
};

/* The rows without their taper. */
typedef struct relief {
    const ss_wall_rows *rows;
    size_t wall_count;
    ss_wall_line trend;
} relief;

static double depth_of(const relief *r, double row)
{
    return r->rows->first_depth + row;
}

static double height(const relief *r, size_t row)
{
    return r->rows->out[row] - ss_wall_line_at(r->trend, depth_of(r, (double)row));
}

static ss_wall_point point_of(const relief *r, double row, double above_trend)
{
    const double depth = depth_of(r, row);
    return (ss_wall_point){depth, above_trend + ss_wall_line_at(r->trend, depth)};
}

/* The parabola through a row and its two neighbours, `offset` rows from it. */
static double parabola(const relief *r, size_t row, double offset)
{
    const double before = height(r, row - 1), here = height(r, row), after = height(r, row + 1);
    return here + offset * (after - before + offset * (after - 2 * here + before)) / 2;
}

static ss_wall_point hollow_near(const relief *r, size_t row)
{
    if (row == 0 || row + 1 == r->rows->count)
        return point_of(r, (double)row, height(r, row));
    const double fall_before = height(r, row) - height(r, row - 1);
    const double fall_after = height(r, row) - height(r, row + 1);
    const double offset = (fall_before - fall_after) / (2 * (fall_before + fall_after) + 1e-12);
    return point_of(r, (double)row + offset, parabola(r, row, offset));
}

/* A cusp lies between two rows, where the arcs on either side of it meet. */
static ss_wall_point ridge_near(const relief *r, size_t row)
{
    double best_row = (double)row, best = height(r, row);
    for (size_t above = SS_MAX(row, 3) - 1; above <= row && above + 3 < r->rows->count; above++) {
        const double gap_above = height(r, above) - parabola(r, above + 2, -2);
        const double gap_below = height(r, above + 1) - parabola(r, above - 1, 2);
        if (gap_above <= 0 || gap_below <= 0)
            continue;
        const double share = gap_above / (gap_above + gap_below);
        const double meeting =
            fmax(parabola(r, above - 1, 1 + share), parabola(r, above + 2, share - 2));
        if (meeting < best) {
            best = meeting;
            best_row = (double)above + share;
        }
    }
    return point_of(r, best_row, best);
}

/* From row `from`, the first extreme that the wall then leaves by `swing`, or else the last one.
 * `sign` is 1 for a hollow and -1 for a ridge. */
static size_t next_turn(const relief *r, size_t from, double sign, double swing, bool *is_left)
{
    size_t extreme = from;
    *is_left = false;
    for (size_t row = from + 1; row < r->rows->count && !*is_left; row++) {
        const double gain = sign * (height(r, row) - height(r, extreme));
        extreme = gain > 0 ? row : extreme;
        *is_left = gain < -swing;
    }
    return extreme;
}

typedef struct scallop {
    double pitch, depth;
} scallop;

static bool is_within(double a, double b, double ratio)
{
    return a < ratio * b && b < ratio * a;
}

static bool follows(scallop next, scallop last, size_t count)
{
    /* The face cuts the first one short. */
    if (count == 0)
        return last.pitch < MOST_PITCH_RATIO * next.pitch;
    return is_within(next.pitch, last.pitch, MOST_PITCH_RATIO) &&
           is_within(next.depth, last.depth, MOST_DEPTH_RATIO);
}

static ss_scallops follow_run(const relief *r, double swing, ss_wall_point *hollows)
{
    ss_scallops run = {.hollows = hollows};
    ss_wall_point ridge = {r->rows->top, 0};
    scallop last = {0, 0};
    bool goes_on;
    size_t row = next_turn(r, 0, 1, swing, &goes_on);
    hollows[0] = hollow_near(r, row);
    for (size_t n = 0; goes_on; n++) {
        row = next_turn(r, row, -1, swing, &goes_on);
        const ss_wall_point next = ridge_near(r, row);
        const scallop here = {
            next.depth - ridge.depth,
            hollows[n].out - ss_wall_line_at(ss_wall_line_through(ridge, next), hollows[n].depth)};
        if (!goes_on || (n > 0 && !follows(here, last, run.count)))
            break;
        if (n > 0) {
            run.depth += here.depth;
            run.pitch += here.pitch;
            run.count++;
        }
        last = here;
        ridge = next;
        row = next_turn(r, row, 1, swing, &goes_on);
        hollows[n + 1] = hollow_near(r, row);
    }
    if (run.count == 0)
        return run;
    run.depth /= (double)run.count;
    run.pitch /= (double)run.count;
    const bool fills_wall = ridge.depth + 1.5 * run.pitch > depth_of(r, (double)r->wall_count);
    if (MOST_SWING * run.depth < swing || run.pitch < LEAST_PITCH ||
        run.count < (fills_wall ? LEAST_COUNT : CONVINCING_COUNT))
        run.count = 0;
    return run;
}

ss_scallops ss_scallops_find(const ss_wall_rows *rows, size_t wall_count, ss_wall_point *hollows)
{
    const relief r = {rows, wall_count, ss_wall_fit(rows, 0, wall_count)};
    double most = 0;
    for (size_t row = 0; row < wall_count; row++)
        most = fmax(most, fabs(height(&r, row)));
    /* A small swing takes roughness for ridges, and a large one misses some. */
    double swing = MOST_SWING * LEAST_DEPTH, best_swing = swing, best_length = 0;
    while (swing < most) {
        const ss_scallops run = follow_run(&r, swing, hollows);
        if ((double)run.count * run.pitch > best_length) {
            best_length = (double)run.count * run.pitch;
            best_swing = swing;
        }
        swing *= 1.4;
    }
    return follow_run(&r, best_swing, hollows);
}
