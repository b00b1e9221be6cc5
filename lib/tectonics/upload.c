/* From a snapshot to the device. */
#include "tectonics/plan.h"
#include "tectonics/state.h"

#include <stdlib.h>
#include <string.h>

/* So large that a filler never sets the time step. */
static const double FILLER_EDGE_M = 1e12;

/* Creates a buffer and maps it, zeroed. */
static surfsim_status open_buffer(ss_engine *engine, int which, size_t bytes, void **data)
{
    ss_buffer *buffer = &engine->buffers[which];
    SS_TRY(ss_progress(engine->ctx, 0));
    SS_TRY(ss_buffer_create(engine->ctx, bytes, buffer));
    SS_TRY(ss_buffer_map(engine->ctx, buffer, SS_OVERWRITE, data));
    const surfsim_status status = ss_copy_polling(engine->ctx, *data, NULL, bytes);
    if (status != SURFSIM_OK)
        ss_buffer_unmap(engine->ctx, buffer, *data);
    return status;
}

static surfsim_status upload_nodes(ss_engine *engine, const ss_mesh_plan *plan,
                                   const ss_snapshot *state)
{
    const size_t slots = engine->slot_count;
    void *data;
    SS_TRY(open_buffer(engine, BUFFER_NODES, NODE_VALUES * slots * sizeof(double), &data));
    double *values = data;
    for (size_t slot = 0; slot < slots; slot++) {
        const uint32_t node = plan->node_at.items[slot];
        double *place = values + AT_PLACES * slots + 4 * slot;
        double *motion = values + AT_MOTIONS * slots + 4 * slot;
        if (node >= state->node_count) {
            for (uint32_t i = 0; i < 3; i++)
                place[i] = node - state->node_count == i + 1 ? FILLER_EDGE_M : 0;
            motion[3] = 273;
            continue;
        }
        memcpy(place, state->position_m[node], sizeof *state->position_m);
        memcpy(motion, state->velocity_m_per_s[node], sizeof *state->velocity_m_per_s);
        motion[3] = state->temperature_k[node];
        values[AT_SURFACE_CHANGE * slots + slot] = state->surface_change_m[node];
    }
    ss_buffer_unmap(engine->ctx, &engine->buffers[BUFFER_NODES], data);
    return SURFSIM_OK;
}

static surfsim_status upload_elements(ss_engine *engine, const ss_snapshot *state)
{
    const size_t padded = engine->padded_count;
    void *data;
    SS_TRY(open_buffer(engine, BUFFER_ELEMENTS, ELEMENT_VALUES * padded * sizeof(double), &data));
    double *values = data;
    surfsim_status status = SURFSIM_OK;
    for (size_t e = 0; e < engine->element_count && status == SURFSIM_OK; e++) {
        status = ss_poll(engine->ctx, e);
        const uint32_t element = engine->element_at[e];
        for (size_t c = 0; c < 6; c++) {
            values[AT_STRESS * padded + ss_in_field(engine, e, 6, c)] =
                state->stress_pa[element][c];
            values[AT_STRAIN * padded + ss_in_field(engine, e, 6, c)] = state->strain[element][c];
        }
        values[AT_PLASTIC * padded + e] = state->plastic_strain[element];
        values[AT_DILATION * padded + e] = state->dilation[element];
        values[AT_HEAT * padded + e] = state->heat_production_w_per_kg[element];
    }
    ss_buffer_unmap(engine->ctx, &engine->buffers[BUFFER_ELEMENTS], data);
    return status;
}

static surfsim_status upload_means(ss_engine *engine, const ss_mesh_plan *plan,
                                   const ss_snapshot *state)
{
    const size_t padded = engine->padded_count, slots = engine->slot_count;
    void *data;
    SS_TRY(open_buffer(engine, BUFFER_MEANS,
                       (MEAN_ELEMENT_VALUES * padded + 4 * slots) * sizeof(double), &data));
    double *values = data;
    for (size_t e = 0; state->integrals && e < engine->element_count; e++)
        for (size_t c = 0; c < MEAN_ELEMENT_VALUES; c++)
            values[ss_mean_at(engine, e, c)] = state->integrals[engine->element_at[e]][c];
    for (size_t slot = 0; state->travel_m && slot < slots; slot++)
        if (plan->node_at.items[slot] < state->node_count)
            memcpy(values + MEAN_ELEMENT_VALUES * padded + 4 * slot,
                   state->travel_m[plan->node_at.items[slot]], sizeof *state->travel_m);
    ss_buffer_unmap(engine->ctx, &engine->buffers[BUFFER_MEANS], data);
    return SURFSIM_OK;
}

