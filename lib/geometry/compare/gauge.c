#include "geometry/compare/gauge.h"

#include <stdlib.h>

/* Searches raise lengths to the fourth power, in floats. */
static const double MOST_REACH = 1e8;
/* From farther than this many times its size, floats cannot tell a mesh's parts apart, and every
 * search tries them all. That is bearable only for a small one. */
static const double MOST_GAP = 100;
static const uint32_t SMALL_MESH_POINTS = 1000;
static const uint32_t PLACES_PER_GROUP = 128;

static ss_box bounds_of(const surfsim_mesh *mesh)
{
    ss_box box = SS_EMPTY_BOX;
    for (size_t p = 0; p < mesh->point_count; p++)
        box = ss_box_with(box, mesh->points[p]);
    return box;
}

static double reach_from(ss_vec3 origin, ss_box box)
{
    const ss_vec3 far = ss_highest(ss_sub(box.high, origin), ss_sub(origin, box.low));
    return fmax(far.x, fmax(far.y, far.z));
}

/* The frame is the second mesh's, so that a stray point of the first costs no precision. */
static surfsim_status choose_frame(ss_gauge *gauge, const surfsim_mesh *from,
                                   const surfsim_mesh *to)
{
    ss_kd_frame *frame = &gauge->frame;
    *frame = ss_kd_frame_of((const double *)to->points, to->point_count);
    const ss_box from_box = bounds_of(from);
    const double to_reach = reach_from(frame->origin, bounds_of(to));
    const double from_reach = reach_from(frame->origin, from_box);
    const ss_vec3 nearest = ss_lowest(ss_highest(frame->origin, from_box.low), from_box.high);
    const double gap = sqrt(ss_norm2(ss_sub(nearest, frame->origin)));
    if (gap > MOST_GAP * 2 * to_reach && to_reach > 0 && to->point_count > SMALL_MESH_POINTS)
        return ss_fail(gauge->ctx, SURFSIM_ERR_ARGUMENT,
                       "the meshes are %.3g apart, and one is only %.3g across; give them the same "
                       "origin and unit",
                       gap, 2 * to_reach);
    if (to_reach == 0 && from_reach > 0 && isfinite(from_reach))
        frame->unit = exp2(ceil(log2(from_reach)));
    gauge->reach = fmax(from_reach / frame->unit, 1);
    if (!(gauge->reach <= MOST_REACH))
        return ss_fail(gauge->ctx, SURFSIM_ERR_ARGUMENT,
                       "one mesh has a point %.3g from the other, which is only %.3g across; check "
                       "their units, and for a value that stands for missing data",
                       from_reach, 2 * to_reach);
    return SURFSIM_OK;
}

static surfsim_status upload(const ss_gauge *gauge, const surfsim_mesh *mesh, ss_buffer *points,
                             ss_buffer *corners)
{
    SS_TRY(ss_kd_upload(gauge->ctx, &gauge->frame, (const double *)mesh->points, mesh->point_count,
                        gauge->progress, points));
    if (mesh->triangle_count == 0)
        return SURFSIM_OK;
    return ss_buffer_create_from(gauge->ctx, mesh->corners,
                                 3 * sizeof *mesh->corners * mesh->triangle_count, corners);
}

static surfsim_status build_tree(ss_gauge *gauge, const surfsim_mesh *to)
{
    const ss_span building = {0, 0.25};
    ss_buffer points = {0}, corners = {0};
    surfsim_status status = upload(gauge, to, &points, &corners);
    if (status == SURFSIM_OK && to->triangle_count > 0)
        status = ss_kd_build(gauge->ctx, KD_TRIANGLES, &points, &corners, to->triangle_count,
                             SS_KD_NO_BUDGET, building, &gauge->to);
    else if (status == SURFSIM_OK)
        status = ss_kd_build(gauge->ctx, KD_POINTS, &points, NULL, to->point_count, SS_KD_NO_BUDGET,
                             building, &gauge->to);
    gauge->progress = building.to;
    ss_buffer_release(gauge->ctx, &points);
    ss_buffer_release(gauge->ctx, &corners);
    return status;
}

