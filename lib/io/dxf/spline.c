/* Splines: rational B-splines by their control points, or cubics through their fit points. */
#include "io/dxf/pen.h"

#include <stdlib.h>

enum {
    KNOT = 40,
    CONTROL_POINT = 10,
    FIT_POINT = 11,
    START_TANGENT = 12,
    END_TANGENT = 13,
    HIGHEST_DEGREE = 15,
    LEAST_HALVINGS = 2, /* of a span, or one shaped like an S would pass for straight */
    MOST_HALVINGS = 12,
    COUNTED_HALVINGS = 3, /* when only counting; the rest are foreseen */
    FIT_SWEEPS = 50       /* each at least halves the error */
};

typedef struct weighted {
    dxf_point at;
    double weight;
} weighted;

/* The piece between knots[degree - 1] and knots[degree], of 2 degree knots. */
typedef struct span {
    const weighted *points; /* degree + 1 */
    const double *knots;
    int degree;
} span;

/* Every array has room for one item a tag. */
typedef struct spline {
    weighted *points;
    dxf_point *tangents;
    double *knots;
    size_t count, knot_count;
} spline;

/* De Boor's algorithm, in homogeneous coordinates. */
static dxf_point evaluate(const span *s, double t)
{
    weighted p[HIGHEST_DEGREE + 1] = {{{0, 0}, 1}};
    for (int n = 0; n <= s->degree; n++)
        p[n] = (weighted){dxf_times(s->points[n].at, s->points[n].weight), s->points[n].weight};
    for (int level = 1; level <= s->degree; level++)
        for (int n = s->degree; n >= level; n--) {
            const double low = s->knots[n - 1], high = s->knots[n + s->degree - level];
            const double share = (t - low) / (high - low);
            p[n].at = dxf_step(dxf_times(p[n - 1].at, 1 - share), p[n].at, share);
            p[n].weight = (1 - share) * p[n - 1].weight + share * p[n].weight;
        }
    return dxf_times(p[s->degree].at, 1 / p[s->degree].weight);
}

static surfsim_status draw_part(dxf_pen *pen, const span *s, double from, double to, int halvings)
{
    SS_TRY(ssio_pace_steps(pen->drawing->pace, (uint64_t)s->degree));
    const dxf_point end = evaluate(s, to);
    const dxf_point a = dxf_point_in(&pen->frame, evaluate(s, from));
    const dxf_point b = dxf_point_in(&pen->frame, end);
    bool is_straight = halvings >= LEAST_HALVINGS;
    double excess = 0;
    for (int third = 1; third <= 2 && is_straight && halvings < MOST_HALVINGS; third++) {
        const dxf_point via =
            dxf_point_in(&pen->frame, evaluate(s, from + (to - from) * third / 3));
        /* A parabola strays 8/9 as far at its thirds as in its middle. */
        excess = dxf_distance_to_edge(via, a, b) / (0.8 * DXF_CHORD_ERROR_UM);
        is_straight = excess <= 1;
    }
    if (is_straight)
        return ssio_dxf_line_to(pen, end);
    /* Each halving leaves a quarter of the excess. */
    if (pen->only_counts && halvings == COUNTED_HALVINGS)
        return ssio_dxf_count(pen, exp2(fmin(ceil(log2(excess) / 2), MOST_HALVINGS - halvings)));
    SS_TRY(draw_part(pen, s, from, (from + to) / 2, halvings + 1));
    return draw_part(pen, s, (from + to) / 2, to, halvings + 1);
}

static surfsim_status draw_span(dxf_pen *pen, span s, bool is_first)
{
    const double from = s.knots[s.degree - 1], to = s.knots[s.degree];
    if (is_first)
        SS_TRY(ssio_dxf_line_to(pen, evaluate(&s, from)));
    return draw_part(pen, &s, from, to, s.degree == 1 ? MOST_HALVINGS : 0);
}

static void read_points(spline *s, dxf_tags rest, int32_t code)
{
    for (dxf_tags tags; ssio_dxf_next_run(&rest, code, &tags);) {
        const dxf_point at = dxf_point_of(tags, code);
        if (code != FIT_POINT || s->count == 0 || dxf_distance(at, s->points[s->count - 1].at) > 0)
            s->points[s->count++] = (weighted){at, 1};
    }
}

