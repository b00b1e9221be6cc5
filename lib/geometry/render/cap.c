/* Fills a body's section with trapezoids, by a sweep along v. (u, v) are the two axes that follow
 * the plane's own, so anticlockwise in them faces along that axis. */
#include "geometry/render/facets.h"

#include <stdlib.h>

enum {
    STRIPS_AT_ONCE = 1024
};

/* A piece of the section's outline, with v rising from its first end to its second. */
typedef struct side {
    double u[2], v[2];
    int winding;
    double middle_u; /* in the strip being filled */
    /* The unfinished trapezoid that this bounds on the left, if `right` is set. */
    const struct side *right;
    double from_v, to_v;
} side;

typedef struct sweep {
    surfsim_context *ctx;
    const ss_cut_plane *plane;
    uint32_t material;
    ss_facets *out;
    side *sides, **active;
    size_t side_count, active_count;
    double *levels;
} sweep;

/* Gives where the facet's outline leaves the kept side and where it returns, if it does. */
static bool cross_facet(const ss_facet *facet, const ss_cut_plane *plane, ss_facet_corner ends[2])
{
    bool crosses = false;
    for (int i = 0; i < 3; i++) {
        const ss_facet_corner *here = &facet->corners[i], *next = &facet->corners[(i + 1) % 3];
        const bool is_kept = ss_plane_height(plane, here) < 0;
        if (is_kept != (ss_plane_height(plane, next) < 0)) {
            ends[is_kept] = ss_plane_crossing(plane, is_kept ? here : next, is_kept ? next : here);
            crosses = true;
        }
    }
    return crosses;
}

/* Lists no sides unless the pieces add up to closed loops. */
static surfsim_status list_sides(sweep *s, const ss_facets *body)
{
    const int u = (s->plane->axis + 1) % 3, v = (s->plane->axis + 2) % 3;
    ss_facet_corner ends[2] = {0};
    size_t count = 0;
    for (size_t i = 0; i < body->count; i++)
        count += cross_facet(&body->items[i], s->plane, ends);
    SS_TRY(SS_ALLOC(s->ctx, s->sides, count));
    double gap[2] = {0, 0}, length = 0;
    for (size_t i = 0; i < body->count; i++) {
        SS_TRY(ss_progress_every(s->ctx, SS_FACETS_AT_ONCE, i, 1));
        if (!cross_facet(&body->items[i], s->plane, ends))
            continue;
        const double du = ends[1].at[u] - ends[0].at[u], dv = ends[1].at[v] - ends[0].at[v];
        gap[0] += du;
        gap[1] += dv;
        length += fabs(du) + fabs(dv);
        const double *low = ends[dv < 0].at, *high = ends[dv > 0].at;
        if (dv != 0)
            s->sides[s->side_count++] =
                (side){{low[u], high[u]}, {low[v], high[v]}, .winding = dv > 0 ? 1 : -1};
    }
    if (fabs(gap[0]) + fabs(gap[1]) > 1e-6 * length)
        s->side_count = 0;
    return SURFSIM_OK;
}

static double u_at(const side *line, double v)
{
    if (v == line->v[1])
        return line->u[1];
    return line->u[0] + (line->u[1] - line->u[0]) * (v - line->v[0]) / (line->v[1] - line->v[0]);
}

static ss_facet_corner corner_on(const ss_cut_plane *plane, const side *line, double v)
{
    ss_facet_corner corner = {.shade = NAN};
    corner.at[plane->axis] = plane->position;
    corner.at[(plane->axis + 1) % 3] = u_at(line, v);
    corner.at[(plane->axis + 2) % 3] = v;
    corner.normal[plane->axis] = (float)plane->sign;
    return corner;
}

