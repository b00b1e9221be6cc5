/* Polylines, whose segments may be arcs. One with a width is a stroke: a filled band along each
 * segment, and a wedge outside each corner. */
#include "core/memory.h"
#include "io/dxf/pen.h"

#include <stdlib.h>

enum {
    START_WIDTH = 40,
    END_WIDTH = 41,
    CONSTANT_WIDTH = 43,
    /* A polyline's flags. */
    IS_CLOSED = 1,
    IS_3D = 8,
    IS_MESH = 16 | 64,
    /* A vertex's flag: it steers a spline, whose points the other vertices are. */
    IS_CONTROL_POINT = 16
};

/* With the segment that starts at it. */
typedef struct vertex {
    dxf_point at;
    double bulge, half_widths[2];
} vertex;

typedef struct polyline {
    vertex *vertices;
    size_t count, capacity;
    double default_widths[2];
    bool is_closed, has_width;
} polyline;

/* Each vertex is a run of tags that starts with `code`. */
static surfsim_status read_vertices(const dxf_drawing *d, dxf_tags rest, int32_t code,
                                    polyline *line)
{
    for (dxf_tags tags; ssio_dxf_next_run(&rest, code, &tags);) {
        SS_TRY(ssio_pace_steps(d->pace, 1));
        if (code == DXF_TYPE && ssio_dxf_integer(tags, DXF_FLAGS, 0) & IS_CONTROL_POINT)
            continue;
        vertex v = {dxf_point_of(tags, DXF_POINT), ssio_dxf_number(tags, DXF_BULGE, 0), {0, 0}};
        for (int end = 0; end < 2; end++)
            v.half_widths[end] =
                fabs(ssio_dxf_number(tags, START_WIDTH + end, line->default_widths[end])) / 2;
        line->has_width = line->has_width || v.half_widths[0] > 0 || v.half_widths[1] > 0;
        if (line->count > 0 && dxf_distance(v.at, line->vertices[line->count - 1].at) == 0)
            line->count--;
        SS_TRY(SS_RESERVE(d->ctx, line->vertices, line->capacity, line->count + 1));
        line->vertices[line->count++] = v;
    }
    if (line->is_closed && line->count > 1 &&
        dxf_distance(line->vertices[0].at, line->vertices[line->count - 1].at) == 0)
        line->count--;
    return SURFSIM_OK;
}

static size_t segment_count(const polyline *line)
{
    return line->count < 2 ? 0 : line->count - !line->is_closed;
}

static const vertex *after(const polyline *line, size_t n)
{
    return &line->vertices[(n + 1) % line->count];
}

static surfsim_status draw_centre_line(dxf_pen *pen, const polyline *line, dxf_paths *target)
{
    SS_TRY(ssio_dxf_begin(pen, target));
    if (line->count > 0)
        SS_TRY(ssio_dxf_line_to(pen, line->vertices[0].at));
    for (size_t n = 0; n < segment_count(line); n++) {
        const vertex *v = &line->vertices[n];
        const dxf_point to = after(line, n)->at;
        const size_t chords = ssio_dxf_segment_chords(pen, v->at, to, v->bulge, 0);
        SS_TRY(ssio_dxf_count(pen, pen->only_counts ? (double)chords : 0));
        for (size_t k = 1; k <= chords && !pen->only_counts; k++)
            SS_TRY(ssio_dxf_line_to(
                pen, ssio_dxf_on_segment(v->at, to, v->bulge, (double)k / (double)chords)));
    }
    ssio_dxf_end(pen, line->is_closed);
    return SURFSIM_OK;
}

/* The unit tangent at `share` of the way along segment n. */
static dxf_point heading(const polyline *line, size_t n, double share)
{
    const dxf_point chord = dxf_minus(after(line, n)->at, line->vertices[n].at);
    const double angle = (share - 0.5) * 4 * atan(line->vertices[n].bulge);
    return dxf_turned(dxf_times(chord, 1 / dxf_length(chord)), angle);
}

static surfsim_status draw_band(dxf_pen *pen, const polyline *line, size_t n)
{
    const vertex *v = &line->vertices[n];
    const dxf_point to = after(line, n)->at;
    const double *half = v->half_widths;
    const size_t chords = ssio_dxf_segment_chords(pen, v->at, to, v->bulge, fmax(half[0], half[1]));
    if (pen->only_counts)
        return ssio_dxf_count(pen, 2 * (double)chords + 2);
    SS_TRY(ssio_dxf_begin(pen, &pen->scratch));
    for (size_t k = 0; k < 2 * chords + 2; k++) {
        const bool is_left = k > chords;
        const double share = (double)(is_left ? 2 * chords + 1 - k : k) / (double)chords;
        const double offset = (is_left ? 1 : -1) * (half[0] + share * (half[1] - half[0]));
        SS_TRY(ssio_dxf_line_to(pen, dxf_step(ssio_dxf_on_segment(v->at, to, v->bulge, share),
                                              dxf_left(heading(line, n, share)), offset)));
    }
    return ssio_dxf_end_filled(pen);
}

