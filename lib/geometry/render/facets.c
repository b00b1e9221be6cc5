#include "geometry/render/facets.h"

#include "core/memory.h"

#include <stdlib.h>

enum {
    /* Smoothing takes the square of a vertex's triangles, so a larger fan stays faceted. */
    LARGEST_SMOOTH_FAN = 256
};

/* Far enough beyond the ramp to act as infinity, and still fit for interpolation. */
static const double farthest_shade = 1e6;

ss_vec3 ss_facet_area_normal(const ss_facet *facet)
{
    return ss_area_normal(ss_corner_point(&facet->corners[0]), ss_corner_point(&facet->corners[1]),
                          ss_corner_point(&facet->corners[2]));
}

surfsim_status ss_facets_append(surfsim_context *ctx, ss_facets *facets, const ss_facet *facet)
{
    if (ss_norm2(ss_facet_area_normal(facet)) == 0)
        return SURFSIM_OK;
    if (facets->count == facets->capacity) {
        const size_t capacity = facets->capacity + facets->capacity / 2 + 256;
        SS_TRY(SS_RESIZE(ctx, facets->items, capacity));
        facets->capacity = capacity;
    }
    facets->items[facets->count++] = *facet;
    return SURFSIM_OK;
}

/* The triangles round vertex v are triangles[first[v]] up to triangles[first[v + 1]]. */
typedef struct fans {
    uint32_t *first, *triangles;
    ss_vec3 *normals; /* of each triangle, of unit length */
    double *areas;
} fans;

static surfsim_status gather_fans(surfsim_context *ctx, const surfsim_mesh *mesh, fans *out)
{
    const size_t corner_count = 3 * (size_t)mesh->triangle_count;
    SS_TRY(SS_ALLOC(ctx, out->first, (size_t)mesh->point_count + 2));
    SS_TRY(SS_ALLOC(ctx, out->triangles, corner_count));
    SS_TRY(SS_ALLOC(ctx, out->normals, mesh->triangle_count));
    SS_TRY(SS_ALLOC(ctx, out->areas, mesh->triangle_count));
    for (size_t i = 0; i < corner_count; i++)
        out->first[(size_t)mesh->corners[i] + 2]++;
    for (size_t v = 0; v < mesh->point_count; v++)
        out->first[v + 2] += out->first[v + 1];
    for (size_t i = 0; i < corner_count; i++)
        out->triangles[out->first[mesh->corners[i] + 1]++] = (uint32_t)(i / 3);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        SS_TRY(ss_progress_every(ctx, SS_FACETS_AT_ONCE, t, 0));
        const uint32_t *v = mesh->corners + 3 * t;
        const ss_vec3 normal =
            ss_area_normal(mesh->points[v[0]], mesh->points[v[1]], mesh->points[v[2]]);
        out->normals[t] = ss_unit(normal);
        out->areas[t] = sqrt(ss_norm2(normal));
    }
    return SURFSIM_OK;
}

/* Weighted by area, so that a large flat face stays flat beside the bevel at its edge. */
static ss_vec3 corner_normal(const fans *fan, uint32_t vertex, size_t triangle, double least_cosine)
{
    const ss_vec3 own = fan->normals[triangle];
    if (fan->first[vertex + 1] - fan->first[vertex] > LARGEST_SMOOTH_FAN)
        return own;
    ss_vec3 sum = {0, 0, 0};
    for (uint32_t i = fan->first[vertex]; i < fan->first[vertex + 1]; i++) {
        const uint32_t other = fan->triangles[i];
        if (other == triangle || ss_dot(own, fan->normals[other]) > least_cosine)
            sum = ss_add(sum, ss_scale(fan->normals[other], fan->areas[other]));
    }
    return ss_unit(sum);
}

static surfsim_status shrink_points(surfsim_context *ctx, const surfsim_mesh *mesh, const fans *fan,
                                    double distance, ss_vec3 **out)
{
    SS_TRY(SS_ALLOC(ctx, *out, mesh->point_count));
    for (uint32_t v = 0; v < mesh->point_count; v++) {
        ss_vec3 outwards = {0, 0, 0};
        for (uint32_t i = fan->first[v]; i < fan->first[v + 1]; i++)
            outwards = ss_add(outwards, fan->normals[fan->triangles[i]]);
        (*out)[v] = ss_sub(mesh->points[v], ss_scale(ss_unit(outwards), distance));
    }
    return SURFSIM_OK;
}

static float shade_of(const ss_facet_style *style, uint32_t vertex)
{
    if (!style->field || isnan(style->field[vertex]))
        return NAN;
    const double *range = style->field_range;
    const double shade = (style->field[vertex] - range[0]) / (range[1] - range[0]);
    return (float)fmax(fmin(shade, farthest_shade), -farthest_shade);
}

surfsim_status ss_facets_from_mesh(surfsim_context *ctx, const surfsim_mesh *mesh,
                                   const ss_facet_style *style, ss_facets *out)
{
    fans fan = {0};
    ss_vec3 *shrunk = NULL;
    surfsim_status status = gather_fans(ctx, mesh, &fan);
    if (status == SURFSIM_OK && style->shrink > 0)
        status = shrink_points(ctx, mesh, &fan, style->shrink, &shrunk);
    const ss_vec3 *points = shrunk ? shrunk : mesh->points;
    const double least_cosine = cos(style->crease_deg * SS_PI / 180);
    for (size_t t = 0; t < mesh->triangle_count && status == SURFSIM_OK; t++) {
        ss_facet facet = {.material = style->material};
        for (size_t c = 0; c < 3; c++) {
            const uint32_t v = mesh->corners[3 * t + c];
            const ss_vec3 normal = corner_normal(&fan, v, t, least_cosine);
            facet.corners[c] =
                (ss_facet_corner){{points[v].x, points[v].y, points[v].z},
                                  {(float)normal.x, (float)normal.y, (float)normal.z},
                                  shade_of(style, v)};
        }
        status = ss_facets_append(ctx, out, &facet);
        if (status == SURFSIM_OK)
            status = ss_progress_every(ctx, SS_FACETS_AT_ONCE, t,
                                       0.5 * (double)t / mesh->triangle_count);
    }
    free(fan.first);
    free(fan.triangles);
    free(fan.normals);
    free(fan.areas);
    free(shrunk);
    return status;
}
