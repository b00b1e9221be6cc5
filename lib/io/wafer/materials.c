/* The names of materials, and which of them a step finds on the wafer. */
#include "core/ascii.h"
#include "io/wafer/plan.h"

#include <string.h>

static const size_t longest_name = sizeof((surfsim_layer_info *)NULL)->material - 1;

surfsim_status ssio_check_material(surfsim_context *ctx, const ssio_node *map)
{
    const ssio_node *node = ssio_node_find(map, "material");
    if (node && (ss_alike(node->text, "silicon") || strlen(node->text) > longest_name))
        return ssio_node_fail(ctx, node,
                              "material is \"%.80s\"; it must be a name of at most %zu bytes other "
                              "than silicon, such as oxide or nitride",
                              node->text, longest_name);
    return SURFSIM_OK;
}

surfsim_status ssio_check_material_keys(surfsim_context *ctx, const ssio_node *map)
{
    if (map->count > SSIO_MAX_MATERIALS)
        return ssio_node_fail(ctx, map, "%s names %zu materials; the limit is %d", map->key,
                              map->count, SSIO_MAX_MATERIALS);
    for (const ssio_node *entry = map->first; entry; entry = entry->next)
        if (!entry->key[0] || strlen(entry->key) > longest_name)
            return ssio_node_fail(ctx, entry, "\"%.80s\" must be a name of 1 to %zu bytes",
                                  entry->key, longest_name);
    return SURFSIM_OK;
}

const ssio_node *ssio_find_material(const ssio_node *map, const char *material)
{
    const ssio_node *entry = map ? map->first : NULL;
    while (entry && !ss_alike(entry->key, material))
        entry = entry->next;
    return entry;
}

bool ssio_lays_film(const ssio_step *step)
{
    return step->kind == &ssio_mask_step || step->kind == &ssio_deposit_step;
}

bool ssio_film_remains(const ssio_wafer_plan *plan, size_t index)
{
    return ssio_lays_film(&plan->steps[index]) && plan->steps[index].stripped_by == 0;
}

bool ssio_materials_hold(const ssio_materials *materials, const char *name)
{
    for (size_t i = 0; i < materials->count; i++)
        if (ss_alike(materials->names[i], name))
            return true;
    return false;
}

void ssio_materials_add(ssio_materials *materials, const char *name)
{
    if (materials->count < SSIO_MAX_MATERIALS && !ssio_materials_hold(materials, name))
        materials->names[materials->count++] = name;
}

ssio_materials ssio_materials_present(const ssio_wafer_plan *plan)
{
    ssio_materials present = {{"silicon"}, 1};
    for (size_t i = 0; i < plan->wafer.layer_count; i++)
        ssio_materials_add(&present, plan->layers[i].material);
    for (size_t i = 0; i < plan->step_count; i++)
        if (ssio_film_remains(plan, i))
            ssio_materials_add(&present, plan->steps[i].mask.material);
    return present;
}
