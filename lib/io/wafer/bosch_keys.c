#include "io/wafer/bosch_keys.h"

#include "core/ascii.h"
#include "io/wafer/plan.h"

#include <stdlib.h>
#include <string.h>

enum {
    RAYS_IN_A_PACKET = 16,
    MAX_RAYS = 4096,
    MAX_PHASES = 4096
};

/* Those of the default phases. */
static const double passivation_sticking = 0.01, silicon_sticking = 0.2, other_sticking = 0.02;

const ssio_choice ssio_transports[] = {{"reemission", SURFSIM_TRANSPORT_REEMISSION},
                                       {"direct", SURFSIM_TRANSPORT_DIRECT},
                                       {"solid_angle", SURFSIM_TRANSPORT_SOLID_ANGLE},
                                       {NULL, 0}};

/* Reads the cycle at one end of the ramp. */
typedef struct reader {
    surfsim_context *ctx;
    const ssio_node *step;
    const ssio_materials *present;
    ssio_ramp_pass ramp;
    ssio_bosch_cycle *out;
    size_t rate_count;
    bool passivates;
} reader;

/* The rows for the keys of a surfsim_plasma_rate. */
#define PLASMA_FIELDS(rate, shared_ramp)                                                           \
    {"neutral", .number = &(rate)->neutral_um_per_s, .quantity = SSIO_RATE_UM_PER_S,               \
     .range = SSIO_NOT_NEGATIVE, .ramp = (shared_ramp)},                                           \
        {"ion", .number = &(rate)->ion_um_per_s, .quantity = SSIO_RATE_UM_PER_S,                   \
         .range = SSIO_NOT_NEGATIVE, .ramp = (shared_ramp)},                                       \
    {                                                                                              \
        "sticking", .number = &(rate)->sticking, .range = SSIO_FRACTION, .ramp = (shared_ramp)     \
    }

static ssio_field time_field(reader *in, surfsim_bosch_phase *phase)
{
    return (ssio_field){"time",
                        .number = &phase->time_s,
                        .quantity = SSIO_TIME_S,
                        .range = SSIO_NOT_NEGATIVE,
                        .ramp = &in->ramp,
                        .required = true};
}

static surfsim_status read_passivation(reader *in, const ssio_node *map, surfsim_bosch_phase *phase)
{
    phase->kind = SURFSIM_PHASE_PASSIVATE;
    phase->film = (surfsim_plasma_rate){.sticking = passivation_sticking};
    const ssio_field fields[] = {time_field(in, phase), PLASMA_FIELDS(&phase->film, &in->ramp)};
    return ssio_read_fields(in->ctx, map, fields, SS_COUNT(fields));
}

static surfsim_status read_rate(reader *in, const ssio_node *entry, surfsim_plasma_rate *rate)
{
    const bool is_silicon = ss_alike(entry->key, "silicon");
    *rate = (surfsim_plasma_rate){.material = entry->key,
                                  .sticking = is_silicon ? silicon_sticking : other_sticking};
    const ssio_field fields[] = {PLASMA_FIELDS(rate, &in->ramp)};
    return ssio_read_fields(in->ctx, entry, fields, SS_COUNT(fields));
}

static surfsim_status require_rates(const reader *in, const ssio_node *rates)
{
    if (ssio_materials_hold(in->present, "film"))
        return ssio_node_fail(in->ctx, rates,
                              "the wafer has a material named film, which under rates stands for "
                              "the passivation; give that material another name");
    if (in->passivates && !ssio_find_material(rates, "film"))
        return ssio_node_fail(in->ctx, rates,
                              "there are no rates for film, the passivation; add a line such as "
                              "\"film: {neutral: 0.001, ion: 0.004, sticking: 0.02}\"");
    for (size_t i = 0; i < in->present->count; i++) {
        const char *material = in->present->names[i];
        if (!ssio_find_material(rates, material))
            return ssio_node_fail(in->ctx, rates,
                                  "there are no rates for %s, which is on the wafer at this step; "
                                  "add them, as \"%s: {neutral: 0, ion: 0}\" if it is not etched",
                                  material, material);
    }
    return SURFSIM_OK;
}

static surfsim_status read_etch(reader *in, const ssio_node *map, surfsim_bosch_phase *phase)
{
    const ssio_node *rates = map;
    const ssio_field fields[] = {time_field(in, phase), {"rates", .map = &rates, .required = true}};
    SS_TRY(ssio_read_fields(in->ctx, map, fields, SS_COUNT(fields)));
    SS_TRY(ssio_check_material_keys(in->ctx, rates));
    phase->kind = SURFSIM_PHASE_ETCH;
    phase->film = (surfsim_plasma_rate){0};
    phase->rates = in->out->rates + in->rate_count;
    for (const ssio_node *entry = rates->first; entry; entry = entry->next) {
        const bool is_film = ss_alike(entry->key, "film");
        SS_TRY(read_rate(in, entry, is_film ? &phase->film : &in->out->rates[in->rate_count++]));
        phase->rate_count += !is_film;
    }
    return require_rates(in, rates);
}

