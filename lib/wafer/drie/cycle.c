/* Reading one Bosch cycle, from its phases or from an operator's figures. */
#include "core/params.h"
#include "wafer/drie/plan.h"

#include <math.h>

/* The default phases: 10 nm of film, which an open field clears in 2 s of the etch's 7. */
static const ss_dry_rate film_growth = {0.0025, 0, 0.01}, film_removal = {0.001, 0.004, 0.02};
static const double passivate_s = 4, etch_s = 7, bare_s = 5;
static const double undercut_share = 0.9, mask_neutral_share = 0.25, mask_sticking = 0.02;
static const surfsim_selectivity resist_selectivity = {"resist", 75};

void surfsim_bosch_phase_init(surfsim_bosch_phase *phase, size_t size)
{
    const surfsim_bosch_phase defaults = {.kind = SURFSIM_PHASE_ETCH};
    ss_struct_write(phase, size, &defaults, sizeof defaults);
}

void surfsim_bosch_cycle_init(surfsim_bosch_cycle *cycle, size_t size)
{
    const surfsim_bosch_cycle defaults = {.ion_exponent = 1000,
                                          .depth_um = 0.3,
                                          .undercut_um = NAN,
                                          .sticking = 0.2,
                                          .selectivities = &resist_selectivity,
                                          .selectivity_count = 1};
    ss_struct_write(cycle, size, &defaults, sizeof defaults);
}

static surfsim_status check_sticking(surfsim_context *ctx, const char *of, double sticking)
{
    if (!(sticking >= 0 && sticking <= 1))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the sticking on %s is %g; it must be from 0 to 1", of, sticking);
    return SURFSIM_OK;
}

static surfsim_status read_rate(surfsim_context *ctx, const surfsim_plasma_rate *rate,
                                const char *of, ss_dry_rate *out)
{
    SS_TRY(ss_require_rate(ctx, "neutral rate", of, rate->neutral_um_per_s));
    SS_TRY(ss_require_rate(ctx, "ion rate", of, rate->ion_um_per_s));
    *out = (ss_dry_rate){rate->neutral_um_per_s, rate->ion_um_per_s, rate->sticking};
    return check_sticking(ctx, of, rate->sticking);
}

static surfsim_status read_layer_rates(const surfsim_wafer *wafer, const surfsim_bosch_phase *phase,
                                       ss_dry_setting *out)
{
    surfsim_context *ctx = wafer->ctx;
    bool given[SS_MAX_LAYERS] = {0};
    for (size_t row = 0; phase->rates && row < phase->rate_count; row++) {
        const char *material = phase->rates[row].material;
        if (!material)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "rate %zu names no material", row + 1);
        ss_dry_rate rate;
        SS_TRY(read_rate(ctx, &phase->rates[row], material, &rate));
        for (size_t l = 0; l < wafer->layer_count; l++) {
            if (!ss_same_material(wafer->layers[l].material, material))
                continue;
            if (given[l])
                return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s has two rates", material);
            given[l] = true;
            out->rates[l] = rate;
        }
    }
    for (size_t l = 0; l < wafer->layer_count; l++)
        if (!given[l])
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "%s is on the wafer but has no rates; give it some, which may be 0",
                           wafer->layers[l].material);
    return SURFSIM_OK;
}

static surfsim_status read_phase(const surfsim_wafer *wafer, const void *given, int end,
                                 ss_dry_phase *out)
{
    surfsim_context *ctx = wafer->ctx;
    surfsim_bosch_phase phase;
    surfsim_bosch_phase_init(&phase, sizeof phase);
    SS_TRY(ss_params_read(ctx, &phase, sizeof phase, given));
    if (phase.kind != SURFSIM_PHASE_ETCH && phase.kind != SURFSIM_PHASE_PASSIVATE)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "kind is %d; it must be etch (0) or passivate (1)", phase.kind);
    if (end > 0 && out->passivates != (phase.kind == SURFSIM_PHASE_PASSIVATE))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the first cycle has another kind of phase here");
    if (!isfinite(phase.time_s) || phase.time_s < 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "time is %g s; it must be finite and 0 or more",
                       phase.time_s);
    out->passivates = phase.kind == SURFSIM_PHASE_PASSIVATE;
    out->ends[end].time_s = phase.time_s;
    SS_TRY(read_rate(ctx, &phase.film, "the film", &out->ends[end].rates[SS_FILM_ROW]));
    return out->passivates ? SURFSIM_OK : read_layer_rates(wafer, &phase, &out->ends[end]);
}

