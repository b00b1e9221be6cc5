#include "io/dxf/pen.h"

#define FARTHEST_UM 1e9
/* The slope of a plane that still counts as level. */
#define MOST_TILT 1e-4
/* An arc whose ends differ by this little from a whole turn is one: files round 2 pi. */
#define TURN_ROUNDING 1e-5

enum {
    MOST_CHORDS = 1 << 14 /* in a full turn; enough for a radius of 270 mm */
};

surfsim_status ssio_dxf_facing(const dxf_pen *pen, double *facing)
{
    const dxf_point tilt = dxf_point_of(pen->entity->tags, DXF_NORMAL);
    const double z = ssio_dxf_number(pen->entity->tags, DXF_NORMAL + 20, 1);
    *facing = z < 0 ? -1 : 1;
    if (dxf_length(tilt) > MOST_TILT * fabs(z))
        return dxf_pen_fail(pen,
                            "is not parallel to the xy plane: its normal is (%g, %g, %g); export "
                            "the face or sketch as a flat drawing",
                            tilt.x, tilt.y, z);
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_enter_plane(dxf_pen *pen)
{
    double facing;
    SS_TRY(ssio_dxf_facing(pen, &facing));
    pen->frame.x_axis = dxf_times(pen->frame.x_axis, facing);
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_begin(dxf_pen *pen, dxf_paths *target)
{
    const dxf_path path = {.place = pen->entity->tags.first->place,
                           .is_mirrored = dxf_cross(pen->frame.x_axis, pen->frame.y_axis) < 0};
    pen->target = target;
    return pen->only_counts ? SURFSIM_OK : ssio_dxf_begin_path(pen->drawing->ctx, target, path);
}

surfsim_status ssio_dxf_count(dxf_pen *pen, double vertices)
{
    if ((double)pen->vertex_count + vertices > DXF_MOST_VERTICES)
        return dxf_fail_as(SURFSIM_ERR_TOO_LARGE, pen->drawing, pen->entity->tags.first->place,
                           "with its curves cut into chords, this layer has more than %d "
                           "vertices. Check that the drawing's unit is %g µm, or name a smaller "
                           "block as the cell",
                           DXF_MOST_VERTICES, pen->unit_um);
    pen->vertex_count += (size_t)vertices;
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_line_to(dxf_pen *pen, dxf_point point)
{
    const dxf_point at = dxf_point_in(&pen->frame, point);
    if (!(fabs(at.x) <= FARTHEST_UM && fabs(at.y) <= FARTHEST_UM))
        return dxf_pen_fail(pen,
                            "reaches (%g, %g) µm, beyond the limit of ±%g. The drawing's unit is "
                            "taken as %g µm; if that is wrong, give \"unit\"",
                            at.x, at.y, FARTHEST_UM, pen->unit_um);
    SS_TRY(ssio_dxf_count(pen, 1));
    SS_TRY(ssio_pace_items(pen->drawing->pace, 1));
    return pen->only_counts ? SURFSIM_OK : ssio_dxf_add_point(pen->drawing->ctx, pen->target, at);
}

surfsim_status ssio_dxf_line(dxf_pen *pen, dxf_tags tags)
{
    SS_TRY(ssio_dxf_line_to(pen, dxf_point_of(tags, DXF_POINT)));
    return ssio_dxf_line_to(pen, dxf_point_of(tags, DXF_SECOND_POINT));
}

/* The most that the frame stretches any length. */
static double magnification(const dxf_frame *frame)
{
    const dxf_point turned = dxf_left(frame->x_axis);
    return (dxf_distance(frame->y_axis, turned) + dxf_length(dxf_step(frame->y_axis, turned, 1))) /
           2;
}

/* The chords that an arc of this radius and sweep needs, where the pen is now. */
static size_t chord_count(const dxf_pen *pen, double radius, double sweep)
{
    /* A chord over the angle a strays by r a² / 8. Whole quarters keep a circle's extent exact. */
    const double radius_um = radius * magnification(&pen->frame);
    const double needed = DXF_TURN * sqrt(radius_um / (8 * DXF_CHORD_ERROR_UM));
    const double per_turn = 4 * ceil(fmin(fmax(needed, DXF_LEAST_CHORDS), MOST_CHORDS) / 4);
    return (size_t)fmax(ceil(per_turn * fmin(fabs(sweep) / DXF_TURN, 1) - 1e-6), 1);
}

surfsim_status ssio_dxf_arc(dxf_pen *pen, dxf_point centre, dxf_point major, dxf_point minor,
                            double start, double sweep)
{
    const size_t count = chord_count(pen, fmax(dxf_length(major), dxf_length(minor)), sweep);
    if (pen->only_counts)
        return ssio_dxf_count(pen, (double)count + 1);
    for (size_t n = 0; n <= count; n++) {
        const bool is_back = n == count && fabs(sweep) == DXF_TURN;
        const double t = start + (is_back ? 0 : sweep * (double)n / (double)count);
        SS_TRY(ssio_dxf_line_to(pen, dxf_step(dxf_step(centre, major, cos(t)), minor, sin(t))));
    }
    return SURFSIM_OK;
}

double ssio_dxf_sweep(double start, double end)
{
    if (fabs(fabs(end - start) - DXF_TURN) < TURN_ROUNDING)
        return DXF_TURN;
    const double sweep = fmod(end - start, DXF_TURN);
    return sweep < 0 ? sweep + DXF_TURN : sweep;
}

/* By the chord to the point, which stays accurate where the centre is very far away. */
dxf_point ssio_dxf_on_segment(dxf_point from, dxf_point to, double bulge, double share)
{
    const dxf_point chord = dxf_minus(to, from);
    const double half_sweep = 2 * atan(bulge);
    if (share == 1)
        return to;
    if (bulge == 0)
        return dxf_step(from, chord, share);
    return dxf_step(from, dxf_turned(chord, (share - 1) * half_sweep),
                    sin(share * half_sweep) / sin(half_sweep));
}

size_t ssio_dxf_segment_chords(const dxf_pen *pen, dxf_point from, dxf_point to, double bulge,
                               double offset)
{
    if (bulge == 0)
        return 1;
    const double sweep = 4 * atan(bulge);
    const double radius = dxf_distance(from, to) / fabs(2 * sin(sweep / 2));
    return chord_count(pen, radius + offset, sweep);
}

void ssio_dxf_end(dxf_pen *pen, bool is_closed)
{
    if (pen->only_counts)
        return;
    if (is_closed)
        ssio_dxf_close_path(pen->target);
    const dxf_ring ring = dxf_ring_of(pen->target, pen->target->count - 1);
    if (is_closed ? ssio_dxf_has_area(ring) : ring.count >= 2)
        return;
    dxf_note(&pen->drawing->without_area, pen->entity->tags.first->place);
    ssio_dxf_drop_path(pen->target);
}

surfsim_status ssio_dxf_end_filled(dxf_pen *pen)
{
    ssio_dxf_end(pen, true);
    if (pen->scratch.count == 0)
        return SURFSIM_OK;
    const dxf_ring ring = dxf_ring_of(&pen->scratch, 0);
    ssio_dxf_drop_path(&pen->scratch);
    return ssio_dxf_add_shape(pen->drawing, ring, pen->filled);
}
