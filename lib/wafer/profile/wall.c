/* Finds a wall's top, foot and bow from its rows. */
#include "wafer/profile/wall.h"

#include "core/error.h"

#include <math.h>

/* Where the wall bends by more than these from the stretch above, it is a floor or a roof. */
#define FLOOR_BEND (6 * SS_PI / 180)
#define ROOF_BEND (20 * SS_PI / 180)
/* The grid blunts a sharp corner over this many cells, and roughens a plane by this many. */
#define CORNER_CELLS 2.5
#define PLANE_ROUGHNESS 0.35

static double depth_of(const ss_wall_rows *rows, size_t row)
{
    return rows->first_depth + (double)row;
}

ss_wall_line ss_wall_fit(const ss_wall_rows *rows, size_t first, size_t end)
{
    const double count = (double)(end - first), middle = depth_of(rows, first) + (count - 1) / 2;
    double sum = 0, moment = 0;
    for (size_t row = first; row < end; row++) {
        sum += rows->out[row];
        moment += rows->out[row] * (depth_of(rows, row) - middle);
    }
    return (ss_wall_line){{middle, sum / count}, moment * 12 / (count * (count * count - 1))};
}

/* How many rows stand for an end of the wall, or are averaged along it. */
static size_t stretch_of(size_t count)
{
    return SS_MIN(SS_MAX(count / 8, SS_LEAST_WALL_ROWS), 16);
}

/* Going up from row `last`, the first at which the `steps` before it are in line with the stretch
 * above them. That stretch is as long as a floor's radius can be: half the opening's width. */
static size_t last_in_line(const ss_wall_rows *rows, size_t last, size_t steps)
{
    for (; last >= SS_LEAST_WALL_ROWS * steps; last--) {
        const size_t knee = last - steps;
        const size_t half_width = (size_t)fmax(rows->out[last / 2], 2.0 * (double)steps);
        const size_t first = knee - SS_MIN(half_width, last / 2);
        const double above = (rows->out[knee] - rows->out[first]) / (double)(knee - first);
        const double bend = atan(ss_wall_fit(rows, knee, last + 1).slope) - atan(above);
        if (bend > -FLOOR_BEND && bend < ROOF_BEND)
            break;
    }
    return last;
}

/* On a rough floor, single rows are in line by chance, so whole stretches are tried first. */
static size_t rows_above_floor(const ss_wall_rows *rows)
{
    const size_t steps = stretch_of(rows->count);
    size_t last = last_in_line(rows, rows->count - 1, steps);
    if (last + 1 < rows->count)
        last -= steps / 2;
    return last_in_line(rows, last, 1) + 1;
}

/* Whether the rows from `first` on continue the line, so that the wall ends in a sharp corner. */
static bool runs_to_end(const ss_wall_rows *rows, size_t first, ss_wall_line line)
{
    for (size_t row = first; row < rows->count; row++)
        if (depth_of(rows, row) < rows->end - CORNER_CELLS &&
            fabs(rows->out[row] - ss_wall_line_at(line, depth_of(rows, row))) > PLANE_ROUGHNESS)
            return false;
    return true;
}

static ss_wall_point point_on(ss_wall_line line, double depth)
{
    return (ss_wall_point){depth, ss_wall_line_at(line, depth)};
}

static double farther(double bow, ss_wall_line straight, ss_wall_point point)
{
    const double away = point.out - ss_wall_line_at(straight, point.depth);
    return fabs(away) > fabs(bow) ? away : bow;
}

/* Over the scallops' hollows, then over the rest of the wall, smoothed. */
static double bow_of(const ss_wall_rows *rows, const ss_scallops *scallops, const ss_wall *wall)
{
    const ss_wall_line straight = ss_wall_line_through(wall->top, wall->foot);
    size_t first = 0, stretch = stretch_of(rows->count);
    double bow = 0;
    if (scallops->count > 0) {
        for (size_t n = 0; n < scallops->count + 2; n++)
            bow = farther(bow, straight, scallops->hollows[n]);
        first = (size_t)(scallops->hollows[scallops->count + 1].depth - rows->first_depth);
        stretch = (size_t)lround(scallops->pitch);
    }
    for (; first + stretch <= rows->count; first++)
        bow = farther(bow, straight, ss_wall_fit(rows, first, first + stretch).point);
    return bow;
}

ss_wall ss_wall_measure(ss_wall_rows rows, ss_wall_point *hollows)
{
    ss_wall wall = {{NAN, NAN}, {NAN, NAN}, NAN, NAN, NAN, NAN};
    if (rows.count < SS_LEAST_WALL_ROWS)
        return wall;
    const size_t count = rows_above_floor(&rows), stretch = stretch_of(count);
    const ss_wall_line lowest = ss_wall_fit(&rows, count - stretch, count);
    const bool is_sharp = runs_to_end(&rows, count, lowest);
    const ss_scallops scallops = ss_scallops_find(&rows, count, hollows);
    rows.count = count;
    wall.top = point_on(ss_wall_fit(&rows, 0, stretch), rows.top);
    wall.foot = point_on(lowest, is_sharp ? rows.end : depth_of(&rows, count - 1));
    wall.foot_slope = lowest.slope;

    if (scallops.count > 0) {
        wall.scallop_depth = scallops.depth;
        wall.scallop_pitch = scallops.pitch;
        wall.top = hollows[0];
        if (hollows[scallops.count + 1].depth + scallops.pitch > depth_of(&rows, count - 1))
            wall.foot = hollows[scallops.count + 1];
    }
    wall.bow = bow_of(&rows, &scallops, &wall);
    return wall;
}