static surfsim_status read_phase(reader *in, const ssio_node *item, surfsim_bosch_phase *phase)
{
    surfsim_bosch_phase_init(phase, sizeof *phase);
    const ssio_node *passivate = NULL, *etch = NULL;
    const ssio_field kinds[] = {{"passivate", .node = &passivate}, {"etch", .node = &etch}};
    if (item->kind != SSIO_NODE_MAP || item->count != 1)
        return ssio_node_fail(in->ctx, item,
                              "a phase must look like \"- passivate: {...}\" or \"- etch: {...}\", "
                              "with its keys between the braces or indented further");
    SS_TRY(ssio_read_fields(in->ctx, item, kinds, SS_COUNT(kinds)));
    return passivate ? read_passivation(in, item->first, phase) : read_etch(in, item->first, phase);
}

static surfsim_status refuse_figures(const reader *in)
{
    static const char *const figures[] = {"depth_per_cycle", "undercut", "selectivity", "sticking"};
    for (size_t i = 0; i < SS_COUNT(figures); i++) {
        const ssio_node *entry = ssio_node_find(in->step, figures[i]);
        if (entry)
            return ssio_node_fail(in->ctx, entry,
                                  "bosch gives both \"phases\" and \"%s\", which scales the "
                                  "default phases; keep one",
                                  entry->key);
    }
    return SURFSIM_OK;
}

static surfsim_status read_phases(reader *in, const ssio_node *list)
{
    SS_TRY(refuse_figures(in));
    if (list->count > MAX_PHASES)
        return ssio_node_fail(in->ctx, list, "there are %zu phases; the limit is %d", list->count,
                              MAX_PHASES);
    size_t most_rates = 0;
    bool etches = false;
    for (const ssio_node *item = list->first; item; item = item->next) {
        const ssio_node *etch = ssio_node_find(item, "etch"),
                        *rates = ssio_node_find(etch, "rates");
        most_rates += rates ? rates->count : 0;
        etches |= etch != NULL;
        in->passivates |= ssio_node_find(item, "passivate") != NULL;
    }
    ssio_bosch_cycle *out = in->out;
    SS_TRY(SSIO_ALLOC(in->ctx, out->phases, list->count));
    SS_TRY(SSIO_ALLOC(in->ctx, out->rates, most_rates));
    out->cycle.phases = out->phases;
    for (const ssio_node *item = list->first; item; item = item->next)
        SS_TRY(read_phase(in, item, &out->phases[out->cycle.phase_count++]));
    return etches ? SURFSIM_OK : ssio_node_fail(in->ctx, list, "phases needs at least one etch");
}

static surfsim_status add_selectivity(reader *in, const ssio_node *node, const char *material)
{
    if (material && ss_alike(material, "silicon"))
        return ssio_node_fail(in->ctx, node,
                              "a selectivity is silicon's depth over another material's loss, so "
                              "silicon has none");
    surfsim_selectivity *added = &in->out->selectivities[in->out->cycle.selectivity_count++];
    added->material = material;
    return ssio_read_field(in->ctx, node,
                           &(ssio_field){"selectivity", .number = &added->ratio,
                                         .range = SSIO_POSITIVE_OR_INFINITE, .ramp = &in->ramp});
}

static surfsim_status read_selectivities(reader *in, const ssio_node *node)
{
    ssio_bosch_cycle *out = in->out;
    SS_TRY(SSIO_ALLOC(in->ctx, out->selectivities, node->count + 1));
    out->cycle.selectivities = out->selectivities;
    out->cycle.selectivity_count = 0;
    if (node->kind != SSIO_NODE_MAP || ssio_is_ramp(node))
        return add_selectivity(in, node, NULL);
    SS_TRY(ssio_check_material_keys(in->ctx, node));
    for (const ssio_node *entry = node->first; entry; entry = entry->next)
        SS_TRY(add_selectivity(in, entry, entry->key));
    return SURFSIM_OK;
}

static bool has_selectivity(const surfsim_bosch_cycle *cycle, const char *material)
{
    for (size_t i = 0; i < cycle->selectivity_count; i++)
        if (!cycle->selectivities[i].material ||
            ss_alike(cycle->selectivities[i].material, material))
            return true;
    return false;
}