/* `fractions` holds counts of markers at first. A filler is like the first element of its pack. */
static void share_out(const ss_engine *engine, uint32_t rock_count, float *fractions)
{
    uint32_t *present = (uint32_t *)(fractions + (size_t)rock_count * engine->padded_count);
    for (size_t e = 0; e < engine->padded_count; e++) {
        float total = 0;
        for (uint32_t rock = 0; rock < rock_count; rock++)
            total += fractions[ss_in_field(engine, e, rock_count, rock)];
        for (uint32_t rock = 0; rock < rock_count; rock++) {
            float *fraction = &fractions[ss_in_field(engine, e, rock_count, rock)];
            *fraction = total > 0 ? *fraction / total : *(fraction - e % CPU_PACK);
            present[e / CPU_PACK] |= (uint32_t)(*fraction > 0) << rock;
        }
    }
}

static surfsim_status fill_fractions(const ss_engine *engine, const ss_mesh_plan *plan,
                                     const ss_snapshot *state, uint32_t rock_count,
                                     float *fractions)
{
    uint32_t *place_of;
    SS_TRY(SS_ALLOC(engine->ctx, place_of, engine->element_count));
    for (uint32_t e = 0; e < engine->element_count; e++)
        place_of[plan->element_at.items[e]] = e;
    for (const ss_marker *marker = state->markers; marker < state->markers + state->marker_count;
         marker++)
        fractions[ss_in_field(engine, place_of[marker->element], rock_count, marker->rock)]++;
    free(place_of);
    share_out(engine, rock_count, fractions);
    return SURFSIM_OK;
}

static size_t aligned(size_t words)
{
    return (words + 15) / 16 * 16;
}

/* Notes in `rules` where each list starts. */
static surfsim_status upload_lists(ss_engine *engine, const ss_mesh_plan *plan,
                                   const ss_snapshot *state, ss_tectonic_rules *rules)
{
    const struct {
        unsigned *start;
        const ss_index_list *list;
    } parts[] = {
        {&(unsigned){0}, &plan->corners},        {&rules->kinds, &plan->kinds},
        {&rules->chunks, &plan->chunks},         {&rules->share_starts, &plan->share_starts},
        {&rules->shares, &plan->shares},         {&rules->faces, &plan->faces},
        {&rules->top_slots, &plan->top_slots},   {&rules->top_packs, &plan->top_packs},
        {&rules->fan_starts, &plan->fan_starts}, {&rules->fans, &plan->fans},
        {&rules->element_at, &plan->element_at}, {&rules->slot_of, &plan->slot_of}};
    size_t total = 0;
    for (size_t part = 0; part < SS_COUNT(parts); total += parts[part++].list->count)
        *parts[part].start = (unsigned)total;
    if (total > UINT32_MAX)
        return ss_fail(engine->ctx, SURFSIM_ERR_TOO_LARGE,
                       "the mesh's lists have %zu entries, and the limit is %u", total, UINT32_MAX);
    engine->kinds_at = rules->kinds;
    rules->fractions = aligned(total);
    const size_t padded = engine->padded_count;
    total = rules->fractions + rules->rock_count * padded + padded / CPU_PACK;
    void *data;
    SS_TRY(open_buffer(engine, BUFFER_LISTS, total * sizeof(uint32_t), &data));
    for (size_t part = 0; part < SS_COUNT(parts); part++)
        if (parts[part].list->count > 0)
            memcpy((uint32_t *)data + *parts[part].start, parts[part].list->items,
                   parts[part].list->count * sizeof(uint32_t));
    const surfsim_status status =
        fill_fractions(engine, plan, state, rules->rock_count, (float *)data + rules->fractions);
    ss_buffer_unmap(engine->ctx, &engine->buffers[BUFFER_LISTS], data);
    return status;
}

