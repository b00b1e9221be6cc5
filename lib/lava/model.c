/* The parameters of SCIARA-fv2. */
#include "core/params.h"
#include "lava/eruption.h"

#include <math.h>

void surfsim_lava_model_init(surfsim_lava_model *model, size_t size)
{
    const surfsim_lava_model defaults = {.time_step_s = 120,
                                         .solid_temperature_k = 1143,
                                         .vent_temperature_k = 1360,
                                         .solid_relaxation = 0.5,
                                         .vent_relaxation = 0.95,
                                         .solid_critical_height_m = 40,
                                         .vent_critical_height_m = 1.5,
                                         .cooling = 2.8,
                                         .density_kg_per_m3 = 2600,
                                         .specific_heat_j_per_kg_k = 1150,
                                         .emissivity = 0.9,
                                         .stefan_boltzmann = 5.68e-8};
    ss_struct_write(model, size, &defaults, sizeof defaults);
}

surfsim_status ss_model_read(surfsim_context *ctx, const surfsim_lava_model *given,
                             surfsim_lava_model *out)
{
    surfsim_lava_model_init(out, sizeof *out);
    SS_TRY(ss_params_read(ctx, out, sizeof *out, given));
    out->size = sizeof *out;
    /* The limits keep the kernels' numbers within a float's range. */
    const struct {
        const char *name;
        double value, least, most;
    } ranges[] = {
        {"the time step in s", out->time_step_s, 1e-3, 1e7},
        {"the solid temperature in K", out->solid_temperature_k, 100, 1e4},
        {"the vent temperature in K", out->vent_temperature_k, out->solid_temperature_k + 1, 1e4},
        {"the solid relaxation", out->solid_relaxation, 1e-9, 1},
        {"the vent relaxation", out->vent_relaxation, 1e-9, 1},
        {"the solid critical height in m", out->solid_critical_height_m, 1e-6, 1e6},
        {"the vent critical height in m", out->vent_critical_height_m, 1e-6,
         out->solid_critical_height_m},
        {"the cooling factor", out->cooling, 0, 1e6},
        {"the density in kg/m³", out->density_kg_per_m3, 1, 1e5},
        {"the specific heat in J/(kg K)", out->specific_heat_j_per_kg_k, 1, 1e5},
        {"the emissivity", out->emissivity, 0, 1},
        {"the Stefan-Boltzmann constant", out->stefan_boltzmann, 0, 1e-6},
        {"the clock offset in s", out->clock_offset_s, -1e12, 1e12},
    };
    for (size_t r = 0; r < SS_COUNT(ranges); r++)
        if (!(ranges[r].value >= ranges[r].least && ranges[r].value <= ranges[r].most))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is %g; it must be from %g to %g",
                           ranges[r].name, ranges[r].value, ranges[r].least, ranges[r].most);
    return SURFSIM_OK;
}

void ss_model_rule(const surfsim_lava_model *model, double cell_m, double rule[RULE_VALUES])
{
    const double vent_k = model->vent_temperature_k, solid_k = model->solid_temperature_k;
    const double span = (vent_k - solid_k) / vent_k;
    rule[RULE_COOLING] =
        3 * model->emissivity * model->stefan_boltzmann * model->time_step_s * model->cooling *
        pow(vent_k, 3) /
        (model->density_kg_per_m3 * model->specific_heat_j_per_kg_k * cell_m * cell_m);
    rule[RULE_SOLID_CHILL] = pow(vent_k / solid_k, 3);
    rule[RULE_LOG_YIELD] = 2 * log2(model->vent_critical_height_m);
    rule[RULE_YIELD_SLOPE] =
        2 * log2(model->vent_critical_height_m / model->solid_critical_height_m) / span;
    rule[RULE_LOG_RELAXATION] = log2(model->vent_relaxation);
    rule[RULE_RELAXATION_SLOPE] = log2(model->vent_relaxation / model->solid_relaxation) / span;
    rule[RULE_CELL_M] = cell_m;
}

surfsim_status ss_step_at(surfsim_context *ctx, const surfsim_lava_model *model, double time_s,
                          uint32_t *step)
{
    if (time_s == INFINITY && model->cooling * model->emissivity * model->stefan_boltzmann == 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "with %s of 0 the lava never turns solid, so the flow has no end; give a "
                       "time to stop at",
                       model->cooling == 0      ? "a cooling factor"
                       : model->emissivity == 0 ? "an emissivity"
                                                : "a Stefan-Boltzmann constant");
    const double steps = time_s == INFINITY ? LAVA_MAX_STEPS : round(time_s / model->time_step_s);
    if (!(steps >= 0 && steps <= LAVA_MAX_STEPS))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the time is %g s; it must be from 0 to %g s, %u steps", time_s,
                       LAVA_MAX_STEPS * model->time_step_s, LAVA_MAX_STEPS);
    *step = (uint32_t)steps;
    return SURFSIM_OK;
}
