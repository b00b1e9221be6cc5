#include "io/picture/wafer_cutaway.h"
#include "io/wafer/plan.h"

#include <string.h>

enum {
    MOST_TURNTABLE_FRAMES = 720,
    BEST_QUALITY = 16
};

static surfsim_status require_between(surfsim_context *ctx, const ssio_node *map, const char *key,
                                      double value, double low, double high, const char *unit)
{
    const ssio_node *node = ssio_node_find(map, key);
    if (node && (value < low || value > high))
        return ssio_node_fail(ctx, node, "%s %s %g; it must be from %g to %g%s", key,
                              node->kind == SSIO_NODE_LIST ? "holds" : "is", value, low, high,
                              unit);
    return SURFSIM_OK;
}

static void add_films(const ssio_wafer_plan *plan, ssio_materials *materials)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (ssio_lays_film(&plan->steps[i]))
            ssio_materials_add(materials, plan->steps[i].mask.material);
}

/* A film that is stripped counts, since snapshots may show it. */
static surfsim_status add_named(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                const ssio_node *item, ssio_materials *out)
{
    ssio_materials known = ssio_materials_present(plan);
    add_films(plan, &known);
    if (item->text && ssio_materials_hold(&known, item->text)) {
        ssio_materials_add(out, item->text);
        return SURFSIM_OK;
    }
    char names[512] = "";
    for (size_t i = 0; i < known.count; i++) {
        const size_t used = strlen(names);
        ssio_format(names + used, sizeof names - used, "%s%s", i ? ", " : "", known.names[i]);
    }
    return ssio_node_fail(ctx, item,
                          "translucent has \"%.80s\"; it must be true for every film, false, or a "
                          "list of the wafer's materials: %s",
                          item->text ? item->text : "", names);
}

static surfsim_status read_translucent(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                       const ssio_node *node, ssio_materials *out)
{
    if (!node || node->kind == SSIO_NODE_EMPTY)
        return SURFSIM_OK;
    if (node->kind == SSIO_NODE_LIST) {
        for (const ssio_node *item = node->first; item; item = item->next)
            SS_TRY(add_named(ctx, plan, item, out));
        return SURFSIM_OK;
    }
    bool all_films = false;
    if (ssio_read_field(ctx, node, &(ssio_field){"translucent", .flag = &all_films}) != SURFSIM_OK)
        return add_named(ctx, plan, node, out);
    if (all_films)
        add_films(plan, out);
    return SURFSIM_OK;
}

static bool takes_snapshots(const ssio_wafer_plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (ssio_node_find(plan->steps[i].node, "snapshots"))
            return true;
    return false;
}

static surfsim_status check_numbers(surfsim_context *ctx, const ssio_node *map,
                                    const ssio_cutaway_keys *keys)
{
    const surfsim_cutaway_params *p = &keys->params;
    for (int i = 0; i < 2; i++)
        SS_TRY(require_between(ctx, map, "size", i ? p->height : p->width,
                               SSIO_LEAST_CUTAWAY_PIXELS, SSIO_MOST_CUTAWAY_PIXELS, " pixels"));
    if (keys->rows != 0)
        SS_TRY(require_between(ctx, map, "rows", keys->rows, SSIO_LEAST_CUTAWAY_ROWS,
                               SSIO_MOST_CUTAWAY_ROWS, " pixels, or 0 for none"));
    SS_TRY(require_between(ctx, map, "elevation", p->elevation_deg, -90, 90, " degrees"));
    SS_TRY(require_between(ctx, map, "quality", p->quality, 1, BEST_QUALITY, ""));
    return require_between(ctx, map, "turntable", keys->turntable_frames, 0, MOST_TURNTABLE_FRAMES,
                           " frames");
}

static surfsim_status read_map(surfsim_context *ctx, const ssio_wafer_plan *plan,
                               const ssio_node *map, ssio_cutaway_keys *keys)
{
    static const ssio_choice cuts[] = {
        {"auto", SURFSIM_CUTAWAY_AUTO}, {"corner", SURFSIM_CUTAWAY_CORNER},
        {"x", SURFSIM_CUTAWAY_X},       {"y", SURFSIM_CUTAWAY_Y},
        {"none", SURFSIM_CUTAWAY_NONE}, {NULL, 0}};
    surfsim_cutaway_params *p = &keys->params;
    int32_t size[2] = {p->width, p->height};
    const ssio_node *translucent = NULL;
    const ssio_field fields[] = {
        {"azimuth", .number = &p->azimuth_deg, .quantity = SSIO_ANGLE_DEG},
        {"elevation", .number = &p->elevation_deg, .quantity = SSIO_ANGLE_DEG},
        {"cut", .integer = &p->cut, .choices = cuts},
        {"at", .number = p->at_um, .count = 2, .quantity = SSIO_LENGTH_UM},
        {"translucent", .node = &translucent},
        {"quality", .integer = &p->quality},
        {"rows", .integer = &keys->rows},
        {"size", .integer = size, .count = 2},
        {"turntable", .integer = &keys->turntable_frames},
        {"time_series", .flag = &keys->wants_series},
    };
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    p->width = size[0];
    p->height = size[1];
    keys->wants_file = ssio_node_find(map, "size") != NULL;
    SS_TRY(check_numbers(ctx, map, keys));
    SS_TRY(ssio_check_in_window(ctx, ssio_node_find(map, "at"), p->at_um, plan->wafer.window_um));
    if (keys->wants_series && !takes_snapshots(plan))
        return ssio_node_fail(ctx, ssio_node_find(map, "time_series"),
                              "time_series has a frame for each snapshot, but no step takes any; "
                              "give an etch \"snapshots\"");
    SS_TRY(read_translucent(ctx, plan, translucent, &keys->translucent));
    p->translucent = keys->translucent.names;
    p->translucent_count = keys->translucent.count;
    return SURFSIM_OK;
}

surfsim_status ssio_cutaway_keys_read(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                      const ssio_node *node, ssio_cutaway_keys *out)
{
    surfsim_picture_params picture;
    surfsim_picture_params_init(&picture, sizeof picture);
    *out = (ssio_cutaway_keys){.rows = picture.cutaway_rows};
    surfsim_cutaway_params_init(&out->params, sizeof out->params);
    if (!node || node->kind == SSIO_NODE_EMPTY)
        return SURFSIM_OK;
    if (node->kind == SSIO_NODE_MAP)
        return read_map(ctx, plan, node, out);
    bool is_wanted = true;
    if (ssio_read_field(ctx, node, &(ssio_field){"cutaway", .flag = &is_wanted}) != SURFSIM_OK)
        return ssio_node_fail(ctx, node,
                              "cutaway must be true, false or a map, such as {size: [1600, 1100]}");
    out->rows = is_wanted ? out->rows : 0;
    return SURFSIM_OK;
}
