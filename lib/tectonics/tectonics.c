/* A run's life, and its state's way to and from the device. */
#include "tectonics/grid.h"
#include "tectonics/start.h"
#include "tectonics/state.h"

#include <stdlib.h>
#include <string.h>

surfsim_context *ss_tectonics_context(const surfsim_tectonics *tectonics)
{
    return tectonics->ctx;
}

const ss_tectonic_setting *ss_tectonics_setting(const surfsim_tectonics *tectonics)
{
    return &tectonics->setting;
}

ss_device_mesh ss_tectonics_device_mesh(const surfsim_tectonics *tectonics)
{
    const ss_engine *engine = &tectonics->engine;
    return (ss_device_mesh){engine->slot_count, engine->element_count,
                            engine->buffers[BUFFER_NODES], engine->buffers[BUFFER_KINDS],
                            engine->buffers[BUFFER_CORNERS]};
}

static void take_nodes(const ss_engine *engine, const double *values, ss_snapshot *out)
{
    const size_t slots = engine->slot_count;
    for (uint32_t node = 0; node < out->node_count; node++) {
        const size_t slot = engine->slot_of[node];
        const double *motion = values + AT_MOTIONS * slots + 4 * slot;
        memcpy(out->position_m[node], values + AT_PLACES * slots + 4 * slot, sizeof(double[3]));
        memcpy(out->velocity_m_per_s[node], motion, sizeof(double[3]));
        out->temperature_k[node] = motion[3];
        out->surface_change_m[node] = values[AT_SURFACE_CHANGE * slots + slot];
    }
}

static void take_elements(const ss_engine *engine, const double *values, ss_snapshot *out)
{
    const size_t padded = engine->padded_count;
    for (size_t e = 0; e < engine->element_count; e++) {
        const uint32_t element = engine->element_at[e];
        for (size_t c = 0; c < 6; c++) {
            out->stress_pa[element][c] = values[AT_STRESS * padded + ss_in_blocks(e, 6, c)];
            out->strain[element][c] = values[AT_STRAIN * padded + ss_in_blocks(e, 6, c)];
        }
        out->plastic_strain[element] = values[AT_PLASTIC * padded + e];
        out->dilation[element] = values[AT_DILATION * padded + e];
        out->heat_w_per_kg[element] = values[AT_HEAT * padded + e];
    }
}

static void take_means(const ss_engine *engine, const double *values, ss_snapshot *out)
{
    const double *travel = values + MEAN_ELEMENT_VALUES * (size_t)engine->padded_count;
    for (size_t e = 0; e < engine->element_count; e++)
        for (size_t c = 0; c < MEAN_ELEMENT_VALUES; c++)
            out->integrals[engine->element_at[e]][c] = values[ss_mean_at(engine, e, c)];
    for (uint32_t node = 0; node < out->node_count; node++)
        memcpy(out->travel_m[node], travel + 4 * (size_t)engine->slot_of[node], sizeof(double[3]));
}

static surfsim_status take_buffer(const ss_engine *engine, int which,
                                  void (*take)(const ss_engine *, const double *, ss_snapshot *),
                                  ss_snapshot *out)
{
    void *values;
    SS_TRY(ss_buffer_map(engine->ctx, &engine->buffers[which], SS_READ, &values));
    take(engine, values, out);
    ss_buffer_unmap(engine->ctx, &engine->buffers[which], values);
    return SURFSIM_OK;
}

