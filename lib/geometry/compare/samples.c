/* Means over a surface, from samples spread by area. */
#include "cl/geometry/compare/layout.h"
#include "geometry/compare/gauge.h"

#include <stdlib.h>

double ss_triangle_area(const surfsim_mesh *mesh, size_t triangle)
{
    const uint32_t *corners = mesh->corners + 3 * triangle;
    const ss_vec3 *points = mesh->points;
    return sqrt(ss_norm2(
               ss_area_normal(points[corners[0]], points[corners[1]], points[corners[2]]))) /
           2;
}

/* The triangles' areas, end to end, are cut into equal parts, and each part has one sample. Its
 * place in the part is random, since even steps could skip every other triangle of a grid. */
static surfsim_status share_out(surfsim_context *ctx, const surfsim_mesh *mesh, double area,
                                uint32_t count, ss_buffer *out)
{
    uint32_t *starts;
    SS_TRY(SS_ALLOC(ctx, starts, (size_t)mesh->triangle_count + 1));
    double before = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const double parts = before / area * count;
        const uint32_t whole = (uint32_t)parts;
        starts[t] = SS_MIN(whole + (compare_share(compare_hash(whole)) < parts - whole), count);
        before += ss_triangle_area(mesh, t);
    }
    starts[mesh->triangle_count] = count;
    const surfsim_status status = ss_buffer_create_from(
        ctx, starts, ((size_t)mesh->triangle_count + 1) * sizeof *starts, out);
    free(starts);
    return status;
}

static surfsim_status add_samples(ss_gauge *gauge, const ss_buffer *starts, uint32_t triangle_count,
                                  uint32_t total, ss_distance_sums *sums)
{
    for (uint32_t first = 0; first < total; first += SS_GAUGE_BATCH) {
        const uint32_t count = SS_MIN(total - first, SS_GAUGE_BATCH);
        SS_TRY(ss_gauge_report(gauge, (2 + (double)first / total) / 4));
        SS_TRY(SS_RUN(gauge->ctx, &ss_program_compare, "place_samples", count, SS_UINT(first),
                      SS_BUFFER(gauge->from_points), SS_BUFFER(gauge->from_corners),
                      SS_BUFFER(*starts), SS_UINT(triangle_count), SS_BUFFER(gauge->places)));
        SS_TRY(ss_gauge_measure(gauge, count));
        SS_TRY(ss_gauge_raise_max(gauge, count));
        for (uint32_t i = 0; i < count; i++)
            ss_distance_sums_add(sums, gauge->read_distances[i] * gauge->frame.unit);
    }
    return SURFSIM_OK;
}

surfsim_status ss_gauge_samples(ss_gauge *gauge, const surfsim_mesh *from, double area,
                                uint32_t count, ss_distance_sums *sums)
{
    ss_buffer starts;
    SS_TRY(share_out(gauge->ctx, from, area, count, &starts));
    const surfsim_status status = add_samples(gauge, &starts, from->triangle_count, count, sums);
    ss_buffer_release(gauge->ctx, &starts);
    return status;
}
