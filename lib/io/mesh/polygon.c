/* Cuts polygons into triangles by clipping ears, in the coordinate plane that shows them best. */
#include "io/mesh/soup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About a second's worth, for one polygon. Each ear is tested against every corner that is not
 * convex. */
static const uint64_t MOST_EAR_TESTS = 500000000;

typedef struct corner {
    double u, v;
    uint32_t vertex, before, after;
    uint32_t next_dent; /* chains the corners that were not convex at the start */
    bool is_clipped;
} corner;

/* Positive for a left turn. */
static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

static double turn_at(const corner *ring, uint32_t at)
{
    return turn(&ring[ring[at].before], &ring[at], &ring[ring[at].after]);
}

/* The ring runs anticlockwise. False if the polygon has no area, or a corner is not finite. */
static bool project(const ssio_soup *soup, const uint32_t *fan, uint32_t count, corner *ring)
{
    const double *xyz = soup->vertices.items, *origin = xyz + 3 * (size_t)fan[0];
    for (uint32_t at = 0; at < count; at++)
        ring[at] = (corner){.vertex = at < 2 ? fan[at] : fan[3 * (size_t)(at - 2) + 2],
                            .before = at ? at - 1 : count - 1,
                            .after = at + 1 < count ? at + 1 : 0};
    double areas[3] = {0};
    for (uint32_t at = 1; at + 1 < count; at++) {
        const double *a = xyz + 3 * (size_t)ring[at].vertex;
        const double *b = xyz + 3 * (size_t)ring[at + 1].vertex;
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3, v = (axis + 2) % 3;
            areas[axis] +=
                (a[u] - origin[u]) * (b[v] - origin[v]) - (a[v] - origin[v]) * (b[u] - origin[u]);
        }
    }
    int axis = fabs(areas[1]) > fabs(areas[0]);
    axis = fabs(areas[2]) > fabs(areas[axis]) ? 2 : axis;
    const int u = (axis + (areas[axis] > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
    for (uint32_t at = 0; at < count; at++) {
        ring[at].u = xyz[3 * (size_t)ring[at].vertex + u] - origin[u];
        ring[at].v = xyz[3 * (size_t)ring[at].vertex + v] - origin[v];
    }
    return areas[axis] != 0 && isfinite(areas[0] + areas[1] + areas[2]);
}

static uint32_t chain_dents(corner *ring, uint32_t count, uint64_t *dent_count)
{
    uint32_t first = UINT32_MAX;
    for (uint32_t at = 0; at < count; at++)
        if (turn_at(ring, at) <= 0) {
            ring[at].next_dent = first;
            first = at;
            ++*dent_count;
        }
    return first;
}

/* The two sides of a slit to a hole share their places. */
static bool coincide(const corner *a, const corner *b)
{
    return a->u == b->u && a->v == b->v;
}

static bool is_ear(const corner *ring, uint32_t at, uint32_t dent, uint64_t *tests)
{
    const corner *a = &ring[ring[at].before], *b = &ring[at], *c = &ring[b->after];
    ++*tests;
    if (coincide(a, b) || coincide(b, c))
        return true;
    if (turn(a, b, c) <= 0)
        return false;
    for (; dent != UINT32_MAX; dent = ring[dent].next_dent, ++*tests) {
        const corner *p = &ring[dent];
        if (!p->is_clipped && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

static surfsim_status check_effort(const ssio_soup *soup, uint64_t tests, uint32_t count)
{
    if (tests <= MOST_EAR_TESTS)
        return SURFSIM_OK;
    return ssio_soup_fail(soup, 0, "a face of %u corners is too intricate to cut; export triangles",
                          count);
}

static surfsim_status cut(const ssio_soup *soup, uint32_t *triangles, uint32_t count, corner *ring)
{
    SS_TRY(ssio_pace_items(soup->pace, count));
    uint64_t dent_count = 0, tests = 0;
    if (!project(soup, triangles, count, ring))
        return SURFSIM_OK;
    const uint32_t dents = chain_dents(ring, count, &dent_count);
    if (dent_count == 0)
        return SURFSIM_OK;
    SS_TRY(check_effort(soup, dent_count * count, count));
    for (uint32_t at = 0, left = count; left >= 3; left--, triangles += 3) {
        /* A polygon that crosses itself may have no ear; then any corner must do. */
        for (uint32_t tried = 0; tried < left; tried++, at = ring[at].after) {
            const uint64_t earlier_tests = tests;
            const bool is_found = is_ear(ring, at, dents, &tests);
            SS_TRY(ssio_pace_spend(soup->pace, tests - earlier_tests));
            if (is_found)
                break;
        }
        SS_TRY(check_effort(soup, tests, count));
        corner *before = &ring[ring[at].before], *after = &ring[ring[at].after];
        memcpy(triangles, (uint32_t[]){before->vertex, ring[at].vertex, after->vertex},
               3 * sizeof *triangles);
        before->after = ring[at].after;
        after->before = ring[at].before;
        ring[at].is_clipped = true;
        at = after->after;
    }
    return SURFSIM_OK;
}

surfsim_status ssio_soup_cut_polygons(ssio_soup *soup)
{
    const ssio_polygon *polygons = soup->polygons.items;
    ssio_array ring = {0};
    surfsim_status status = SURFSIM_OK;
    for (size_t p = 0; p < soup->polygons.count && status == SURFSIM_OK; p++) {
        status = ssio_array_reserve(soup, &ring, polygons[p].corner_count, sizeof(corner));
        if (status == SURFSIM_OK)
            status = cut(soup, (uint32_t *)soup->triangles.items + 3 * polygons[p].first_triangle,
                         (uint32_t)polygons[p].corner_count, ring.items);
    }
    free(ring.items);
    return status;
}