surfsim_status ss_gauge_create(surfsim_context *ctx, const surfsim_mesh *from,
                               const surfsim_mesh *to, ss_gauge *gauge)
{
    *gauge = (ss_gauge){.ctx = ctx};
    gauge->max_at = from->points[from->triangle_count > 0 ? from->corners[0] : 0];
    SS_TRY(choose_frame(gauge, from, to));
    SS_TRY(ss_device_open(ctx));
    SS_TRY(build_tree(gauge, to));
    if (from->triangle_count > 0)
        SS_TRY(upload(gauge, from, &gauge->from_points, &gauge->from_corners));
    SS_TRY(ss_buffer_create(ctx, 3 * sizeof(float) * SS_GAUGE_BATCH, &gauge->places));
    SS_TRY(ss_buffer_create(ctx, sizeof(float) * SS_GAUGE_BATCH, &gauge->distances));
    SS_TRY(ss_buffer_create(ctx, sizeof(uint32_t) * SS_GAUGE_BATCH, &gauge->nearest));
    return SS_ALLOC(ctx, gauge->read_distances, SS_GAUGE_BATCH);
}

void ss_gauge_release(ss_gauge *gauge)
{
    ss_buffer *const buffers[] = {&gauge->from_points, &gauge->from_corners, &gauge->places,
                                  &gauge->distances, &gauge->nearest};
    for (size_t i = 0; i < SS_COUNT(buffers); i++)
        ss_buffer_release(gauge->ctx, buffers[i]);
    ss_kd_release(gauge->ctx, &gauge->to);
    free(gauge->read_distances);
}

surfsim_status ss_gauge_report(ss_gauge *gauge, double fraction)
{
    gauge->progress = fraction;
    return ss_progress(gauge->ctx, fraction);
}

surfsim_status ss_gauge_measure(ss_gauge *gauge, uint32_t count)
{
    const char *name = gauge->to.kind == KD_POINTS ? "measure_to_points" : "measure_to_triangles";
    const ss_paced work = {&ss_program_compare,
                           name,
                           count,
                           PLACES_PER_GROUP,
                           &gauge->distances,
                           {gauge->progress, gauge->progress}};
    SS_TRY(SS_RUN_PACED(gauge->ctx, &work, SS_KD_ARGUMENTS(gauge->to), SS_BUFFER(gauge->places),
                        SS_BUFFER(gauge->distances), SS_BUFFER(gauge->nearest)));
    return ss_buffer_read(gauge->ctx, &gauge->distances, 0, count * sizeof(float),
                          gauge->read_distances);
}

surfsim_status ss_gauge_raise_max(ss_gauge *gauge, uint32_t count)
{
    uint32_t farthest = SS_NO_INDEX;
    for (uint32_t i = 0; i < count; i++)
        if (fabsf(gauge->read_distances[i]) > gauge->max) {
            gauge->max = fabsf(gauge->read_distances[i]);
            farthest = i;
        }
    if (farthest == SS_NO_INDEX)
        return SURFSIM_OK;
    float at[3];
    SS_TRY(ss_buffer_read(gauge->ctx, &gauge->places, farthest * sizeof at, sizeof at, at));
    gauge->max_at =
        ss_add(gauge->frame.origin, ss_scale((ss_vec3){at[0], at[1], at[2]}, gauge->frame.unit));
    return SURFSIM_OK;
}

static void raise_max_at_vertices(ss_gauge *gauge, const surfsim_mesh *mesh,
                                  const double *distances)
{
    const size_t corner_count = 3 * (size_t)mesh->triangle_count;
    for (size_t i = 0; i < (corner_count ? corner_count : mesh->point_count); i++) {
        const size_t vertex = corner_count ? mesh->corners[i] : i;
        if (fabs(distances[vertex]) > gauge->max * gauge->frame.unit) {
            gauge->max = fabs(distances[vertex]) / gauge->frame.unit;
            gauge->max_at = mesh->points[vertex];
        }
    }
}

surfsim_status ss_gauge_vertices(ss_gauge *gauge, const surfsim_mesh *mesh, double *distances)
{
    for (size_t first = 0; first < mesh->point_count; first += SS_GAUGE_BATCH) {
        const uint32_t count = (uint32_t)SS_MIN(mesh->point_count - first, SS_GAUGE_BATCH);
        const double share = (double)first / mesh->point_count;
        SS_TRY(ss_gauge_report(gauge, (1 + (mesh->triangle_count > 0 ? 1 : 3) * share) / 4));
        ss_buffer batch;
        SS_TRY(ss_kd_upload(gauge->ctx, &gauge->frame, (const double *)(mesh->points + first),
                            count, gauge->progress, &batch));
        const surfsim_status status =
            ss_buffer_copy(gauge->ctx, &batch, 0, 3 * sizeof(float) * count, &gauge->places, 0);
        ss_buffer_release(gauge->ctx, &batch);
        SS_TRY(status);
        SS_TRY(ss_gauge_measure(gauge, count));
        for (uint32_t i = 0; i < count; i++)
            distances[first + i] = gauge->read_distances[i] * gauge->frame.unit;
    }
    raise_max_at_vertices(gauge, mesh, distances);
    return SURFSIM_OK;
}