/* Mitred, and cut off as a GDSII path's is if sharper than a right angle. */
static surfsim_status draw_corner(dxf_pen *pen, const polyline *line, size_t n)
{
    const vertex *corner = after(line, n);
    const dxf_point in = heading(line, n, 1), out = heading(line, (n + 1) % line->count, 0);
    const double half = fmin(line->vertices[n].half_widths[1], corner->half_widths[0]);
    const double sine = dxf_cross(in, out), cosine = dxf_dot(in, out);
    if (half == 0 || (cosine > 0 && fabs(sine) < 1e-6))
        return SURFSIM_OK;
    const double outwards = sine > 0 ? -half : half;
    const double reach = cosine > 0 ? half * fabs(sine) / (1 + cosine) : half;
    const dxf_point a = dxf_step(corner->at, dxf_left(in), outwards);
    const dxf_point b = dxf_step(corner->at, dxf_left(out), outwards);
    const dxf_point wedge[] = {corner->at, a, dxf_step(a, in, reach), dxf_step(b, out, -reach), b};
    /* A wedge too thin to count is no loss to warn of. */
    const dxf_tally without_area = pen->drawing->without_area;
    SS_TRY(ssio_dxf_begin(pen, &pen->scratch));
    for (size_t k = 0; k < SS_COUNT(wedge); k++)
        SS_TRY(ssio_dxf_line_to(pen, wedge[k]));
    SS_TRY(ssio_dxf_end_filled(pen));
    pen->drawing->without_area = without_area;
    return SURFSIM_OK;
}

static surfsim_status draw_stroke(dxf_pen *pen, const polyline *line)
{
    for (size_t n = 0; n < segment_count(line); n++) {
        SS_TRY(draw_band(pen, line, n));
        if (line->is_closed || n + 2 < line->count)
            SS_TRY(draw_corner(pen, line, n));
    }
    return SURFSIM_OK;
}

static surfsim_status draw(dxf_pen *pen, dxf_tags vertices, int32_t code, polyline line,
                           dxf_paths *closed_target)
{
    surfsim_status status = read_vertices(pen->drawing, vertices, code, &line);
    if (status == SURFSIM_OK && line.has_width && line.count > 1 && closed_target != &pen->scratch)
        status = draw_stroke(pen, &line);
    else if (status == SURFSIM_OK)
        status = draw_centre_line(pen, &line, line.is_closed ? closed_target : &pen->lines);
    free(line.vertices);
    return status;
}

surfsim_status ssio_dxf_draw_lwpolyline(dxf_pen *pen)
{
    const dxf_tags tags = pen->entity->tags;
    const double width = ssio_dxf_number(tags, CONSTANT_WIDTH, 0);
    const polyline line = {.default_widths = {width, width},
                           .is_closed = ssio_dxf_integer(tags, DXF_FLAGS, 0) & IS_CLOSED};
    SS_TRY(ssio_dxf_enter_plane(pen));
    return draw(pen, tags, DXF_POINT, line, &pen->outlines);
}

surfsim_status ssio_dxf_draw_polyline(dxf_pen *pen)
{
    const dxf_tags tags = pen->entity->tags;
    const int flags = ssio_dxf_integer(tags, DXF_FLAGS, 0);
    const polyline line = {.default_widths = {ssio_dxf_number(tags, START_WIDTH, 0),
                                              ssio_dxf_number(tags, END_WIDTH, 0)},
                           .is_closed = flags & IS_CLOSED};
    if (flags & IS_MESH)
        return dxf_pen_fail(pen, "%s", "is a 3D mesh; export its outline as a flat drawing");
    if (!(flags & IS_3D))
        SS_TRY(ssio_dxf_enter_plane(pen));
    return draw(pen, (dxf_tags){tags.end, pen->entity->tail_end}, DXF_TYPE, line, &pen->outlines);
}

surfsim_status ssio_dxf_draw_boundary(dxf_pen *pen, dxf_tags tags)
{
    return draw(pen, tags, DXF_POINT, (polyline){.is_closed = true}, &pen->scratch);
}
