/* A run's life, and the replacing of its state. */
#include "core/params.h"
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
                            engine->buffers[BUFFER_NODES], engine->buffers[BUFFER_LISTS],
                            engine->kinds_at};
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
    SS_TRY(ss_progress(ctx, 0));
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
    const surfsim_tectonics_box *box = &setting->box;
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
    surfsim_status status = ss_first_state(ctx, &params, &tectonics->setting, &first);
    ss_progress_stage(ctx, 0.4, 0.4);
    if (status == SURFSIM_OK)
        status = ss_tectonics_put(tectonics, &first);
    ss_progress_stage(ctx, 0, 1);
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
    const surfsim_tectonics_info info = {.time_steps = host->clock.steps,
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
