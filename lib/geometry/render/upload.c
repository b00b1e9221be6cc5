/* A scene's copy on the device. */
#include "geometry/render/scene.h"

#include <string.h>

void ss_scene_release_device(surfsim_scene *scene)
{
    ss_kd_release(scene->ctx, &scene->tree);
    scene->tree = (ss_kd_tree){0};
    ss_buffer_release(scene->ctx, &scene->finishes);
    ss_buffer_release(scene->ctx, &scene->device_materials);
    ss_buffer_release(scene->ctx, &scene->device_ramps);
    scene->is_on_device = false;
}

static ss_kd_frame frame_of(const ss_facets *facets)
{
    ss_box box = SS_EMPTY_BOX;
    for (size_t i = 0; i < 3 * facets->count; i++)
        box = ss_box_with(box, ss_corner_point(&facets->items[i / 3].corners[i % 3]));
    const double ends[6] = {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
    return ss_kd_frame_of(ends, 2);
}

static void write_points(const surfsim_scene *scene, size_t facet, void *data)
{
    for (size_t c = 0; c < 3; c++)
        ss_store_vec3(ss_in_frame(&scene->frame, scene->facets.items[facet].corners[c].at),
                      (float *)data + 3 * (3 * facet + c));
}

static void write_corners(const surfsim_scene *scene, size_t facet, void *data)
{
    (void)scene;
    for (size_t i = 3 * facet; i < 3 * facet + 3; i++)
        ((uint32_t *)data)[i] = (uint32_t)i;
}

static void write_finish(const surfsim_scene *scene, size_t index, void *data)
{
    const ss_facet *facet = &scene->facets.items[index];
    ss_finish *finish = (ss_finish *)data + index;
    ss_store_vec3(ss_unit(ss_facet_area_normal(facet)), finish->flat_normal);
    finish->material = facet->material;
    for (int c = 0; c < 3; c++) {
        memcpy(finish->normals[c], facet->corners[c].normal, sizeof finish->normals[c]);
        finish->shades[c] = facet->corners[c].shade;
    }
}

static surfsim_status create_for_facets(const surfsim_scene *scene, size_t bytes_each,
                                        void write(const surfsim_scene *, size_t, void *),
                                        ss_buffer *out)
{
    void *data;
    SS_TRY(ss_buffer_create_dense(scene->ctx, scene->facets.count * bytes_each, out));
    SS_TRY(ss_buffer_map(scene->ctx, out, SS_OVERWRITE, &data));
    surfsim_status status = SURFSIM_OK;
    for (size_t i = 0; i < scene->facets.count && status == SURFSIM_OK; i++) {
        write(scene, i, data);
        status = ss_progress_every(scene->ctx, SS_FACETS_AT_ONCE, i, 0);
    }
    ss_buffer_unmap(scene->ctx, out, data);
    return status;
}

static surfsim_status upload(surfsim_scene *scene, ss_buffer *points, ss_buffer *corners)
{
    surfsim_context *ctx = scene->ctx;
    scene->frame = frame_of(&scene->facets);
    SS_TRY(create_for_facets(scene, 9 * sizeof(float), write_points, points));
    SS_TRY(create_for_facets(scene, 3 * sizeof(uint32_t), write_corners, corners));
    SS_TRY(create_for_facets(scene, sizeof(ss_finish), write_finish, &scene->finishes));
    SS_TRY(ss_buffer_create_from(ctx, scene->materials,
                                 2 * sizeof *scene->materials * scene->mesh_count,
                                 &scene->device_materials));
    SS_TRY(ss_buffer_create_from(ctx, scene->ramps, scene->mesh_count * sizeof *scene->ramps,
                                 &scene->device_ramps));
    return ss_kd_build(ctx, KD_TRIANGLES, points, corners, (uint32_t)scene->facets.count,
                       SS_KD_NO_BUDGET, (ss_span){0, SS_SCENE_UPLOADED}, &scene->tree);
}

surfsim_status ss_scene_upload(surfsim_scene *scene)
{
    if (scene->is_on_device)
        return SURFSIM_OK;
    ss_buffer points = {0}, corners = {0};
    const surfsim_status status = upload(scene, &points, &corners);
    ss_buffer_release(scene->ctx, &points);
    ss_buffer_release(scene->ctx, &corners);
    scene->is_on_device = status == SURFSIM_OK;
    if (status != SURFSIM_OK)
        ss_scene_release_device(scene);
    return status;
}
