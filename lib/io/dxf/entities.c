/* The entities that are drawn, and the simpler ones' geometry. Lines, ellipses, splines and faces
 * are in their block's coordinates; the others in those of their own plane. */
#include "core/ascii.h"
#include "io/dxf/pen.h"

static surfsim_status draw_line(dxf_pen *pen)
{
    SS_TRY(ssio_dxf_begin(pen, &pen->lines));
    SS_TRY(ssio_dxf_line(pen, pen->entity->tags));
    ssio_dxf_end(pen, false);
    return SURFSIM_OK;
}

static surfsim_status draw_conic(dxf_pen *pen, dxf_point major, double ratio, double start,
                                 double end)
{
    const double sweep = ssio_dxf_sweep(start, end);
    const bool is_closed = sweep == DXF_TURN;
    SS_TRY(ssio_dxf_begin(pen, is_closed ? &pen->outlines : &pen->lines));
    SS_TRY(ssio_dxf_arc(pen, dxf_point_of(pen->entity->tags, DXF_POINT), major,
                        dxf_times(dxf_left(major), ratio), start, sweep));
    ssio_dxf_end(pen, is_closed);
    return SURFSIM_OK;
}

/* A CIRCLE is an ARC without angles. */
static surfsim_status draw_arc(dxf_pen *pen)
{
    const dxf_tags tags = pen->entity->tags;
    SS_TRY(ssio_dxf_enter_plane(pen));
    return draw_conic(pen, (dxf_point){fabs(ssio_dxf_number(tags, DXF_RADIUS, 0)), 0}, 1,
                      ssio_dxf_number(tags, DXF_START_ANGLE, 0) * SS_RADIANS_PER_DEGREE,
                      ssio_dxf_number(tags, DXF_END_ANGLE, 360) * SS_RADIANS_PER_DEGREE);
}

static surfsim_status draw_ellipse(dxf_pen *pen)
{
    enum {
        AXIS_RATIO = 40,
        START_PARAMETER,
        END_PARAMETER
    };
    const dxf_tags tags = pen->entity->tags;
    double facing;
    SS_TRY(ssio_dxf_facing(pen, &facing));
    return draw_conic(
        pen, dxf_point_of(tags, DXF_SECOND_POINT), facing * ssio_dxf_number(tags, AXIS_RATIO, 1),
        ssio_dxf_number(tags, START_PARAMETER, 0), ssio_dxf_number(tags, END_PARAMETER, DXF_TURN));
}

static surfsim_status draw_spline(dxf_pen *pen)
{
    enum {
        WEIGHT = 41,
        DEGREE = 71
    };
    const dxf_tags tags = pen->entity->tags;
    const bool is_closed = ssio_dxf_integer(tags, DXF_FLAGS, 0) & 1;
    double facing;
    SS_TRY(ssio_dxf_facing(pen, &facing));
    SS_TRY(ssio_dxf_begin(pen, is_closed ? &pen->outlines : &pen->lines));
    SS_TRY(ssio_dxf_spline(pen, tags, ssio_dxf_integer(tags, DEGREE, 3), WEIGHT, is_closed));
    ssio_dxf_end(pen, is_closed);
    return SURFSIM_OK;
}

/* A triangle repeats its third corner as the fourth, or leaves that out. */
static surfsim_status draw_corners(dxf_pen *pen, const int order[4])
{
    const dxf_tags tags = pen->entity->tags;
    SS_TRY(ssio_dxf_begin(pen, &pen->scratch));
    for (int n = 0; n < 4; n++)
        if (ssio_dxf_find(tags, DXF_POINT + order[n]) < tags.end)
            SS_TRY(ssio_dxf_line_to(pen, dxf_point_of(tags, DXF_POINT + order[n])));
    return ssio_dxf_end_filled(pen);
}

/* Its corners run in a zigzag. */
static surfsim_status draw_solid(dxf_pen *pen)
{
    SS_TRY(ssio_dxf_enter_plane(pen));
    return draw_corners(pen, (const int[]){0, 1, 3, 2});
}

static surfsim_status draw_face(dxf_pen *pen)
{
    return draw_corners(pen, (const int[]){0, 1, 2, 3});
}

surfsim_status ssio_dxf_draw_entity(dxf_pen *pen)
{
    static const struct {
        const char *type;
        surfsim_status (*draw)(dxf_pen *pen);
    } kinds[] = {
        {"LINE", draw_line},
        {"LWPOLYLINE", ssio_dxf_draw_lwpolyline},
        {"POLYLINE", ssio_dxf_draw_polyline},
        {"ARC", draw_arc},
        {"CIRCLE", draw_arc},
        {"ELLIPSE", draw_ellipse},
        {"SPLINE", draw_spline},
        {"SOLID", draw_solid},
        {"TRACE", draw_solid},
        {"3DFACE", draw_face},
        {"HATCH", ssio_dxf_draw_hatch},
    };
    for (size_t n = 0; n < SS_COUNT(kinds); n++)
        if (ss_alike(pen->entity->tags.first->text, kinds[n].type))
            return kinds[n].draw(pen);
    if (!ssio_dxf_is_annotation(pen->entity))
        return dxf_pen_fail(pen, "%s",
                            "cannot be drawn; explode it into lines, arcs, polylines, splines or "
                            "hatches, or move it to another layer");
    dxf_note(&pen->drawing->annotations, pen->entity->tags.first->place);
    return SURFSIM_OK;
}
