/* A sweep upwards through strips in which no edge starts, ends or crosses another. A trapezoid
 * grows for as long as the same two edges bound it. */
#include "io/dxf/paths.h"

#include <stdlib.h>

/* Crossings nearer than this to a strip's side are left unresolved. */
#define THINNEST_STRIP_UM 1e-7

typedef struct edge {
    dxf_point low, high;
    size_t ring;
    int rise;
    double middle_x; /* in the present strip */
    /* The latest trapezoid that has this edge on its left. */
    const struct edge *right;
    double from_y, to_y;
} edge;

typedef struct sweep {
    dxf_drawing *drawing;
    edge *edges;    /* by the y of their low ends */
    size_t *active; /* those in the present strip, from left to right */
    size_t count, active_count;
    int *windings; /* of each ring */
    dxf_paths *out;
} sweep;

static double x_at(const edge *e, double y)
{
    return e->low.x + (e->high.x - e->low.x) * ((y - e->low.y) / (e->high.y - e->low.y));
}

static int compare_edges(const void *first, const void *second)
{
    const edge *a = first, *b = second;
    return a->low.y != b->low.y ? SS_ORDER(a->low.y, b->low.y) : SS_ORDER(a->low.x, b->low.x);
}

static surfsim_status list_edges(sweep *s, const dxf_ring *rings, size_t ring_count)
{
    size_t most = 0;
    for (size_t r = 0; r < ring_count; r++)
        most += rings[r].count;
    SS_TRY(SSIO_ALLOC(s->drawing->ctx, s->edges, most));
    SS_TRY(SSIO_ALLOC(s->drawing->ctx, s->active, most));
    SS_TRY(SSIO_ALLOC(s->drawing->ctx, s->windings, ring_count));
    for (size_t r = 0; r < ring_count; r++)
        for (size_t n = 0; n < rings[r].count; n++) {
            const dxf_point a = rings[r].points[n], b = dxf_after(rings[r], n);
            const int rise = SS_ORDER(b.y, a.y);
            if (rise != 0)
                s->edges[s->count++] = (edge){
                    .low = rise > 0 ? a : b, .high = rise > 0 ? b : a, .ring = r, .rise = rise};
        }
    return ssio_pace_sort(s->drawing->pace, s->edges, s->count, sizeof *s->edges, compare_edges);
}

/* By insertion, since the order changes little from strip to strip. */
static surfsim_status sort_active(sweep *s, double y)
{
    for (size_t n = 0; n < s->active_count; n++) {
        const size_t moving = s->active[n];
        const double x = s->edges[moving].middle_x = x_at(&s->edges[moving], y);
        size_t place = n;
        for (; place > 0 && s->edges[s->active[place - 1]].middle_x > x; place--)
            s->active[place] = s->active[place - 1];
        s->active[place] = moving;
        s->drawing->search_steps += 2 + n - place;
        if (place < n)
            SS_TRY(ssio_dxf_check_effort(s->drawing));
    }
    return SURFSIM_OK;
}

/* The lowest y at which two neighbours cross within the strip, or `top`. */
static double first_crossing(const sweep *s, double bottom, double top)
{
    double first = top;
    for (size_t n = 1; n < s->active_count; n++) {
        const edge *a = &s->edges[s->active[n - 1]], *b = &s->edges[s->active[n]];
        const double below = x_at(b, bottom) - x_at(a, bottom), above = x_at(b, top) - x_at(a, top);
        if (below * above >= 0 || fmin(below, above) > -THINNEST_STRIP_UM)
            continue;
        const double y = bottom + (top - bottom) * below / (below - above);
        if (y > bottom + THINNEST_STRIP_UM && y < top - THINNEST_STRIP_UM)
            first = fmin(first, y);
    }
    return first;
}

static surfsim_status finish_trapezoid(sweep *s, const edge *left)
{
    if (!left->right)
        return SURFSIM_OK;
    const double y0 = left->from_y, y1 = left->to_y;
    const dxf_point corners[] = {{x_at(left, y0), y0},
                                 {x_at(left->right, y0), y0},
                                 {x_at(left->right, y1), y1},
                                 {x_at(left, y1), y1}};
    if (s->out->point_count > DXF_MOST_VERTICES)
        return ssio_dxf_fail_tangled(s->drawing);
    SS_TRY(ssio_dxf_begin_path(s->drawing->ctx, s->out, (dxf_path){0}));
    for (size_t n = 0; n < SS_COUNT(corners); n++)
        SS_TRY(ssio_dxf_add_point(s->drawing->ctx, s->out, corners[n]));
    return SURFSIM_OK;
}

static surfsim_status cover_strip(sweep *s, double bottom, double top)
{
    edge *left = NULL;
    int rings_here = 0;
    for (size_t n = 0; n < s->active_count; n++) {
        edge *e = &s->edges[s->active[n]];
        left = left ? left : e;
        rings_here -= s->windings[e->ring] != 0;
        s->windings[e->ring] += e->rise;
        rings_here += s->windings[e->ring] != 0;
        if (rings_here > 0)
            continue;
        if (left->right != e || left->to_y != bottom) {
            SS_TRY(finish_trapezoid(s, left));
            left->right = e;
            left->from_y = bottom;
        }
        left->to_y = top;
        left = NULL;
    }
    return SURFSIM_OK;
}

/* Makes the active edges those just above `y`, and returns the next y at which that changes. */
static double advance(sweep *s, size_t *next, double y)
{
    while (*next < s->count && s->edges[*next].low.y <= y)
        s->active[s->active_count++] = (*next)++;
    double top = *next < s->count ? s->edges[*next].low.y : INFINITY;
    size_t kept = 0;
    for (size_t n = 0; n < s->active_count; n++) {
        const double end_y = s->edges[s->active[n]].high.y;
        if (end_y > y) {
            s->active[kept++] = s->active[n];
            top = fmin(top, end_y);
        }
    }
    s->active_count = kept;
    return top;
}

static surfsim_status run_sweep(sweep *s)
{
    size_t next = 0;
    double bottom = -INFINITY, top = advance(s, &next, bottom);
    while (top < INFINITY) {
        SS_TRY(ssio_dxf_check_effort(s->drawing));
        SS_TRY(sort_active(s, (bottom + top) / 2));
        const double crossing = first_crossing(s, bottom, top);
        if (crossing < top) {
            top = crossing;
            continue;
        }
        SS_TRY(cover_strip(s, bottom, top));
        bottom = top;
        top = advance(s, &next, bottom);
    }
    for (size_t n = 0; n < s->count; n++)
        SS_TRY(finish_trapezoid(s, &s->edges[n]));
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_unite(dxf_drawing *drawing, const dxf_ring *rings, size_t count,
                              dxf_paths *trapezoids)
{
    sweep s = {.drawing = drawing, .out = trapezoids};
    surfsim_status status = list_edges(&s, rings, count);
    if (status == SURFSIM_OK)
        status = run_sweep(&s);
    free(s.edges);
    free(s.active);
    free(s.windings);
    return status;
}