static surfsim_status take_all(const surfsim_tectonics *tectonics, ss_snapshot *out)
{
    surfsim_context *ctx = tectonics->ctx;
    const ss_snapshot *host = &tectonics->host;
    const uint32_t nodes = host->node_count, elements = host->element_count;
    SS_TRY(ss_snapshot_create(ctx, nodes, elements, out));
    SS_TRY(SS_ALLOC(ctx, out->home_m, nodes));
    SS_TRY(SS_ALLOC(ctx, out->markers, host->marker_count));
    out->clock = host->clock;
    out->marker_count = host->marker_count;
    memcpy(out->cells, host->cells, sizeof out->cells);
    memcpy(out->home_m, host->home_m, nodes * sizeof *out->home_m);
    memcpy(out->boundary, host->boundary, nodes * sizeof *out->boundary);
    memcpy(out->spacing_m, host->spacing_m, nodes * sizeof *out->spacing_m);
    memcpy(out->corners, host->corners, elements * sizeof *out->corners);
    memcpy(out->deposit_m3, host->deposit_m3, elements * sizeof *out->deposit_m3);
    memcpy(out->markers, host->markers, host->marker_count * sizeof *out->markers);
    SS_TRY(take_buffer(&tectonics->engine, BUFFER_NODES, take_nodes, out));
    SS_TRY(take_buffer(&tectonics->engine, BUFFER_ELEMENTS, take_elements, out));
    if (!tectonics->setting.model.keeps_means)
        return SURFSIM_OK;
    SS_TRY(SS_ALLOC(ctx, out->travel_m, nodes));
    SS_TRY(SS_ALLOC(ctx, out->integrals, elements));
    return take_buffer(&tectonics->engine, BUFFER_MEANS, take_means, out);
}

surfsim_status ss_tectonics_take(surfsim_tectonics *tectonics, ss_snapshot *out)
{
    *out = (ss_snapshot){0};
    SS_TRY(ss_tectonics_settle(tectonics, false));
    const surfsim_status status = take_all(tectonics, out);
    if (status != SURFSIM_OK)
        ss_snapshot_release(out);
    return status;
}

static surfsim_status require_doubles(surfsim_context *ctx)
{
    surfsim_device_info info = {.size = sizeof info};
    SS_TRY(surfsim_context_device(ctx, &info));
    if (ss_device_of(ctx)->has_double)
        return SURFSIM_OK;
    return ss_fail(ctx, SURFSIM_ERR_NO_DEVICE,
                   "%s has no double precision, which tectonics needs: a node moves less in a step "
                   "than a float can hold. Choose another device, such as \"cpu\"",
                   info.name);
}

static surfsim_status start_engine(surfsim_tectonics *tectonics, ss_snapshot *state,
                                   ss_engine *engine)
{
    surfsim_context *ctx = tectonics->ctx;
    SS_TRY(ss_snapshot_check(ctx, state, tectonics->setting.rock_count));
    SS_TRY(require_doubles(ctx));
    if (!state->home_m) {
        SS_TRY(SS_ALLOC(ctx, state->home_m, state->node_count));
        memcpy(state->home_m, state->position_m, state->node_count * sizeof *state->home_m);
    }
    uint64_t failure;
    SS_TRY(ss_engine_create(tectonics, state, engine));
    SS_TRY(ss_engine_prime(engine, &state->clock, &failure));
    if (failure != NO_FAILURE)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "element %u (counting from 0) is all but flat, or so hot that its density "
                       "is not above 0",
                       ss_engine_culprit(engine, failure));
    return SURFSIM_OK;
}

surfsim_status ss_tectonics_put(surfsim_tectonics *tectonics, ss_snapshot *snapshot)
{
    ss_engine engine = {0};
    /* The old mesh's backup would only add to the peak of memory. */
    ss_buffer_release(tectonics->ctx, &tectonics->engine.buffers[BUFFER_BACKUP]);
    tectonics->has_backup = false;
    const surfsim_status status = start_engine(tectonics, snapshot, &engine);
    if (status == SURFSIM_OK) {
        const ss_engine old = tectonics->engine;
        tectonics->engine = engine;
        engine = old;
        ss_snapshot *host = &tectonics->host;
        ss_snapshot_release(host);
        *host = (ss_snapshot){.clock = snapshot->clock,
                              .node_count = snapshot->node_count,
                              .element_count = snapshot->element_count,
                              .cells = {snapshot->cells[0], snapshot->cells[1], snapshot->cells[2]},
                              .boundary = snapshot->boundary,
                              .spacing_m = snapshot->spacing_m,
                              .corners = snapshot->corners,
                              .markers = snapshot->markers,
                              .marker_count = snapshot->marker_count,
                              .home_m = snapshot->home_m,
                              .deposit_m3 = snapshot->deposit_m3};
        snapshot->boundary = NULL;
        snapshot->spacing_m = NULL;
        snapshot->corners = NULL;
        snapshot->markers = NULL;
        snapshot->home_m = NULL;
        snapshot->deposit_m3 = NULL;
    }
    ss_engine_release(&engine);
    ss_snapshot_release(snapshot);
    return status;
}