static surfsim_status read_figures(reader *in, const ssio_node *selectivity)
{
    const surfsim_bosch_cycle *cycle = &in->out->cycle;
    if (cycle->undercut_um > cycle->depth_um)
        return ssio_node_fail(in->ctx, ssio_node_find(in->step, "undercut"),
                              "undercut is %g µm; it must be at most depth_per_cycle, here %g µm",
                              cycle->undercut_um, cycle->depth_um);
    if (selectivity)
        SS_TRY(read_selectivities(in, selectivity));
    for (size_t i = 1; i < in->present->count; i++) {
        const char *material = in->present->names[i];
        if (!has_selectivity(cycle, material))
            return ssio_node_fail(in->ctx, selectivity ? selectivity : in->step,
                                  "there are no rates for %s, which is on the wafer at this step; "
                                  "give its selectivity, as in \"selectivity: {%s: 150}\", or one "
                                  "number for all materials",
                                  material, material);
    }
    return SURFSIM_OK;
}

static surfsim_status check_counts(const reader *in, const surfsim_bosch_params *params)
{
    if (params->rays % RAYS_IN_A_PACKET != 0 || params->rays > MAX_RAYS)
        return ssio_node_fail(in->ctx, ssio_node_find(in->step, "rays"),
                              "rays is %u; it must be a multiple of %d, up to %d", params->rays,
                              RAYS_IN_A_PACKET, MAX_RAYS);
    if (params->pause_every_cycles > 0 &&
        params->cycles / params->pause_every_cycles > SSIO_MAX_SNAPSHOTS)
        return ssio_node_fail(in->ctx, ssio_node_find(in->step, "snapshots"),
                              "snapshots every %u cycles would make %u of them; the limit is %d",
                              params->pause_every_cycles,
                              params->cycles / params->pause_every_cycles, SSIO_MAX_SNAPSHOTS);
    return SURFSIM_OK;
}

static surfsim_status read_end(reader *in, surfsim_bosch_params *params, double *resolution_um)
{
    surfsim_bosch_cycle *cycle = &in->out->cycle;
    surfsim_bosch_cycle_init(cycle, sizeof *cycle);
    const ssio_node *phases = NULL, *selectivity = NULL;
    bool strips_film = false;
    const ssio_field fields[] = {
        {"cycles", .integer = (int32_t *)&params->cycles, .range = SSIO_POSITIVE, .required = true},
        {"phases", .list = &phases},
        {"depth_per_cycle", .number = &cycle->depth_um, .quantity = SSIO_LENGTH_UM,
         .range = SSIO_POSITIVE, .ramp = &in->ramp},
        {"undercut", .number = &cycle->undercut_um, .quantity = SSIO_LENGTH_UM,
         .range = SSIO_NOT_NEGATIVE, .ramp = &in->ramp},
        {"selectivity", .node = &selectivity},
        {"sticking", .number = &cycle->sticking, .range = SSIO_FRACTION, .ramp = &in->ramp},
        {"ion_exponent", .number = &cycle->ion_exponent, .range = SSIO_EXPONENT, .ramp = &in->ramp},
        {"strip_film", .flag = &strips_film},
        {"transport", .integer = &params->transport, .choices = ssio_transports},
        {"rays", .integer = (int32_t *)&params->rays, .range = SSIO_POSITIVE},
        {"seed", .integer = (int32_t *)&params->seed, .range = SSIO_NOT_NEGATIVE},
        {"side", .integer = &params->side, .choices = ssio_faces},
        {"snapshots", .integer = (int32_t *)&params->pause_every_cycles, .quantity = SSIO_CYCLES,
         .range = SSIO_POSITIVE},
        {"passes", .list = &(const ssio_node *){NULL}}, /* which the step reads */
        SSIO_RESOLUTION_FIELD(resolution_um),
    };
    SS_TRY(ssio_read_fields(in->ctx, in->step, fields, SS_COUNT(fields)));
    params->strip_film = strips_film;
    SS_TRY(check_counts(in, params));
    return phases ? read_phases(in, phases) : read_figures(in, selectivity);
}

surfsim_status ssio_bosch_keys_read(surfsim_context *ctx, const ssio_node *map,
                                    const ssio_materials *present, ssio_bosch_keys *out,
                                    double *resolution_um)
{
    *out = (ssio_bosch_keys){0};
    surfsim_bosch_params_init(&out->params, sizeof out->params);
    out->params.cycle = &out->ends[0].cycle;
    for (int end = 0; end < 2; end++) {
        reader in = {ctx, map, present, .ramp.end = end, .out = &out->ends[end]};
        SS_TRY(read_end(&in, &out->params, resolution_um));
        out->params.last_cycle = in.ramp.found ? &out->ends[1].cycle : NULL;
    }
    return SURFSIM_OK;
}

void ssio_bosch_keys_release(ssio_bosch_keys *keys)
{
    for (size_t end = 0; end < SS_COUNT(keys->ends); end++) {
        free(keys->ends[end].phases);
        free(keys->ends[end].rates);
        free(keys->ends[end].selectivities);
    }
    *keys = (ssio_bosch_keys){0};
}
