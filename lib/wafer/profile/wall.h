/* One wall of a profile, and its figures. Lengths are in cells. */
#ifndef SS_WAFER_PROFILE_WALL_H
#define SS_WAFER_PROFILE_WALL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    SS_LEAST_WALL_ROWS = 3
};

/* The wall in each layer of voxels that it crosses. */
typedef struct ss_wall_rows {
    double *out; /* from the axis, into the silicon */
    size_t count;
    double first_depth; /* of row 0 */
    double top, end;    /* the depths at which it starts and stops, just beyond the rows */
} ss_wall_rows;

typedef struct ss_wall_point {
    double depth, out;
} ss_wall_point;

typedef struct ss_wall_line {
    ss_wall_point point;
    double slope; /* outwards with depth */
} ss_wall_line;

static inline double ss_wall_line_at(ss_wall_line line, double depth)
{
    return line.point.out + line.slope * (depth - line.point.depth);
}

static inline ss_wall_line ss_wall_line_through(ss_wall_point a, ss_wall_point b)
{
    return (ss_wall_line){a, (b.out - a.out) / (b.depth - a.depth)};
}

/* An unbroken run of scallops from the top of a wall. */
typedef struct ss_scallops {
    size_t count; /* of whole ones, from ridge to ridge; if 0, nothing else is set */
    double depth, pitch;
    /* The deepest point above the first ridge, between each two, and below the last: count + 2. */
    ss_wall_point *hollows;
} ss_scallops;

/* All NaN where there is no wall. */
typedef struct ss_wall {
    ss_wall_point top, foot;
    double foot_slope;
    double bow;
    double scallop_depth, scallop_pitch;
} ss_wall;

/* The least-squares line through rows first <= n < end, of which there are at least two. */
ss_wall_line ss_wall_fit(const ss_wall_rows *rows, size_t first, size_t end);
/* Rows from `wall_count` on may be the floor's. `hollows` has room for a point a row. */
ss_scallops ss_scallops_find(const ss_wall_rows *rows, size_t wall_count, ss_wall_point *hollows);
ss_wall ss_wall_measure(ss_wall_rows rows, ss_wall_point *hollows);

#endif
