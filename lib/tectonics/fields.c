/* The fields that a tectonic run lends. */
#include "core/params.h"
#include "tectonics/state.h"

#include <stdio.h>
#include <string.h>

enum {
    NOTHING = 255,
    MEAN_FIELDS = 4,
    BY_ROCK = 0
};

typedef struct field {
    const char *name;
    uint32_t paint;
    uint32_t at_first; /* what stands for a mean before any time has passed */
    uint32_t components;
    bool on_nodes;
} field;

static const field fields[] = {
    {"position", PAINT_POSITION, PAINT_POSITION, 3, true},
    {"velocity", PAINT_VELOCITY, PAINT_VELOCITY, 3, true},
    {"temperature", PAINT_TEMPERATURE, PAINT_TEMPERATURE, 1, true},
    {"boundary", PAINT_BOUNDARY, PAINT_BOUNDARY, 1, true},
    {"corners", PAINT_CORNERS, PAINT_CORNERS, 4, false},
    {"stress", PAINT_STRESS, PAINT_STRESS, 6, false},
    {"strain", PAINT_STRAIN, PAINT_STRAIN, 6, false},
    {"strain_rate", PAINT_STRAIN_RATE, PAINT_STRAIN_RATE, 6, false},
    {"plastic_strain", PAINT_PLASTIC_STRAIN, PAINT_PLASTIC_STRAIN, 1, false},
    {"viscosity", PAINT_VISCOSITY, PAINT_VISCOSITY, 1, false},
    {"density", PAINT_DENSITY, PAINT_DENSITY, 1, false},
    {"volume", PAINT_VOLUME, PAINT_VOLUME, 1, false},
    {"material", PAINT_MATERIAL, PAINT_MATERIAL, 1, false},
    {"fractions", PAINT_FRACTIONS, PAINT_FRACTIONS, BY_ROCK, false},
    {"mean_velocity", PAINT_MEAN_VELOCITY, PAINT_VELOCITY, 3, true},
    {"mean_stress", PAINT_MEAN_STRESS, PAINT_STRESS, 6, false},
    {"mean_strain_rate", PAINT_MEAN_STRAIN_RATE, PAINT_STRAIN_RATE, 6, false},
    {"mean_plastic_strain_rate", PAINT_MEAN_PLASTIC_RATE, NOTHING, 1, false},
};

size_t ss_tectonics_field_count(const surfsim_tectonics *tectonics)
{
    return SS_COUNT(fields) - (tectonics->setting.model.keeps_means ? 0 : MEAN_FIELDS);
}

surfsim_status surfsim_tectonics_field(const surfsim_tectonics *tectonics, size_t index,
                                       surfsim_field_info *out)
{
    if (!tectonics || !out)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_require_field(tectonics->ctx, index, ss_tectonics_field_count(tectonics)));
    surfsim_field_info info = {0};
    snprintf(info.name, sizeof info.name, "%s", fields[index].name);
    ss_struct_write(out, out->size, &info, sizeof info);
    return SURFSIM_OK;
}

static surfsim_status paint(const surfsim_tectonics *tectonics, const field *wanted,
                            const surfsim_view *view, ss_buffer *out)
{
    const ss_engine *engine = &tectonics->engine;
    const ss_snapshot *host = &tectonics->host;
    const double elapsed_s = host->clock.time_s - host->clock.means_from_s;
    const uint32_t what = elapsed_s > 0 ? wanted->paint : wanted->at_first;
    const size_t bytes = (size_t)view->shape[0] * (size_t)view->components *
                         (view->type == SURFSIM_UINT32 ? sizeof(uint32_t) : sizeof(double));
    if (what == NOTHING)
        return ss_buffer_create_zeroed(engine->ctx, bytes, out);
    SS_TRY(ss_buffer_create(engine->ctx, bytes, out));
    if (wanted->on_nodes)
        return ss_engine_launch(engine, "paint_nodes", host->node_count,
                                SS_ARGUMENTS(SS_UINT(what), SS_VALUE(elapsed_s), SS_BUFFER(*out)));
    if (what == PAINT_CORNERS)
        return ss_buffer_write(engine->ctx, out, 0, bytes, host->corners);
    if (what == PAINT_MATERIAL || what == PAINT_FRACTIONS)
        return ss_engine_launch(engine, "paint_rocks", host->element_count,
                                SS_ARGUMENTS(SS_UINT(what), SS_BUFFER(*out)));
    return ss_engine_launch(engine, "paint_elements", ss_engine_packs(engine),
                            SS_ARGUMENTS(SS_UINT(what), SS_INT(view->components),
                                         SS_VALUE(elapsed_s), SS_BUFFER(*out)));
}

static surfsim_status find_field(void *owner, const char *name, ss_loan *loan, surfsim_view *view)
{
    surfsim_tectonics *tectonics = owner;
    surfsim_context *ctx = tectonics->ctx;
    const field *wanted = fields, *end = fields + ss_tectonics_field_count(tectonics);
    while (wanted < end && strcmp(wanted->name, name) != 0)
        wanted++;
    if (wanted == end) {
        ss_set_message(ctx, "there is no field \"%s\"; there are", name);
        for (wanted = fields; wanted < end; wanted++)
            ss_set_message(ctx, "%s%s %s", surfsim_context_message(ctx), wanted > fields ? "," : "",
                           wanted->name);
        return SURFSIM_ERR_ARGUMENT;
    }
    const ss_snapshot *host = &tectonics->host;
    *view = (surfsim_view){
        .shape = {wanted->on_nodes ? host->node_count : host->element_count, 1, 1},
        .type = wanted->paint >= PAINT_BOUNDARY ? SURFSIM_UINT32 : SURFSIM_FLOAT64,
        .components = (int32_t)(wanted->components == BY_ROCK ? tectonics->setting.rock_count
                                                              : wanted->components)};
    loan->derived = true;
    SS_TRY(ss_tectonics_settle(tectonics, false));
    return paint(tectonics, wanted, view, &loan->buffer);
}

surfsim_fields *surfsim_tectonics_fields(surfsim_tectonics *tectonics)
{
    if (!tectonics)
        return NULL;
    tectonics->loans.fields = (surfsim_fields){tectonics->ctx, tectonics, find_field, NULL};
    return &tectonics->loans.fields;
}

surfsim_status surfsim_tectonics_map(surfsim_tectonics *tectonics, const char *name,
                                     surfsim_view *out)
{
    if (!surfsim_tectonics_fields(tectonics) || !name || !out)
        return SURFSIM_ERR_ARGUMENT;
    return ss_loans_map(&tectonics->loans, name, out);
}

void surfsim_tectonics_unmap(surfsim_tectonics *tectonics, surfsim_view *view)
{
    if (tectonics)
        ss_loans_end(tectonics->ctx, &tectonics->loans, view);
}
