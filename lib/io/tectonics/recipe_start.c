/* The state that a recipe starts from: its box, its geotherm and its weak zones. */
#include "io/tectonics/keys.h"

#include <math.h>
#include <string.h>

static const char *const axis_keys[3] = {"x", "y", "depth"};

/* {x: [from, to], y: ..., depth: ...}; what is absent stays as it is. */
static surfsim_status read_ranges(surfsim_context *ctx, const ssio_node *map, double ranges_m[3][2])
{
    ssio_field fields[3];
    for (int axis = 0; axis < 3; axis++)
        fields[axis] = (ssio_field){axis_keys[axis], .number = ranges_m[axis], .count = 2,
                                    .quantity = SSIO_LENGTH_M};
    SS_TRY(ssio_read_fields(ctx, map, fields, 3));
    for (int axis = 0; axis < 3; axis++)
        if (ranges_m[axis][0] >= ranges_m[axis][1])
            return ssio_node_fail(ctx, ssio_key_place(map, axis_keys[axis]),
                                  "%s must give the lower value first", axis_keys[axis]);
    return SURFSIM_OK;
}

surfsim_status ssio_read_box(surfsim_context *ctx, const ssio_node *map, surfsim_tectonics_box *box)
{
    const ssio_node *fine = NULL;
    const ssio_field fields[] = {
        {"size", .number = box->length_m, .count = 3, .quantity = SSIO_LENGTH_M,
         .range = SSIO_POSITIVE, .required = true},
        {"resolution", .number = &box->resolution_m, .quantity = SSIO_LENGTH_M,
         .range = SSIO_POSITIVE, .required = true},
        {"fine", .map = &fine},
        {"coarsening", .number = &box->coarsening}};
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    if (box->coarsening < 1)
        return ssio_node_fail(ctx, ssio_key_place(map, "coarsening"),
                              "coarsening is %g; it must be 1 or more", box->coarsening);
    if (!fine)
        return SURFSIM_OK;
    double fine_m[3][2] = {{0, box->length_m[0]}, {0, box->length_m[1]}, {0, box->length_m[2]}};
    SS_TRY(read_ranges(ctx, fine, fine_m));
    for (int axis = 0; axis < 3; axis++) {
        if (fine_m[axis][0] < 0 || fine_m[axis][1] > box->length_m[axis])
            return ssio_node_fail(ctx, ssio_key_place(fine, axis_keys[axis]),
                                  "%s must lie in the box, from 0 to %g m", axis_keys[axis],
                                  box->length_m[axis]);
        for (int end = 0; end < 2; end++)
            box->fine[axis][end] = fine_m[axis][end] / box->length_m[axis];
    }
    return SURFSIM_OK;
}

static void find_middle(const ssio_tectonics_plan *plan, double middle_m[3])
{
    double low_m[3], high_m[3];
    ssio_plan_bounds(plan, low_m, high_m);
    for (int axis = 0; axis < 3; axis++)
        middle_m[axis] = (low_m[axis] + high_m[axis]) / 2;
}

static surfsim_status read_dome(surfsim_context *ctx, const ssio_node *map,
                                ssio_tectonics_plan *plan)
{
    surfsim_geotherm *geotherm = &plan->geotherm;
    double middle_m[3];
    find_middle(plan, middle_m);
    memcpy(geotherm->dome_centre_m, middle_m, sizeof geotherm->dome_centre_m);
    const ssio_field fields[] = {
        {"flux", .number = &geotherm->dome_flux_w_per_m2, .required = true},
        {"width", .number = &geotherm->dome_width_m, .quantity = SSIO_LENGTH_M,
         .range = SSIO_POSITIVE, .required = true},
        {"centre", .number = geotherm->dome_centre_m, .count = 2, .quantity = SSIO_LENGTH_M}};
    return ssio_read_fields(ctx, map, fields, SS_COUNT(fields));
}

surfsim_status ssio_read_geotherm(surfsim_context *ctx, const ssio_node *map,
                                  ssio_tectonics_plan *plan)
{
    static const char *const kinds[] = {"age", "surface_flux", NULL};
    surfsim_geotherm *geotherm = &plan->geotherm;
    const ssio_node *layers = NULL, *dome = NULL, *kind;
    const char *asthenosphere = NULL;
    const ssio_field fields[] = {
        {"age", .number = &geotherm->age_s, .quantity = SSIO_GEOLOGICAL_TIME_S,
         .range = SSIO_POSITIVE},
        {"surface_flux", .number = &geotherm->surface_flux_w_per_m2, .range = SSIO_POSITIVE},
        {"surface_temperature", .number = &plan->model.surface_temperature_k,
         .quantity = SSIO_TEMPERATURE_K, .range = SSIO_POSITIVE},
        {"mantle_temperature", .number = &geotherm->mantle_temperature_k,
         .quantity = SSIO_TEMPERATURE_K, .range = SSIO_POSITIVE},
        {"layers", .list = &layers},
        {"dome", .map = &dome},
        {"asthenosphere", .text = &asthenosphere}};
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    SS_TRY(ssio_read_one_of(ctx, map, kinds, &kind));
    if (strcmp(kind->key, "age") == 0) {
        if (layers || dome || asthenosphere)
            return ssio_node_fail(ctx, kind,
                                  "layers, dome and asthenosphere need surface_flux, not age");
        return SURFSIM_OK;
    }
    geotherm->kind = SURFSIM_GEOTHERM_CONTINENT;
    if (layers) {
        SS_TRY(ssio_read_layers(ctx, plan, layers, plan->heat_layers, &geotherm->layer_count));
    } else {
        memcpy(plan->heat_layers, plan->layers, sizeof plan->layers);
        geotherm->layer_count = plan->layer_count;
    }
    if (geotherm->layer_count > 0)
        geotherm->asthenosphere_rock = (int32_t)plan->heat_layers[geotherm->layer_count - 1].rock;
    if (asthenosphere)
        SS_TRY(ssio_find_rock(ctx, plan, ssio_key_place(map, "asthenosphere"), asthenosphere,
                              &geotherm->asthenosphere_rock));
    return dome ? read_dome(ctx, dome, plan) : SURFSIM_OK;
}