static surfsim_status make_scratch(ss_engine *engine, const ss_mesh_plan *plan,
                                   ss_tectonic_rules *rules)
{
    const ss_device *device = ss_device_of(engine->ctx);
    rules->surface =
        aligned(engine->merged ? 9 * (size_t)engine->slot_count
                               : 16 * (size_t)engine->padded_count + plan->faces.count);
    rules->departures = aligned(rules->surface + 4 * (size_t)engine->top_count);
    rules->claims = aligned(rules->departures + 8 * (size_t)engine->top_count);
    engine->claims_at = rules->claims;
    SS_TRY(ss_buffer_create(engine->ctx,
                            rules->claims * sizeof(double) +
                                engine->chunk_count * sizeof(uint32_t[CLAIM_WORDS]),
                            &engine->buffers[BUFFER_SUMS]));
    return ss_buffer_create(
        engine->ctx, CLOCK_BYTES + (size_t)device->max_groups * device->lanes * sizeof(ss_report),
        &engine->buffers[BUFFER_CLOCK]);
}

static surfsim_status upload_plan(ss_engine *engine, const ss_tectonic_setting *setting,
                                  const ss_mesh_plan *plan, const ss_snapshot *state)
{
    ss_tectonic_rules rules;
    ss_rules_from(setting, &rules);
    rules.element_count = engine->element_count;
    rules.padded_count = engine->padded_count;
    rules.slot_count = engine->slot_count;
    rules.chunk_count = engine->chunk_count;
    rules.face_count = (unsigned)(plan->faces.count / 4);
    SS_TRY(upload_lists(engine, plan, state, &rules));
    SS_TRY(make_scratch(engine, plan, &rules));
    return ss_buffer_create_from(engine->ctx, &rules, sizeof rules, &engine->buffers[BUFFER_RULES]);
}

static surfsim_status upload(ss_engine *engine, const ss_tectonic_setting *setting,
                             ss_mesh_plan *plan, const ss_snapshot *state)
{
    engine->padded_count = plan->padded_count;
    engine->slot_count = (uint32_t)plan->node_at.count;
    engine->chunk_count = plan->chunk_count;
    engine->top_count = (uint32_t)plan->top_slots.count;
    SS_TRY(upload_plan(engine, setting, plan, state));
    engine->element_at = plan->element_at.items;
    engine->slot_of = plan->slot_of.items;
    plan->element_at.items = plan->slot_of.items = NULL;
    SS_TRY(upload_nodes(engine, plan, state));
    SS_TRY(upload_elements(engine, state));
    return setting->model.keeps_means ? upload_means(engine, plan, state) : SURFSIM_OK;
}

surfsim_status ss_engine_create(surfsim_tectonics *tectonics, const ss_snapshot *state,
                                ss_engine *out)
{
    const surfsim_tectonics_model *model = &tectonics->setting.model;
    *out = (ss_engine){.ctx = tectonics->ctx,
                       .element_count = state->element_count,
                       .has_packs = ss_device_of(tectonics->ctx)->lanes == 1,
                       .merged = ss_device_of(tectonics->ctx)->lanes == 1 &&
                                 !tectonics->handicaps.unmerged,
                       .diffuses_surface = model->surface_diffusivity_m2_per_s > 0};
    ss_snapshot at_home = *state;
    at_home.position_m = state->home_m;
    ss_mesh_plan plan;
    surfsim_status status = ss_mesh_plan_make(out->ctx, model, &at_home, out->merged,
                                              tectonics->handicaps.keeps_order, &plan);
    if (status == SURFSIM_OK)
        status = upload(out, &tectonics->setting, &plan, state);
    ss_mesh_plan_release(&plan);
    return status;
}

void ss_engine_release(ss_engine *engine)
{
    for (int which = 0; which < ALL_BUFFERS; which++)
        ss_buffer_release(engine->ctx, &engine->buffers[which]);
    free(engine->element_at);
    free(engine->slot_of);
    *engine = (ss_engine){0};
}
