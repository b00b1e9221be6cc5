/* The first temperatures. */
#include "core/params.h"
#include "tectonics/start.h"

#include <math.h>
#include <stdlib.h>

typedef struct node_heat {
    double temperature_k, heat_production_w_per_kg;
    bool on_adiabat;
} node_heat;

static void lay_half_space(const surfsim_geotherm *geotherm, const ss_tectonic_setting *setting,
                           const surfsim_rock *rock, ss_snapshot *state)
{
    /* At 0 K, as in DynEarthSol, so that its models start from the same temperatures. */
    const double density = rock->density_kg_per_m3 * (1 + 273 * rock->expansion_per_k);
    const double diffusivity =
        rock->conductivity_w_per_m_k / (density * rock->specific_heat_j_per_kg_k);
    const double cooled_m = sqrt(4 * diffusivity * geotherm->age_s);
    const double surface_k = setting->model.surface_temperature_k;
    for (uint32_t node = 0; node < state->node_count; node++) {
        const double depth_m = -state->position_m[node][2];
        state->temperature_k[node] = surface_k + (geotherm->mantle_temperature_k - surface_k) *
                                                     (depth_m > 0 ? erf(depth_m / cooled_m) : 0);
    }
}

static node_heat continent_at(const surfsim_geotherm *geotherm, const ss_tectonic_setting *setting,
                              const double position_m[3])
{
    const double depth_m = fmax(0, -position_m[2]);
    double flux = geotherm->surface_flux_w_per_m2, top_m = 0;
    if (geotherm->dome_width_m > 0) {
        const double r = hypot(position_m[0] - geotherm->dome_centre_m[0],
                               position_m[1] - geotherm->dome_centre_m[1]) /
                         geotherm->dome_width_m;
        flux += geotherm->dome_flux_w_per_m2 * exp(-r * r);
    }
    node_heat here = {.temperature_k = setting->model.surface_temperature_k};
    for (size_t at = 0; at < geotherm->layer_count && top_m <= depth_m; at++) {
        const surfsim_rock *rock = &setting->rocks[geotherm->layers[at].rock];
        const double base_m =
            at + 1 < geotherm->layer_count ? geotherm->layers[at].base_depth_m : -setting->low_m[2];
        /* The first layer makes 26 % of the flux at the surface. */
        here.heat_production_w_per_kg = at == 0 ? 0.26 * flux / (rock->density_kg_per_m3 * base_m)
                                                : rock->heat_production_w_per_kg;
        const double down_m = fmin(depth_m, base_m) - top_m;
        const double made = rock->density_kg_per_m3 * here.heat_production_w_per_kg * down_m;
        here.temperature_k += (flux - made / 2) * down_m / rock->conductivity_w_per_m_k;
        flux -= made;
        top_m = base_m;
    }
    const double adiabat_k =
        geotherm->mantle_temperature_k * exp(4e-8 * setting->model.gravity_m_per_s2 * depth_m);
    return here.temperature_k > adiabat_k ? (node_heat){adiabat_k, 0, true} : here;
}

static surfsim_status lay_continent(surfsim_context *ctx, const surfsim_geotherm *geotherm,
                                    const ss_tectonic_setting *setting, ss_snapshot *state)
{
    node_heat *nodes;
    SS_TRY(SS_ALLOC(ctx, nodes, state->node_count));
    for (uint32_t node = 0; node < state->node_count; node++) {
        nodes[node] = continent_at(geotherm, setting, state->position_m[node]);
        state->temperature_k[node] = nodes[node].temperature_k;
    }
    for (uint32_t element = 0; element < state->element_count; element++)
        for (int k = 0; k < 4; k++)
            state->heat_production_w_per_kg[element] +=
                nodes[state->corners[element][k]].heat_production_w_per_kg / 4;
    for (size_t at = 0; at < state->marker_count; at++) {
        ss_marker *marker = &state->markers[at];
        const uint32_t *corners = state->corners[marker->element];
        const int first = nodes[corners[0]].on_adiabat;
        double share = first;
        for (int k = 0; k < 3; k++)
            share += marker->weights[k] * (nodes[corners[k + 1]].on_adiabat - first);
        if (share >= 0.5)
            marker->rock = (uint32_t)geotherm->asthenosphere_rock;
    }
    free(nodes);
    return SURFSIM_OK;
}

surfsim_status ss_lay_geotherm(surfsim_context *ctx, const surfsim_geotherm *given,
                               const ss_tectonic_setting *setting, uint32_t deepest_rock,
                               ss_snapshot *state)
{
    static const surfsim_rock_layer only_layer = {0};
    surfsim_geotherm geotherm;
    surfsim_geotherm_init(&geotherm, sizeof geotherm);
    SS_TRY(ss_params_read(ctx, &geotherm, sizeof geotherm, given));
    if (!geotherm.layers || geotherm.layer_count == 0) {
        geotherm.layers = &only_layer;
        geotherm.layer_count = 1;
    }
    const ss_limit limits[] = {
        {"the kind of geotherm", geotherm.kind, 0, SURFSIM_GEOTHERM_CONTINENT},
        {"the mantle's temperature in K", geotherm.mantle_temperature_k, 0, 1e5},
        {"the plate's age in s", geotherm.age_s, 0, 1e20},
        {"the surface heat flux in W/m²", geotherm.surface_flux_w_per_m2, 0, 1e6},
        {"the dome's heat flux in W/m²", geotherm.dome_flux_w_per_m2, -1e6, 1e6},
        {"the dome's width in m", geotherm.dome_width_m, 0, 1e9},
        {"the x of the dome in m", geotherm.dome_centre_m[0], -1e9, 1e9},
        {"the y of the dome in m", geotherm.dome_centre_m[1], -1e9, 1e9},
        {"the asthenosphere's rock", geotherm.asthenosphere_rock, 0, setting->rock_count - 1},
    };
    SS_TRY(ss_require_limits(ctx, "", limits, SS_COUNT(limits)));
    if (geotherm.kind == SURFSIM_GEOTHERM_HALF_SPACE) {
        lay_half_space(&geotherm, setting, &setting->rocks[deepest_rock], state);
        return SURFSIM_OK;
    }
    SS_TRY(ss_check_layers(ctx, "the geotherm's ", geotherm.layers, geotherm.layer_count,
                           setting->rock_count));
    if (geotherm.layer_count > 1)
        SS_TRY(ss_require_positive(ctx, "the depth of the geotherm's first layer",
                                   geotherm.layers[0].base_depth_m));
    return lay_continent(ctx, &geotherm, setting, state);
}