static surfsim_status read_shape(surfsim_context *ctx, const ssio_node *map,
                                 surfsim_weak_zone *zone)
{
    const ssio_node *within = NULL;
    double strike_deg = 0, dip_deg = 90, thickness_m = 0;
    const ssio_field deviation = {"deviation", .number = &zone->deviation_m,
                                  .quantity = SSIO_LENGTH_M, .range = SSIO_POSITIVE,
                                  .required = zone->shape == SURFSIM_WEAK_GAUSSIAN ||
                                              ssio_node_find(map, "bend")};
    ssio_field fields[8] = {
        {"centre", .number = zone->centre_m, .count = 3, .quantity = SSIO_LENGTH_M},
        {"plastic_strain", .number = &zone->plastic_strain, .range = SSIO_NOT_NEGATIVE},
        {"within", .map = &within},
        deviation,
        {"thickness", .number = &thickness_m, .quantity = SSIO_LENGTH_M, .range = SSIO_POSITIVE,
         .required = true},
        {"strike", .number = &strike_deg, .quantity = SSIO_ANGLE_DEG},
        {"dip", .number = &dip_deg, .quantity = SSIO_ANGLE_DEG},
        {"bend", .number = &zone->bend_m, .quantity = SSIO_LENGTH_M}};
    if (zone->shape == SURFSIM_WEAK_ELLIPSOID)
        fields[3] = (ssio_field){"semi_axes",
                                 .number = zone->semi_axes_m,
                                 .count = 3,
                                 .quantity = SSIO_LENGTH_M,
                                 .range = SSIO_POSITIVE,
                                 .required = true};
    SS_TRY(ssio_read_fields(ctx, map, fields, zone->shape == SURFSIM_WEAK_SLAB ? 8 : 4));
    zone->half_width_m = thickness_m / 2;
    ssio_plane_normal(strike_deg, dip_deg, zone->normal);
    if (!within)
        return SURFSIM_OK;
    double ranges_m[3][2] = {{-INFINITY, INFINITY}, {-INFINITY, INFINITY}, {-INFINITY, INFINITY}};
    SS_TRY(read_ranges(ctx, within, ranges_m));
    for (int axis = 0; axis < 3; axis++) {
        zone->low_m[axis] = axis == 2 ? -ranges_m[axis][1] : ranges_m[axis][0];
        zone->high_m[axis] = axis == 2 ? -ranges_m[axis][0] : ranges_m[axis][1];
    }
    return SURFSIM_OK;
}

static surfsim_status read_weak_zone(surfsim_context *ctx, const ssio_node *item,
                                     const ssio_tectonics_plan *plan, surfsim_weak_zone *zone)
{
    static const char *const shapes[] = {[SURFSIM_WEAK_SLAB] = "slab",
                                         [SURFSIM_WEAK_ELLIPSOID] = "ellipsoid",
                                         [SURFSIM_WEAK_GAUSSIAN] = "gaussian",
                                         NULL};
    const ssio_node *map = item;
    const ssio_field fields[] = {
        {shapes[0], .node = &map}, {shapes[1], .node = &map}, {shapes[2], .node = &map}};
    SS_TRY(ssio_read_fields(ctx, item, fields, SS_COUNT(fields)));
    SS_TRY(ssio_read_one_of(ctx, item, shapes, &map));
    surfsim_weak_zone_init(zone, sizeof *zone);
    for (int32_t shape = 0; shapes[shape]; shape++)
        if (strcmp(map->key, shapes[shape]) == 0)
            zone->shape = shape;
    find_middle(plan, zone->centre_m);
    SS_TRY(read_shape(ctx, map, zone));
    double low_m[3], high_m[3];
    ssio_plan_bounds(plan, low_m, high_m);
    if (zone->centre_m[2] > high_m[2])
        return ssio_node_fail(ctx, ssio_key_place(map, "centre"),
                              "the centre is above the ground; its z, %g m, is negative at depth",
                              zone->centre_m[2]);
    return SURFSIM_OK;
}

surfsim_status ssio_read_weak_zones(surfsim_context *ctx, const ssio_node *list,
                                    ssio_tectonics_plan *plan)
{
    if (list->count > SSIO_MAX_WEAK_ZONES)
        return ssio_node_fail(ctx, list, "there are %zu weak zones; the most is %d", list->count,
                              SSIO_MAX_WEAK_ZONES);
    for (const ssio_node *item = list->first; item; item = item->next)
        SS_TRY(read_weak_zone(ctx, item, plan, &plan->weak_zones[plan->weak_zone_count++]));
    return SURFSIM_OK;
}