static surfsim_status draw_by_control_points(dxf_pen *pen, spline *s, dxf_tags tags, int degree,
                                             int32_t weight_code)
{
    size_t weight_count = 0;
    bool is_valid = true;
    for (const dxf_tag *tag = tags.first; tag < tags.end; tag++) {
        if (tag->code == KNOT) {
            is_valid = is_valid && (!s->knot_count || tag->number >= s->knots[s->knot_count - 1]);
            s->knots[s->knot_count++] = tag->number;
        } else if (tag->code == weight_code) {
            is_valid = is_valid && tag->number > 0;
            s->points[weight_count++].weight = tag->number;
        }
    }
    if (degree < 1 || degree > HIGHEST_DEGREE || s->count <= (size_t)degree ||
        s->knot_count != s->count + (size_t)degree + 1)
        return dxf_pen_fail(pen,
                            "has degree %d, %zu control points and %zu knots; it needs a degree "
                            "from 1 to %d, more points than that, and points + degree + 1 knots",
                            degree, s->count, s->knot_count, HIGHEST_DEGREE);
    if (!is_valid || (weight_count > 0 && weight_count != s->count))
        return dxf_pen_fail(pen, "%s",
                            "needs knots that never fall, and a weight above 0 for every control "
                            "point or for none");
    bool is_first = true;
    for (size_t n = 0; n + (size_t)degree < s->count; n++) {
        const span piece = {s->points + n, s->knots + n + 1, degree};
        if (piece.knots[degree - 1] == piece.knots[degree])
            continue;
        SS_TRY(draw_span(pen, piece, is_first));
        is_first = false;
    }
    return SURFSIM_OK;
}

/* The tangent at point n that makes the curvature continuous, given its neighbours'. At a free end
 * the curvature is zero. The parameter is the length along the chords, as in AutoCAD. */
static dxf_point smooth_tangent(const spline *s, size_t n, bool is_closed)
{
    dxf_point sum = {0, 0};
    double total = 0;
    for (int side = -1; side <= 1; side += 2) {
        if (!is_closed && n == (side < 0 ? 0 : s->count - 1))
            continue;
        const size_t other = (side < 0 ? n + s->count - 1 : n + 1) % s->count;
        const dxf_point chord = dxf_minus(s->points[other].at, s->points[n].at);
        const double weight = 1 / dxf_length(chord);
        sum = dxf_step(sum, dxf_minus(dxf_times(chord, 3 * side * weight), s->tangents[other]),
                       weight);
        total += 2 * weight;
    }
    return dxf_times(sum, 1 / total);
}

static surfsim_status draw_by_fit_points(dxf_pen *pen, spline *s, dxf_tags tags, bool is_closed)
{
    read_points(s, tags, FIT_POINT);
    if (s->count < 2)
        return dxf_pen_fail(pen, "%s", "has neither control points nor two fit points");
    if (is_closed && dxf_distance(s->points[0].at, s->points[s->count - 1].at) == 0)
        s->count--;
    const dxf_point ends[] = {dxf_point_of(tags, START_TANGENT), dxf_point_of(tags, END_TANGENT)};
    for (int sweep = 0; sweep < FIT_SWEEPS; sweep++)
        for (size_t n = 0; n < s->count; n++) {
            SS_TRY(ssio_pace_steps(pen->drawing->pace, 1));
            const bool is_end = !is_closed && (n == 0 || n == s->count - 1);
            const double given = is_end ? dxf_length(ends[n > 0]) : 0;
            s->tangents[n] =
                given > 0 ? dxf_times(ends[n > 0], 1 / given) : smooth_tangent(s, n, is_closed);
        }
    for (size_t n = 0; n < s->count - !is_closed; n++) {
        const size_t next = (n + 1) % s->count;
        const dxf_point from = s->points[n].at, to = s->points[next].at;
        const double third = dxf_distance(from, to) / 3;
        const weighted bezier[] = {{from, 1},
                                   {dxf_step(from, s->tangents[n], third), 1},
                                   {dxf_step(to, s->tangents[next], -third), 1},
                                   {to, 1}};
        SS_TRY(draw_span(pen, (span){bezier, (const double[]){0, 0, 0, 1, 1, 1}, 3}, n == 0));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_spline(dxf_pen *pen, dxf_tags tags, int degree, int32_t weight_code,
                               bool is_closed)
{
    surfsim_context *ctx = pen->drawing->ctx;
    const size_t room = (size_t)(tags.end - tags.first);
    spline s = {.points = ssio_alloc(ctx, room, sizeof *s.points),
                .tangents = ssio_alloc(ctx, room, sizeof *s.tangents),
                .knots = ssio_alloc(ctx, room, sizeof *s.knots)};
    surfsim_status status = SURFSIM_ERR_MEMORY;
    if (s.points && s.tangents && s.knots) {
        read_points(&s, tags, CONTROL_POINT);
        status = s.count > 0 ? draw_by_control_points(pen, &s, tags, degree, weight_code)
                             : draw_by_fit_points(pen, &s, tags, is_closed);
    }
    free(s.points);
    free(s.tangents);
    free(s.knots);
    return status;
}