/* A box that cannot fit is refused before the host fills its own memory with it. */
static surfsim_status require_room(surfsim_context *ctx, const ss_tectonic_setting *setting)
{
    if (!setting->is_box)
        return SURFSIM_OK;
    SS_TRY(require_doubles(ctx));
    const surfsim_box *box = &setting->box;
    const double elements =
        5 * ss_grid_cells(box, 0) * ss_grid_cells(box, 1) * ss_grid_cells(box, 2);
    const double needed_gib = elements * 400 / (1 << 30);
    const double room_gib = (double)ss_device_of(ctx)->memory_bytes / (1 << 30);
    if (needed_gib <= room_gib)
        return SURFSIM_OK;
    return ss_fail(
        ctx, SURFSIM_ERR_TOO_LARGE,
        "the box has %.3g elements, which need %.3g GiB, and the device has %.3g GiB; use "
        "a coarser resolution",
        elements, needed_gib, room_gib);
}

static surfsim_status start(surfsim_tectonics *tectonics, const surfsim_tectonics_params *given)
{
    surfsim_context *ctx = tectonics->ctx;
    surfsim_tectonics_params params;
    surfsim_tectonics_params_init(&params, sizeof params);
    SS_TRY(ss_params_read(ctx, &params, sizeof params, given));
    SS_TRY(ss_setting_read(ctx, &params, &tectonics->setting));
    SS_TRY(require_room(ctx, &tectonics->setting));
    ss_snapshot first;
    const surfsim_status status = ss_first_state(ctx, &params, &tectonics->setting, &first);
    if (status == SURFSIM_OK)
        return ss_tectonics_put(tectonics, &first);
    ss_snapshot_release(&first);
    return status;
}

surfsim_status surfsim_tectonics_create(surfsim_context *ctx,
                                        const surfsim_tectonics_params *params,
                                        surfsim_tectonics **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(SS_ALLOC(ctx, *out, 1));
    (*out)->ctx = ctx;
    const surfsim_status status = start(*out, params);
    if (status != SURFSIM_OK) {
        surfsim_tectonics_destroy(*out);
        *out = NULL;
    }
    return status;
}

void surfsim_tectonics_destroy(surfsim_tectonics *tectonics)
{
    if (!tectonics)
        return;
    ss_loans_end_all(tectonics->ctx, &tectonics->loans);
    ss_engine_release(&tectonics->engine);
    ss_snapshot_release(&tectonics->host);
    free(tectonics);
}

surfsim_status surfsim_tectonics_describe(surfsim_tectonics *tectonics, surfsim_tectonics_info *out)
{
    if (!tectonics || !out)
        return SURFSIM_ERR_ARGUMENT;
    const ss_snapshot *host = &tectonics->host;
    const surfsim_tectonics_info info = {.steps = host->clock.steps,
                                         .remeshes = host->clock.remeshes,
                                         .element_steps = host->clock.element_steps,
                                         .time_s = host->clock.time_s,
                                         .time_step_s = host->clock.step_s,
                                         .node_count = host->node_count,
                                         .element_count = host->element_count,
                                         .marker_count = host->marker_count,
                                         .rock_count = tectonics->setting.rock_count,
                                         .field_count = ss_tectonics_field_count(tectonics)};
    ss_struct_write(out, out->size, &info, sizeof info);
    return SURFSIM_OK;
}
