/* What a checkpoint holds of a wafer recipe's run, beside the wafer. */
#include "io/wafer/results.h"

#include <stdlib.h>

enum {
    NAME_BYTES = 64
};

static void store_name(ssio_container *file, char name[static NAME_BYTES])
{
    ssio_container_bytes(file, name, NAME_BYTES);
    ssio_container_require(file, name[NAME_BYTES - 1] == '\0', "a name");
}

static void store_mesh(ssio_container *file, surfsim_mesh **mesh)
{
    bool is_there = *mesh != NULL;
    ssio_container_flag(file, &is_there);
    if (!is_there)
        return;
    size_t vertex_count = 0, triangle_count = 0;
    void *xyz = *mesh ? (void *)surfsim_mesh_vertices(*mesh, &vertex_count) : NULL;
    void *corners = *mesh ? (void *)surfsim_mesh_triangles(*mesh, &triangle_count) : NULL;
    xyz = ssio_container_array(file, xyz, &vertex_count, sizeof(double[3]));
    corners = ssio_container_array(file, corners, &triangle_count, sizeof(uint32_t[3]));
    if (!file->is_reading)
        return;
    if (file->status == SURFSIM_OK)
        file->status =
            surfsim_mesh_create(file->ctx, xyz, vertex_count, corners, triangle_count, mesh);
    free(xyz);
    free(corners);
}

static void store_body(ssio_container *file, ssio_body *body)
{
    surfsim_layer_info *layer = &body->layer;
    store_name(file, layer->material);
    SSIO_STORE(file, layer->thickness_um);
    SSIO_STORE(file, layer->consumed_um);
    SSIO_STORE(file, layer->stored_um);
    SSIO_STORE(file, layer->side);
    SSIO_STORE(file, layer->buried);
    SSIO_STORE(file, body->colour.red);
    SSIO_STORE(file, body->colour.green);
    SSIO_STORE(file, body->colour.blue);
    ssio_container_flag(file, &body->is_thickened);
    store_mesh(file, &body->mesh);
}

static void store_series(ssio_container *file, ssio_wafer_run *run)
{
    run->frames =
        ssio_container_list(file, run->frames, &run->frame_count, sizeof *run->frames, NAME_BYTES);
    for (size_t f = 0; f < run->frame_count; f++) {
        ssio_bodies *bodies = &run->frames[f].bodies;
        store_name(file, run->frames[f].caption);
        bodies->items = ssio_container_list(file, bodies->items, &bodies->count,
                                            sizeof *bodies->items, NAME_BYTES);
        for (size_t b = 0; b < bodies->count; b++)
            store_body(file, &bodies->items[b]);
        ssio_container_require(file, bodies->count > 0 && bodies->items[0].mesh, "a snapshot");
    }
}

/* The step at hand writes its item again, so that is left out. */
static void store_process(ssio_container *file, ssio_wafer_run *run)
{
    ssio_json *results = &run->job->results, settled = *results;
    settled.length = run->settled_bytes;
    settled.needs_comma = run->job->steps > 0;
    ssio_container_json(file, &settled, 1);
    run->settled_bytes = settled.length;
    if (file->is_reading)
        *results = settled;
}

static void store_place(ssio_container *file, void *user)
{
    ssio_wafer_run *run = user;
    SSIO_STORE(file, run->job->steps);
    SSIO_STORE(file, run->phase);
    ssio_container_size(file, &run->snapshot_count);
    ssio_container_require(
        file, run->job->steps <= run->plan->step_count && run->phase <= SSIO_STEP_HAS_ETCHED,
        "its place in the recipe");
    store_process(file, run);
    ssio_container_json(file, &run->films, 0);
    ssio_container_json(file, &run->snapshots, 0);
    store_series(file, run);
}

static surfsim_status locate(void *user, char *text, size_t capacity)
{
    const ssio_wafer_run *run = user;
    const size_t done = run->job->steps, count = run->plan->step_count;
    surfsim_wet_etch_report wet = {.size = sizeof wet};
    surfsim_dry_etch_report dry = {.size = sizeof dry};
    surfsim_wafer_wet_etch_report(run->wafer, &wet);
    surfsim_wafer_dry_etch_report(run->wafer, &dry);
    if (done == count)
        ssio_format(text, capacity, "the end of step %zu", count);
    else if (run->phase == SSIO_STEP_WAITS)
        ssio_format(text, capacity, "the start of step %zu", done + 1);
    else
        ssio_format(text, capacity, "time step %llu of step %zu",
                    (unsigned long long)(run->plan->steps[done].kind == &ssio_wet_etch_step
                                             ? wet.time_steps
                                             : dry.time_steps),
                    done + 1);
    return SURFSIM_OK;
}

const ssio_checkpoint_kind ssio_wafer_checkpoint = {SSIO_WAFER_TAG, store_place, locate, NULL};
