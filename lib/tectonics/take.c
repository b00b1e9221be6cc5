/* From the device to a snapshot. */
#include "tectonics/state.h"

#include <string.h>

typedef struct taker {
    const ss_engine *engine;
    const ss_snapshot *host;
    ss_snapshot *out;
    bool can_cancel;
    const double *values; /* the buffer that is mapped */
} taker;

static void take_node(const taker *job, size_t node)
{
    const ss_snapshot *host = job->host;
    ss_snapshot *out = job->out;
    const size_t slots = job->engine->slot_count, slot = job->engine->slot_of[node];
    const double *motion = job->values + AT_MOTIONS * slots + 4 * slot;
    memcpy(out->position_m[node], job->values + AT_PLACES * slots + 4 * slot, sizeof(double[3]));
    memcpy(out->velocity_m_per_s[node], motion, sizeof(double[3]));
    out->temperature_k[node] = motion[3];
    out->surface_change_m[node] = job->values[AT_SURFACE_CHANGE * slots + slot];
    memcpy(out->home_m[node], host->home_m[node], sizeof *out->home_m);
    out->boundary[node] = host->boundary[node];
    out->spacing_m[node] = host->spacing_m[node];
}

static void take_element(const taker *job, size_t e)
{
    ss_snapshot *out = job->out;
    const double *values = job->values;
    const size_t padded = job->engine->padded_count, element = job->engine->element_at[e];
    for (size_t c = 0; c < 6; c++) {
        out->stress_pa[element][c] = values[AT_STRESS * padded + ss_in_field(job->engine, e, 6, c)];
        out->strain[element][c] = values[AT_STRAIN * padded + ss_in_field(job->engine, e, 6, c)];
    }
    out->plastic_strain[element] = values[AT_PLASTIC * padded + e];
    out->dilation[element] = values[AT_DILATION * padded + e];
    out->heat_production_w_per_kg[element] = values[AT_HEAT * padded + e];
    memcpy(out->corners[e], job->host->corners[e], sizeof *out->corners);
    out->deposit_m3[e] = job->host->deposit_m3[e];
}

static void take_integrals(const taker *job, size_t e)
{
    for (size_t c = 0; c < MEAN_ELEMENT_VALUES; c++)
        job->out->integrals[job->engine->element_at[e]][c] =
            job->values[ss_mean_at(job->engine, e, c)];
}

static void take_travel(const taker *job, size_t node)
{
    const double *travel = job->values + MEAN_ELEMENT_VALUES * (size_t)job->engine->padded_count;
    memcpy(job->out->travel_m[node], travel + 4 * (size_t)job->engine->slot_of[node],
           sizeof(double[3]));
}

static surfsim_status take_each(taker *job, int which, void (*take)(const taker *, size_t),
                                size_t count)
{
    surfsim_context *ctx = job->engine->ctx;
    void *values;
    SS_TRY(ss_buffer_map(ctx, &job->engine->buffers[which], SS_READ, &values));
    job->values = values;
    surfsim_status status = SURFSIM_OK;
    for (size_t at = 0; at < count && status == SURFSIM_OK; at++) {
        take(job, at);
        status = job->can_cancel ? ss_poll(ctx, at) : SURFSIM_OK;
    }
    ss_buffer_unmap(ctx, &job->engine->buffers[which], values);
    return status;
}

static surfsim_status take_all(taker *job, bool has_means)
{
    surfsim_context *ctx = job->engine->ctx;
    const ss_snapshot *host = job->host;
    ss_snapshot *out = job->out;
    const uint32_t nodes = host->node_count, elements = host->element_count;
    SS_TRY(ss_snapshot_create(ctx, nodes, elements, out));
    SS_TRY(SS_ALLOC(ctx, out->home_m, nodes));
    SS_TRY(SS_ALLOC(ctx, out->markers, host->marker_count));
    out->clock = host->clock;
    out->marker_count = host->marker_count;
    memcpy(out->cells, host->cells, sizeof out->cells);
    if (job->can_cancel)
        SS_TRY(SS_COPY(ctx, out->markers, host->markers, host->marker_count));
    else
        memcpy(out->markers, host->markers, host->marker_count * sizeof *out->markers);
    SS_TRY(take_each(job, BUFFER_NODES, take_node, nodes));
    SS_TRY(take_each(job, BUFFER_ELEMENTS, take_element, elements));
    if (!has_means)
        return SURFSIM_OK;
    SS_TRY(SS_ALLOC(ctx, out->travel_m, nodes));
    SS_TRY(SS_ALLOC(ctx, out->integrals, elements));
    SS_TRY(take_each(job, BUFFER_MEANS, take_integrals, elements));
    return take_each(job, BUFFER_MEANS, take_travel, nodes);
}

static surfsim_status take(surfsim_tectonics *tectonics, bool can_cancel, ss_snapshot *out)
{
    *out = (ss_snapshot){0};
    SS_TRY(ss_tectonics_settle(tectonics, can_cancel));
    taker job = {&tectonics->engine, &tectonics->host, out, can_cancel, NULL};
    const surfsim_status status = take_all(&job, tectonics->setting.model.keeps_means);
    if (status != SURFSIM_OK)
        ss_snapshot_release(out);
    return status;
}

surfsim_status ss_tectonics_take(surfsim_tectonics *tectonics, ss_snapshot *out)
{
    return take(tectonics, false, out);
}

surfsim_status ss_tectonics_take_in_run(surfsim_tectonics *tectonics, ss_snapshot *out)
{
    return take(tectonics, true, out);
}
