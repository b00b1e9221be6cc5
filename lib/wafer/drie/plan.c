#include "wafer/drie/plan.h"

#include "core/params.h"

#include <math.h>

/* Keeps an etch that was given in the wrong unit from running for days. */
static const double deepest_etch_cells = 1e7;

void surfsim_bosch_params_init(surfsim_bosch_params *params, size_t size)
{
    const surfsim_bosch_params defaults = {.rays = 32, .side = SURFSIM_SIDE_TOP};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

void surfsim_isotropic_etch_params_init(surfsim_isotropic_etch_params *params, size_t size)
{
    const surfsim_isotropic_etch_params defaults = {.side = SURFSIM_SIDE_TOP};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

void surfsim_directional_etch_params_init(surfsim_directional_etch_params *params, size_t size)
{
    const surfsim_directional_etch_params defaults = {.ion_exponent = INFINITY,
                                                      .side = SURFSIM_SIDE_TOP};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

surfsim_status ss_require_rate(surfsim_context *ctx, const char *name, const char *of, double value)
{
    if (!isfinite(value) || value < 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the %s of %s is %g µm/s; it must be finite and 0 or more", name, of, value);
    return SURFSIM_OK;
}

surfsim_status ss_check_ion_exponent(surfsim_context *ctx, double exponent)
{
    if (!(exponent >= 1))
        return ss_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "ion_exponent is %g; it must be 1 or more, such as 1000 for a spread of 1.8°",
            exponent);
    return SURFSIM_OK;
}

static double ramp(const ss_dry_plan *plan, uint32_t cycle, double first, double last)
{
    if (first == last || cycle == 0)
        return first;
    return first + (last - first) * cycle / (plan->cycles - 1);
}

ss_dry_setting ss_setting_in(const ss_dry_plan *plan, size_t phase, uint32_t cycle)
{
    const ss_dry_setting *ends = plan->phases[phase].ends;
    ss_dry_setting setting = {.time_s = ramp(plan, cycle, ends[0].time_s, ends[1].time_s)};
    for (size_t row = 0; row < SS_COUNT(setting.rates); row++) {
        const ss_dry_rate *first = &ends[0].rates[row], *last = &ends[1].rates[row];
        setting.rates[row] =
            (ss_dry_rate){ramp(plan, cycle, first->neutral_um_per_s, last->neutral_um_per_s),
                          ramp(plan, cycle, first->ion_um_per_s, last->ion_um_per_s),
                          ramp(plan, cycle, first->sticking, last->sticking)};
    }
    return setting;
}

double ss_ion_exponent_in(const ss_dry_plan *plan, uint32_t cycle)
{
    return ramp(plan, cycle, plan->ion_exponents[0], plan->ion_exponents[1]);
}

double ss_loss_per_cycle_um(const ss_dry_plan *plan, size_t layer)
{
    double loss_um = 0;
    for (size_t p = 0; p < plan->phase_count; p++) {
        const ss_dry_setting *ends = plan->phases[p].ends;
        const ss_dry_rate *first = &ends[0].rates[layer], *last = &ends[1].rates[layer];
        loss_um += fmax(ends[0].time_s, ends[1].time_s) *
                   fmax(first->neutral_um_per_s + first->ion_um_per_s,
                        last->neutral_um_per_s + last->ion_um_per_s);
    }
    return loss_um;
}

static surfsim_status check_one_face(surfsim_context *ctx, int32_t side)
{
    if (side != SURFSIM_SIDE_TOP && side != SURFSIM_SIDE_BOTTOM)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "side is %d; a plasma etches one face, so it must be top (1) or bottom (2)",
                       side);
    return SURFSIM_OK;
}

surfsim_status ss_check_depths(const surfsim_wafer *wafer, const ss_dry_plan *plan)
{
    for (size_t row = 0; row <= SS_FILM_ROW; row++) {
        const double depth_um = ss_loss_per_cycle_um(plan, row) * plan->cycles;
        if (depth_um > deepest_etch_cells * wafer->grid.cell_um)
            return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                           "the rates and times come to %.3g µm of %s, over %g cells; check their "
                           "units",
                           depth_um,
                           row == SS_FILM_ROW ? "passivation" : wafer->layers[row].material,
                           deepest_etch_cells);
    }
    return SURFSIM_OK;
}

static surfsim_status finish_plan(const surfsim_wafer *wafer, ss_dry_plan *plan)
{
    plan->lined_walls = wafer->etched;
    return ss_check_depths(wafer, plan);
}

static surfsim_status check_bosch(surfsim_context *ctx, const surfsim_bosch_params *params)
{
    if (params->cycles == 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "cycles is 0; it must be 1 or more");
    if (params->rays == 0 || params->rays > SS_MAX_RAYS || params->rays % RAY_BATCH != 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "rays is %u; it must be a multiple of %d from %d to %d", params->rays,
                       RAY_BATCH, RAY_BATCH, SS_MAX_RAYS);
    if (params->transport < SURFSIM_TRANSPORT_REEMISSION ||
        params->transport > SURFSIM_TRANSPORT_SOLID_ANGLE)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "transport is %d; it must be re-emission (0), direct (1) or solid angle (2)",
                       params->transport);
    return check_one_face(ctx, params->side);
}