static surfsim_status finish_trapezoid(const sweep *s, const side *left)
{
    if (!left->right)
        return SURFSIM_OK;
    const ss_facet_corner corners[4] = {
        corner_on(s->plane, left, left->from_v), corner_on(s->plane, left->right, left->from_v),
        corner_on(s->plane, left->right, left->to_v), corner_on(s->plane, left, left->to_v)};
    const int flip = s->plane->sign < 0;
    for (int i = 1; i < 3; i++) {
        const ss_facet facet = {{corners[0], corners[i + flip], corners[i + !flip]}, s->material};
        SS_TRY(ss_facets_append(s->ctx, s->out, &facet));
    }
    return SURFSIM_OK;
}

/* Drops the sides that have ended. The others are nearly in order from the strip before. */
static void order_active(sweep *s, double from_v, double to_v)
{
    size_t count = 0;
    for (size_t i = 0; i < s->active_count; i++) {
        side *line = s->active[i];
        if (line->v[1] <= from_v)
            continue;
        line->middle_u = u_at(line, from_v) + u_at(line, to_v);
        size_t at = count++;
        for (; at > 0 && s->active[at - 1]->middle_u > line->middle_u; at--)
            s->active[at] = s->active[at - 1];
        s->active[at] = line;
    }
    s->active_count = count;
}

/* A trapezoid grows for as long as the same two sides bound it. */
static surfsim_status fill_strip(const sweep *s, double from_v, double to_v)
{
    side *left = NULL;
    int winding = 0;
    for (size_t i = 0; i < s->active_count; i++) {
        side *line = s->active[i];
        left = winding == 0 ? line : left;
        winding += line->winding;
        if (winding != 0)
            continue;
        if (left->right != line || left->to_v != from_v) {
            SS_TRY(finish_trapezoid(s, left));
            left->right = line;
            left->from_v = from_v;
        }
        left->to_v = to_v;
    }
    return SURFSIM_OK;
}

static int compare_levels(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return SS_ORDER(first, second);
}

static int compare_sides(const void *a, const void *b)
{
    const side *first = a, *second = b;
    const int by_start = compare_levels(&first->v[0], &second->v[0]);
    return by_start ? by_start : compare_levels(&first->u[0], &second->u[0]);
}

static surfsim_status fill_section(sweep *s)
{
    const size_t level_count = 2 * s->side_count;
    SS_TRY(SS_ALLOC(s->ctx, s->levels, level_count));
    s->active = ss_alloc(s->ctx, s->side_count, sizeof(side *));
    if (!s->active)
        return SURFSIM_ERR_MEMORY;
    for (size_t i = 0; i < level_count; i++)
        s->levels[i] = s->sides[i / 2].v[i % 2];
    qsort(s->levels, level_count, sizeof *s->levels, compare_levels);
    qsort(s->sides, s->side_count, sizeof *s->sides, compare_sides);
    for (size_t i = 1, started = 0, strips = 0; i < level_count; i++) {
        const double from_v = s->levels[i - 1], to_v = s->levels[i];
        if (from_v == to_v)
            continue;
        while (started < s->side_count && s->sides[started].v[0] <= from_v)
            s->active[s->active_count++] = &s->sides[started++];
        order_active(s, from_v, to_v);
        SS_TRY(fill_strip(s, from_v, to_v));
        SS_TRY(ss_progress_every(s->ctx, STRIPS_AT_ONCE, strips++, 1));
    }
    for (size_t i = 0; i < s->side_count; i++)
        SS_TRY(finish_trapezoid(s, &s->sides[i]));
    return SURFSIM_OK;
}

surfsim_status ss_facets_cap(surfsim_context *ctx, const ss_facets *body, const ss_cut_plane *plane,
                             uint32_t material, ss_facets *out)
{
    sweep s = {.ctx = ctx, .plane = plane, .material = material, .out = out};
    surfsim_status status = list_sides(&s, body);
    if (status == SURFSIM_OK)
        status = fill_section(&s);
    free(s.sides);
    free(s.active);
    free(s.levels);
    return status;
}
