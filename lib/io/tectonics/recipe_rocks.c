/* A recipe's rocks, and its layers of them. */
#include "core/ascii.h"
#include "io/tectonics/keys.h"
#include "io/words.h"

#include <string.h>

/* One number, or the two before and after weakening. */
static surfsim_status read_pair(surfsim_context *ctx, const ssio_node *node, ssio_field field)
{
    if (!node)
        return SURFSIM_OK;
    field.key = node->key;
    field.count = node->kind == SSIO_NODE_LIST ? 2 : 0;
    SS_TRY(ssio_read_field(ctx, node, &field));
    field.number[1] = field.number[field.count == 2];
    return SURFSIM_OK;
}

static surfsim_status read_creep(surfsim_context *ctx, const ssio_node *map, surfsim_rock *rock)
{
    const ssio_field fields[] = {
        {"exponent", .number = &rock->creep_exponent, .range = SSIO_POSITIVE},
        {"coefficient", .number = &rock->creep_coefficient, .range = SSIO_POSITIVE},
        {"activation_energy", .number = &rock->activation_energy_j_per_mol,
         .range = SSIO_NOT_NEGATIVE},
        {"activation_volume", .number = &rock->activation_volume_m3_per_mol}};
    return ssio_read_fields(ctx, map, fields, SS_COUNT(fields));
}

static surfsim_status read_rock(surfsim_context *ctx, const ssio_node *map, surfsim_rock *rock)
{
    const ssio_node *cohesion = NULL, *friction = NULL, *dilation = NULL, *creep = NULL;
    const ssio_field fields[] = {
        {"density", .number = &rock->density_kg_per_m3, .range = SSIO_POSITIVE},
        {"bulk_modulus", .number = &rock->bulk_modulus_pa, .quantity = SSIO_STRESS_PA,
         .range = SSIO_POSITIVE},
        {"shear_modulus", .number = &rock->shear_modulus_pa, .quantity = SSIO_STRESS_PA,
         .range = SSIO_POSITIVE},
        {"cohesion", .node = &cohesion},
        {"friction", .node = &friction},
        {"dilation", .node = &dilation},
        {"weakening", .number = rock->weakening_strain, .count = 2, .range = SSIO_NOT_NEGATIVE},
        {"creep", .map = &creep},
        {"expansion", .number = &rock->expansion_per_k},
        {"specific_heat", .number = &rock->specific_heat_j_per_kg_k, .range = SSIO_POSITIVE},
        {"conductivity", .number = &rock->conductivity_w_per_m_k, .range = SSIO_POSITIVE},
        {"heat_production", .number = &rock->heat_production_w_per_kg, .range = SSIO_NOT_NEGATIVE}};
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    SS_TRY(read_pair(ctx, cohesion,
                     (ssio_field){.number = rock->cohesion_pa,
                                  .quantity = SSIO_STRESS_PA,
                                  .range = SSIO_NOT_NEGATIVE}));
    SS_TRY(read_pair(ctx, friction,
                     (ssio_field){.number = rock->friction_deg,
                                  .quantity = SSIO_ANGLE_DEG,
                                  .range = SSIO_NOT_NEGATIVE}));
    SS_TRY(read_pair(ctx, dilation,
                     (ssio_field){.number = rock->dilation_deg, .quantity = SSIO_ANGLE_DEG}));
    static const char *const keys[] = {"weakening", "friction", "dilation"};
    int key;
    const char *fault = ssio_rock_fault(rock, &key);
    if (fault)
        return ssio_node_fail(ctx, ssio_key_place(map, keys[key]), "%s: %s", map->key, fault);
    return creep ? read_creep(ctx, creep, rock) : SURFSIM_OK;
}

surfsim_status ssio_read_rocks(surfsim_context *ctx, const ssio_node *map,
                               ssio_tectonics_plan *plan)
{
    if (map->count == 0 || map->count > SURFSIM_MAX_ROCKS)
        return ssio_node_fail(ctx, map, "there are %zu rocks; there must be 1 to %d", map->count,
                              SURFSIM_MAX_ROCKS);
    for (const ssio_node *entry = map->first; entry; entry = entry->next) {
        const size_t index = plan->rock_count++;
        if (strlen(entry->key) >= sizeof plan->rock_names[index])
            return ssio_node_fail(ctx, entry, "a rock's name must be under %zu bytes long",
                                  sizeof plan->rock_names[index]);
        ssio_format(plan->rock_names[index], sizeof plan->rock_names[index], "%s", entry->key);
        SS_TRY(read_rock(ctx, entry, &plan->rocks[index]));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_find_rock(surfsim_context *ctx, const ssio_tectonics_plan *plan,
                              const ssio_node *place, const char *name, int32_t *rock)
{
    ssio_suggestion suggestion = {.given = name};
    for (*rock = 0; (size_t)*rock < plan->rock_count; ++*rock) {
        if (ss_alike(name, plan->rock_names[*rock]))
            return SURFSIM_OK;
        ssio_suggestion_offer(&suggestion, plan->rock_names[*rock]);
    }
    char advice[SSIO_MESSAGE_BYTES];
    ssio_suggestion_text(&suggestion, advice, sizeof advice);
    return ssio_node_fail(ctx, place, "there is no rock \"%.80s\"; %s", name, advice);
}

surfsim_status ssio_read_layers(surfsim_context *ctx, const ssio_tectonics_plan *plan,
                                const ssio_node *list, surfsim_rock_layer *layers, size_t *count)
{
    if (list->count > SSIO_MAX_LAYERS)
        return ssio_node_fail(ctx, list, "there are %zu layers; the most is %d", list->count,
                              SSIO_MAX_LAYERS);
    double low_m[3], high_m[3], top_m = 0;
    ssio_plan_bounds(plan, low_m, high_m);
    for (const ssio_node *item = list->first; item; item = item->next) {
        const char *name = "";
        double base_m = -low_m[2];
        const ssio_field fields[] = {
            {"rock", .text = &name, .required = true},
            {"base", .number = &base_m, .quantity = SSIO_LENGTH_M, .required = item->next != NULL}};
        SS_TRY(ssio_read_fields(ctx, item, fields, SS_COUNT(fields)));
        if (!item->next && base_m < -low_m[2])
            return ssio_node_fail(ctx, item, "the last layer reaches the bottom; give it no base");
        if (item->next && base_m <= top_m)
            return ssio_node_fail(ctx, item, "base is %g m; it must be a depth of more than %g m",
                                  base_m, top_m);
        int32_t rock = 0;
        SS_TRY(ssio_find_rock(ctx, plan, item, name, &rock));
        layers[(*count)++] = (surfsim_rock_layer){base_m, (uint32_t)rock, 0};
        top_m = base_m;
    }
    return SURFSIM_OK;
}
