/* Draws entities, given in their own coordinates, as paths and polygons in µm. */
#ifndef SSIO_DXF_PEN_H
#define SSIO_DXF_PEN_H

#include "io/dxf/paths.h"

/* Where the origin and the two unit vectors land. */
typedef struct dxf_frame {
    dxf_point origin, x_axis, y_axis;
} dxf_frame;

typedef struct dxf_pen {
    dxf_drawing *drawing;
    double unit_um;
    const dxf_entity *entity;
    dxf_frame frame;
    dxf_paths *target; /* holds the path being drawn */
    size_t vertex_count;
    bool only_counts; /* the vertices, a spline's roughly, and keeps none */

    dxf_paths lines, outlines; /* open and closed paths of no width */
    ssio_shapes *filled;
    dxf_paths scratch, scratch_edges; /* for one entity */
} dxf_pen;

/* Fails with the place of the entity being drawn, and "this TYPE " before the text. */
#define dxf_pen_fail(pen, format, ...)                                                             \
    dxf_fail((pen)->drawing, (pen)->entity->tags.first->place, "this %s " format,                  \
             ssio_dxf_name((pen)->drawing, (pen)->entity->tags.first->text).text, __VA_ARGS__)

static inline dxf_point dxf_point_of(dxf_tags tags, int32_t code)
{
    return (dxf_point){ssio_dxf_number(tags, code, 0), ssio_dxf_number(tags, code + 10, 0)};
}

static inline dxf_point dxf_direction_in(const dxf_frame *frame, dxf_point direction)
{
    return dxf_step(dxf_times(frame->x_axis, direction.x), frame->y_axis, direction.y);
}

static inline dxf_point dxf_point_in(const dxf_frame *frame, dxf_point point)
{
    return dxf_step(frame->origin, dxf_direction_in(frame, point), 1);
}

/* pen.c */

/* -1 if the entity's normal points down, else 1. Any other tilt is an error. */
surfsim_status ssio_dxf_facing(const dxf_pen *pen, double *facing);
/* Goes into the entity's own coordinates, whose x is reversed if it faces down. */
surfsim_status ssio_dxf_enter_plane(dxf_pen *pen);

surfsim_status ssio_dxf_begin(dxf_pen *pen, dxf_paths *target);
/* Counts vertices against the limit. ssio_dxf_line_to does so for its own. */
surfsim_status ssio_dxf_count(dxf_pen *pen, double vertices);
surfsim_status ssio_dxf_line_to(dxf_pen *pen, dxf_point point);
/* The first and second points of `tags`. */
surfsim_status ssio_dxf_line(dxf_pen *pen, dxf_tags tags);
/* centre + major cos t + minor sin t, for t from `start` over `sweep`, with both ends. */
surfsim_status ssio_dxf_arc(dxf_pen *pen, dxf_point centre, dxf_point major, dxf_point minor,
                            double start, double sweep);
/* The angle from `start` anticlockwise to `end`: a whole turn if they differ by one. */
double ssio_dxf_sweep(double start, double end);
/* The point at `share` of the way along a polyline's segment. `bulge` is tan(sweep / 4). */
dxf_point ssio_dxf_on_segment(dxf_point from, dxf_point to, double bulge, double share);
/* The chords for that segment, or for a parallel at `offset`. */
size_t ssio_dxf_segment_chords(const dxf_pen *pen, dxf_point from, dxf_point to, double bulge,
                               double offset);

/* Ends the path. One of no length, or a closed one of no area, is dropped and counted. */
void ssio_dxf_end(dxf_pen *pen, bool is_closed);
/* Ends a path in `scratch`, and moves it to the filled shapes. */
surfsim_status ssio_dxf_end_filled(dxf_pen *pen);

/* polyline.c */

surfsim_status ssio_dxf_draw_lwpolyline(dxf_pen *pen);
surfsim_status ssio_dxf_draw_polyline(dxf_pen *pen);
/* Draws the points and bulges in `tags` as a closed path in `scratch`. */
surfsim_status ssio_dxf_draw_boundary(dxf_pen *pen, dxf_tags tags);

/* spline.c */

/* Adds to the present path the spline whose knots, weights and points are in `tags`. */
surfsim_status ssio_dxf_spline(dxf_pen *pen, dxf_tags tags, int degree, int32_t weight_code,
                               bool is_closed);

/* hatch.c */

surfsim_status ssio_dxf_draw_hatch(dxf_pen *pen);

/* entities.c */

/* Draws the pen's entity, which is no INSERT. It may change the pen's frame. */
surfsim_status ssio_dxf_draw_entity(dxf_pen *pen);

/* flatten.c */

/* Counts first, so that too many chords are refused before they take any memory. */
surfsim_status ssio_dxf_draw_all(dxf_pen *pen, const dxf_block *top, dxf_frame frame,
                                 bool zero_is_chosen);

#endif