surfsim_status ss_bosch_plan(const surfsim_wafer *wafer, const surfsim_bosch_params *params,
                             ss_dry_plan *out)
{
    surfsim_bosch_params chosen;
    *out = (ss_dry_plan){0};
    surfsim_bosch_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(wafer->ctx, &chosen, sizeof chosen, params));
    SS_TRY(check_bosch(wafer->ctx, &chosen));
    *out = (ss_dry_plan){.cycles = chosen.cycles,
                         .pause_every = chosen.pause_every_cycles,
                         .rays = chosen.rays,
                         .seed = chosen.seed,
                         .transport = (uint32_t)chosen.transport,
                         .side = chosen.side,
                         .strip_film = chosen.strip_film != 0};
    SS_TRY(ss_read_cycle(wafer, chosen.cycle, 0, out));
    SS_TRY(ss_read_cycle(wafer, chosen.last_cycle ? chosen.last_cycle : chosen.cycle, 1, out));
    if (isinf(out->ion_exponents[0]) != isinf(out->ion_exponents[1]))
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                       "ion_exponent cannot be ramped from %g to %g; give two finite values",
                       out->ion_exponents[0], out->ion_exponents[1]);
    return finish_plan(wafer, out);
}

static surfsim_status read_plain_rate(const surfsim_wafer *wafer, const surfsim_etch_rate *rates,
                                      size_t row, bool by_ions, ss_dry_setting *setting, bool *used)
{
    const surfsim_etch_rate *rate = &rates[row];
    if (!rate->material)
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT, "rate %zu names no material", row + 1);
    SS_TRY(ss_require_rate(wafer->ctx, "rate", rate->material, rate->rate_um_per_s));
    for (size_t before = 0; before < row; before++)
        if (ss_same_material(rates[before].material, rate->material))
            return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT, "%s has two rates", rate->material);
    for (size_t l = 0; l < wafer->layer_count; l++) {
        if (!ss_same_material(wafer->layers[l].material, rate->material))
            continue;
        *(by_ions ? &setting->rates[l].ion_um_per_s : &setting->rates[l].neutral_um_per_s) =
            rate->rate_um_per_s;
        *used = true;
    }
    return SURFSIM_OK;
}

static surfsim_status plain_plan(const surfsim_wafer *wafer, const surfsim_etch_rate *rates,
                                 size_t rate_count, double time_s, ss_dry_plan *plan)
{
    surfsim_context *ctx = wafer->ctx;
    plan->cycles = 1;
    plan->rays = 2 * RAY_BATCH;
    SS_TRY(ss_require_positive(ctx, "the etch's time", time_s));
    SS_TRY(SS_ALLOC(ctx, plan->phases, 1));
    plan->phase_count = 1;
    ss_dry_setting *ends = plan->phases->ends;
    bool used = false;
    for (size_t row = 0; rates && row < rate_count; row++)
        SS_TRY(read_plain_rate(wafer, rates, row, plan->transport != TRANSPORT_BATH, ends, &used));
    if (!used) {
        ss_set_message(ctx, "no material of the wafer has a rate; it has silicon");
        for (size_t l = wafer->body_count; l < wafer->layer_count; l++)
            ss_set_message(ctx, "%s, %s", surfsim_context_message(ctx), wafer->layers[l].material);
        return SURFSIM_ERR_ARGUMENT;
    }
    ends[0].time_s = time_s;
    ends[1] = ends[0];
    return finish_plan(wafer, plan);
}

surfsim_status ss_isotropic_plan(const surfsim_wafer *wafer,
                                 const surfsim_isotropic_etch_params *params, ss_dry_plan *out)
{
    surfsim_isotropic_etch_params chosen;
    *out = (ss_dry_plan){.transport = TRANSPORT_BATH, .ion_exponents = {INFINITY, INFINITY}};
    surfsim_isotropic_etch_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(wafer->ctx, &chosen, sizeof chosen, params));
    SS_TRY(ss_check_side(wafer->ctx, chosen.side));
    out->side = chosen.side;
    return plain_plan(wafer, chosen.rates, chosen.rate_count, chosen.time_s, out);
}

surfsim_status ss_directional_plan(const surfsim_wafer *wafer,
                                   const surfsim_directional_etch_params *params, ss_dry_plan *out)
{
    surfsim_directional_etch_params chosen;
    *out = (ss_dry_plan){.transport = TRANSPORT_DIRECT};
    surfsim_directional_etch_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(wafer->ctx, &chosen, sizeof chosen, params));
    SS_TRY(check_one_face(wafer->ctx, chosen.side));
    SS_TRY(ss_check_ion_exponent(wafer->ctx, chosen.ion_exponent));
    out->side = chosen.side;
    out->ion_exponents[0] = out->ion_exponents[1] = chosen.ion_exponent;
    return plain_plan(wafer, chosen.rates, chosen.rate_count, chosen.time_s, out);
}