static surfsim_status read_phases(const surfsim_wafer *wafer, const surfsim_bosch_cycle *cycle,
                                  int end, ss_dry_phase *phases)
{
    for (size_t p = 0; p < cycle->phase_count; p++) {
        const char *given = (const char *)cycle->phases + p * cycle->phases->size;
        const surfsim_status status = read_phase(wafer, given, end, &phases[p]);
        if (status != SURFSIM_OK)
            return ss_fail(wafer->ctx, status, "phase %zu%s: %s", p + 1,
                           end > 0 ? " of the last cycle" : "",
                           surfsim_context_message(wafer->ctx));
    }
    return SURFSIM_OK;
}

static surfsim_status find_selectivity(surfsim_context *ctx, const surfsim_bosch_cycle *cycle,
                                       const char *material, double *ratio)
{
    const surfsim_selectivity *found = NULL;
    for (size_t row = 0; cycle->selectivities && row < cycle->selectivity_count; row++) {
        const surfsim_selectivity *given = &cycle->selectivities[row];
        if (given->material ? ss_same_material(given->material, material) : !found)
            found = given;
    }
    if (!found)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "%s is on the wafer but has no rates; give it a selectivity", material);
    if (!(found->ratio > 0))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the selectivity to %s is %g; it must be above 0",
                       material, found->ratio);
    *ratio = found->ratio;
    return SURFSIM_OK;
}

static surfsim_status scale_default_phases(const surfsim_wafer *wafer,
                                           const surfsim_bosch_cycle *cycle, int end,
                                           ss_dry_phase phases[2])
{
    surfsim_context *ctx = wafer->ctx;
    const double depth_um = cycle->depth_um;
    const double undercut_um =
        isnan(cycle->undercut_um) ? undercut_share * depth_um : cycle->undercut_um;
    SS_TRY(ss_require_positive(ctx, "the depth per cycle", depth_um));
    if (undercut_um < 0 || undercut_um > depth_um)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the undercut is %g µm; it must be from 0 to the depth per cycle, %g µm",
                       undercut_um, depth_um);
    SS_TRY(check_sticking(ctx, "silicon", cycle->sticking));
    if (end > 0 && (!phases[0].passivates || phases[1].passivates))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the first and the last cycle differ in phases");

    phases[0].passivates = true;
    phases[0].ends[end].time_s = passivate_s;
    phases[0].ends[end].rates[SS_FILM_ROW] = film_growth;
    ss_dry_setting *etch = &phases[1].ends[end];
    etch->time_s = etch_s;
    etch->rates[SS_FILM_ROW] = film_removal;
    for (size_t b = 0; b < wafer->body_count; b++)
        etch->rates[b] =
            (ss_dry_rate){undercut_um / bare_s, (depth_um - undercut_um) / bare_s, cycle->sticking};
    for (size_t l = wafer->body_count; l < wafer->layer_count; l++) {
        double ratio;
        SS_TRY(find_selectivity(ctx, cycle, wafer->layers[l].material, &ratio));
        const double rate_um_per_s = depth_um / ratio / bare_s;
        etch->rates[l] = (ss_dry_rate){mask_neutral_share * rate_um_per_s,
                                       (1 - mask_neutral_share) * rate_um_per_s, mask_sticking};
    }
    return SURFSIM_OK;
}

surfsim_status ss_read_cycle(const surfsim_wafer *wafer, const surfsim_bosch_cycle *cycle, int end,
                             ss_dry_plan *plan)
{
    surfsim_context *ctx = wafer->ctx;
    surfsim_bosch_cycle chosen;
    surfsim_bosch_cycle_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(ctx, &chosen, sizeof chosen, cycle));
    SS_TRY(ss_check_ion_exponent(ctx, chosen.ion_exponent));
    plan->ion_exponents[end] = chosen.ion_exponent;
    if (chosen.phase_count > SS_MAX_PHASES || (chosen.phase_count > 0 && !chosen.phases))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "phases must point to at most %d phases, not %zu",
                       SS_MAX_PHASES, chosen.phase_count);
    const size_t count = chosen.phase_count > 0 ? chosen.phase_count : 2;
    if (!plan->phases) {
        SS_TRY(SS_ALLOC(ctx, plan->phases, count));
        plan->phase_count = count;
    }
    if (count != plan->phase_count)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the first cycle has %zu phases and the last %zu; they must have the same",
                       plan->phase_count, count);
    return chosen.phase_count > 0 ? read_phases(wafer, &chosen, end, plan->phases)
                                  : scale_default_phases(wafer, &chosen, end, plan->phases);
}
