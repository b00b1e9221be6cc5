/* A hatch fills its boundary loops, whatever its pattern. */
#include "io/dxf/pen.h"

enum {
    EDGE_TYPE = 72,
    IS_ANTICLOCKWISE = 73,
    ISLAND_STYLE = 75,
    LOOP_COUNT = 91,
    LOOP_FLAGS = 92,
    SPLINE_DEGREE = 94,
    SPLINE_WEIGHT = 42,
    SEED_COUNT = 98,
    AXIS_RATIO = 40,
    IS_POLYLINE = 2 /* among a loop's flags */
};

enum {
    LINE_EDGE = 1,
    ARC_EDGE,
    ELLIPSE_EDGE,
    SPLINE_EDGE
};

/* A hatch gives the true angles of an ellipse's ends, where an ELLIPSE gives parameters. */
static double parameter_at(double angle_deg, double ratio)
{
    const double angle = angle_deg * SS_RADIANS_PER_DEGREE;
    return angle + remainder(atan2(sin(angle), ratio * cos(angle)) - angle, DXF_TURN);
}

/* The angles of a clockwise edge are measured clockwise. */
static surfsim_status draw_arc(dxf_pen *pen, dxf_tags edge, dxf_point major, double ratio)
{
    const double sense = ssio_dxf_integer(edge, IS_ANTICLOCKWISE, 1) ? 1 : -1;
    const double start = parameter_at(ssio_dxf_number(edge, DXF_START_ANGLE, 0), ratio);
    const double end = parameter_at(ssio_dxf_number(edge, DXF_END_ANGLE, 360), ratio);
    return ssio_dxf_arc(pen, dxf_point_of(edge, DXF_POINT), major,
                        dxf_times(dxf_left(major), sense * ratio), start,
                        ssio_dxf_sweep(start, end));
}

static surfsim_status draw_edge(dxf_pen *pen, dxf_tags edge)
{
    const int type = ssio_dxf_integer(edge, EDGE_TYPE, 0);
    switch (type) {
    case LINE_EDGE:
        return ssio_dxf_line(pen, edge);
    case ARC_EDGE:
        return draw_arc(pen, edge, (dxf_point){ssio_dxf_number(edge, DXF_RADIUS, 0), 0}, 1);
    case ELLIPSE_EDGE:
        return draw_arc(pen, edge, dxf_point_of(edge, DXF_SECOND_POINT),
                        ssio_dxf_number(edge, AXIS_RATIO, 1));
    case SPLINE_EDGE:
        return ssio_dxf_spline(pen, edge, ssio_dxf_integer(edge, SPLINE_DEGREE, 3), SPLINE_WEIGHT,
                               false);
    default:
        return dxf_pen_fail(pen, "has an edge of type %d; the types are 1 to 4", type);
    }
}

static surfsim_status draw_loop(dxf_pen *pen, dxf_tags loop)
{
    if (ssio_dxf_integer(loop, LOOP_FLAGS, 0) & IS_POLYLINE)
        return ssio_dxf_draw_boundary(pen, loop);
    dxf_paths *edges = &pen->scratch_edges;
    ssio_dxf_clear_paths(edges);
    for (dxf_tags edge; ssio_dxf_next_run(&loop, EDGE_TYPE, &edge);) {
        SS_TRY(ssio_dxf_begin(pen, edges));
        SS_TRY(draw_edge(pen, edge));
        ssio_dxf_end(pen, false);
    }
    return ssio_dxf_chain(pen->drawing, edges, pen->unit_um, &pen->scratch);
}

surfsim_status ssio_dxf_draw_hatch(dxf_pen *pen)
{
    const dxf_tags tags = pen->entity->tags;
    SS_TRY(ssio_dxf_enter_plane(pen));
    /* The pattern and the seed points, which follow the loops, use some of the same codes. */
    dxf_tags loops = {ssio_dxf_find(tags, LOOP_COUNT), tags.end};
    loops.end = ssio_dxf_find(loops, ISLAND_STYLE);
    loops.end = ssio_dxf_find(loops, SEED_COUNT);
    for (dxf_tags loop; ssio_dxf_next_run(&loops, LOOP_FLAGS, &loop);)
        SS_TRY(draw_loop(pen, loop));
    if (pen->only_counts)
        return SURFSIM_OK;
    if (pen->scratch.count == 0)
        dxf_note(&pen->drawing->without_area, tags.first->place);
    /* Style 1 fills only the outermost area, and style 2 ignores islands. */
    const int style = ssio_dxf_integer(tags, ISLAND_STYLE, 0);
    const size_t deepest = style == 1 ? 1 : style == 2 ? 0 : SIZE_MAX;
    SS_TRY(ssio_dxf_fill(pen->drawing, &pen->scratch, 0, pen->scratch.count, deepest, pen->filled));
    ssio_dxf_clear_paths(&pen->scratch);
    return SURFSIM_OK;
}
