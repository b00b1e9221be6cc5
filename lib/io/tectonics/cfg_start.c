/* The section [ic] of a .cfg file: layers, the geotherm and weak zones. */
#include "io/tectonics/cfg.h"

#include <math.h>
#include <string.h>

enum {
    NO_ZONE,
    SLAB,
    ELLIPSOID,
    GAUSSIAN,
    BENT_SLAB,
    SEGMENTS
};

/* What places a slab. Each is a key after "weakzone_", and a list after "weakzone_segments_". */
enum {
    X_CENTRE,
    Y_CENTRE,
    Z_CENTRE,
    AZIMUTH,
    INCLINATION,
    HALF_WIDTH,
    Y_MIN,
    Y_MAX,
    DEPTH_MIN,
    DEPTH_MAX,
    X_MIN, /* these two are for segments alone */
    X_MAX,
    SLAB_KEY_COUNT
};

#define SLAB_KEY(name, value)                                                                      \
    {                                                                                              \
        "weakzone_" name, "weakzone_segments_" name, value                                         \
    }
static const struct {
    const char *single, *list;
    double otherwise;
} slab_keys[SLAB_KEY_COUNT] = {
    SLAB_KEY("xcenter", 0.5), SLAB_KEY("ycenter", 0.5),    SLAB_KEY("zcenter", 0.5),
    SLAB_KEY("azimuth", 0),   SLAB_KEY("inclination", 90), SLAB_KEY("halfwidth", 1.5),
    SLAB_KEY("y_min", 0),     SLAB_KEY("y_max", 1),        SLAB_KEY("depth_min", 0),
    SLAB_KEY("depth_max", 1), SLAB_KEY("x_min", 0),        SLAB_KEY("x_max", 1)};

typedef struct start_keys {
    int32_t zone_option, segment_count, layer_option, layer_count, heat_option, heat_layer_count;
    surfsim_weak_zone zone;
    double slab[SLAB_KEY_COUNT], age_yr, dome_amplitude, dome_centre[2];
    const ssio_node *segments[SLAB_KEY_COUNT];
    const ssio_node *layer_materials, *layer_depths, *heat_materials, *heat_bounds;
} start_keys;

static void place_zone(const surfsim_tectonics_box *box, const double *slab,
                       surfsim_weak_zone *zone)
{
    zone->centre_m[0] = slab[X_CENTRE] * box->length_m[0];
    zone->centre_m[1] = slab[Y_CENTRE] * box->length_m[1];
    zone->centre_m[2] = -slab[Z_CENTRE] * box->length_m[2];
    if (zone->shape != SURFSIM_WEAK_SLAB)
        return;
    zone->half_width_m = slab[HALF_WIDTH] * box->resolution_m;
    zone->low_m[1] = slab[Y_MIN] * box->length_m[1];
    zone->high_m[1] = slab[Y_MAX] * box->length_m[1];
    zone->low_m[2] = -slab[DEPTH_MAX] * box->length_m[2];
    zone->high_m[2] = -slab[DEPTH_MIN] * box->length_m[2];
}

static surfsim_status check_count(const ssio_cfg *cfg, const char *key, int32_t count, int most)
{
    if (count <= most)
        return SURFSIM_OK;
    return ssio_node_fail(cfg->job->ctx, ssio_cfg_place(cfg, "ic", key),
                          "ic.%s is %d; the most is %d", key, count, most);
}

static surfsim_status make_segments(const ssio_cfg *cfg, const start_keys *keys)
{
    ssio_tectonics_plan *plan = cfg->plan;
    SS_TRY(check_count(cfg, "weakzone_num_segments", keys->segment_count, SSIO_MAX_WEAK_ZONES));
    const size_t count = (size_t)keys->segment_count;
    double lists[SLAB_KEY_COUNT][SSIO_MAX_WEAK_ZONES];
    for (size_t k = 0; k < SLAB_KEY_COUNT; k++) {
        const ssio_cfg_list list = {count, "ic.weakzone_num_segments",
                                    k == HALF_WIDTH ? SSIO_POSITIVE : SSIO_ANY_SIGN, true};
        SS_TRY(ssio_cfg_read_list(cfg->job->ctx, keys->segments[k], list, lists[k]));
    }
    for (size_t i = 0; i < count; i++) {
        double slab[SLAB_KEY_COUNT];
        for (size_t k = 0; k < SLAB_KEY_COUNT; k++)
            slab[k] = keys->segments[k] ? lists[k][i] : slab_keys[k].otherwise;
        surfsim_weak_zone *zone = &plan->weak_zones[plan->weak_zone_count++];
        *zone = keys->zone;
        zone->bend_m = 0;
        place_zone(&plan->box, slab, zone);
        ssio_plane_normal(slab[AZIMUTH], slab[INCLINATION], zone->normal);
        zone->low_m[0] = slab[X_MIN] * plan->box.length_m[0];
        zone->high_m[0] = slab[X_MAX] * plan->box.length_m[0];
    }
    return SURFSIM_OK;
}

static surfsim_status make_zones(const ssio_cfg *cfg, const start_keys *keys)
{
    ssio_tectonics_plan *plan = cfg->plan;
    const int32_t option = keys->zone_option;
    if (option == NO_ZONE)
        return SURFSIM_OK;
    if (option == SEGMENTS)
        return make_segments(cfg, keys);
    surfsim_weak_zone *zone = &plan->weak_zones[plan->weak_zone_count++];
    *zone = keys->zone;
    zone->shape = option == ELLIPSOID  ? SURFSIM_WEAK_ELLIPSOID
                  : option == GAUSSIAN ? SURFSIM_WEAK_GAUSSIAN
                                       : SURFSIM_WEAK_SLAB;
    zone->bend_m = option == BENT_SLAB ? zone->bend_m : 0;
    place_zone(&plan->box, keys->slab, zone);
    if (zone->shape != SURFSIM_WEAK_SLAB)
        return SURFSIM_OK;
    /* These two options measure the half-width along x, so the slab must not be level. */
    if (fmod(keys->slab[INCLINATION], 180) == 0)
        return ssio_node_fail(cfg->job->ctx, ssio_cfg_place(cfg, "ic", "weakzone_inclination"),
                              "ic.weakzone_inclination makes the slab level, which needs "
                              "ic.weakzone_option 5");
    zone->normal[0] = 1;
    zone->normal[1] = -tan(keys->slab[AZIMUTH] * SS_RADIANS_PER_DEGREE);
    zone->normal[2] = 1 / tan(keys->slab[INCLINATION] * SS_RADIANS_PER_DEGREE);
    zone->half_width_m /= hypot(1, hypot(zone->normal[1], zone->normal[2]));
    return SURFSIM_OK;
}

/* An absent list is the default, which suits only the default count. */
static surfsim_status read_ic_list(const ssio_cfg *cfg, const char *key, const ssio_node *node,
                                   ssio_cfg_list list, size_t default_count, double *values)
{
    if (!node && list.count > default_count)
        return ssio_node_fail(cfg->job->ctx, ssio_cfg_place(cfg, "ic", list.counted_by),
                              "%s needs ic.%s, a list of %zu", list.counted_by, key, list.count);
    return ssio_cfg_read_list(cfg->job->ctx, node, list, values);
}

/* `keys` name the lists that gave the materials and the bases. */
static surfsim_status fill_layers(const ssio_cfg *cfg, const char *const keys[2], size_t count,
                                  const double *materials, const double *bases_m,
                                  surfsim_rock_layer *layers)
{
    for (size_t i = 0; i < count; i++) {
        SS_TRY(ssio_cfg_check_material(cfg, ssio_cfg_place(cfg, "ic", keys[0]), keys[0],
                                       materials[i]));
        if (i + 1 < count && !(bases_m[i] > (i > 0 ? bases_m[i - 1] : 0)))
            return ssio_node_fail(cfg->job->ctx, ssio_cfg_place(cfg, "ic", keys[1]),
                                  "the depths of ic.%s must rise from above 0", keys[1]);
        layers[i] = (surfsim_rock_layer){bases_m[i], (uint32_t)materials[i], 0};
    }
    return SURFSIM_OK;
}

static surfsim_status make_layers(const ssio_cfg *cfg, const start_keys *keys)
{
    static const char *const names[] = {"layer_mattypes", "mattype_layer_depths"};
    ssio_tectonics_plan *plan = cfg->plan;
    SS_TRY(check_count(cfg, "num_mattype_layers", keys->layer_count, SSIO_MAX_LAYERS));
    const size_t count = plan->layer_count = (size_t)keys->layer_count;
    double materials[SSIO_MAX_LAYERS] = {0, 1}, bases[SSIO_MAX_LAYERS] = {0.5};
    ssio_cfg_list list = {.count = count, .counted_by = "num_mattype_layers"};
    SS_TRY(read_ic_list(cfg, names[0], keys->layer_materials, list, 2, materials));
    list.count--;
    SS_TRY(read_ic_list(cfg, names[1], keys->layer_depths, list, 1, bases));
    bases[count - 1] = 1;
    for (size_t i = 0; i < count; i++)
        bases[i] *= plan->box.length_m[2];
    return fill_layers(cfg, names, count, materials, bases, plan->layers);
}

static surfsim_status make_continent(const ssio_cfg *cfg, const start_keys *keys)
{
    static const char *const names[] = {"radiogenic_heat_mat_in_layer", "radiogenic_heat_boundry"};
    surfsim_geotherm *geotherm = &cfg->plan->geotherm;
    const double *length_m = cfg->plan->box.length_m;
    geotherm->kind = SURFSIM_GEOTHERM_CONTINENT;
    geotherm->dome_flux_w_per_m2 = 1e-6 * keys->dome_amplitude;
    for (int axis = 0; axis < 2; axis++)
        geotherm->dome_centre_m[axis] = keys->dome_centre[axis] * length_m[axis];
    if (keys->dome_amplitude != 0 && geotherm->dome_width_m == 0)
        return ssio_node_fail(cfg->job->ctx,
                              ssio_cfg_place(cfg, "ic", "radiogenic_heat_dome_amplitude"),
                              "the dome needs ic.radiogenic_heat_dome_width, above 0");
    SS_TRY(check_count(cfg, "num_radiogenic_heat_layer", keys->heat_layer_count, SSIO_MAX_LAYERS));
    const size_t count = geotherm->layer_count = (size_t)keys->heat_layer_count;
    double materials[SSIO_MAX_LAYERS] = {0}, bounds_m[SSIO_MAX_LAYERS + 1] = {-1, -1};
    ssio_cfg_list list = {.count = count, .counted_by = "num_radiogenic_heat_layer"};
    SS_TRY(read_ic_list(cfg, names[0], keys->heat_materials, list, 1, materials));
    list.count++;
    SS_TRY(read_ic_list(cfg, names[1], keys->heat_bounds, list, 2, bounds_m));
    bounds_m[count] = bounds_m[count] == -1 ? length_m[2] : bounds_m[count];
    if ((bounds_m[0] != -1 && bounds_m[0] != 0) || bounds_m[count] < length_m[2])
        return ssio_node_fail(cfg->job->ctx, ssio_cfg_place(cfg, "ic", names[1]),
                              "ic.%s must start and end with -1: the top and the bottom", names[1]);
    return fill_layers(cfg, names, count, materials, bounds_m + 1, cfg->plan->heat_layers);
}

static surfsim_status read_keys(const ssio_cfg *cfg, start_keys *keys)
{
    static const ssio_choice zones[] = {{"0", 0}, {"1", 1}, {"2", 2}, {"3", 3},
                                        {"4", 4}, {"5", 5}, {NULL, 0}};
    static const ssio_choice layerings[] = {{"0", 0}, {"1", 1}, {NULL, 0}};
    static const ssio_choice geotherms[] = {{"0", 0}, {"3", 3}, {NULL, 0}};
    surfsim_geotherm *geotherm = &cfg->plan->geotherm;
    surfsim_weak_zone *zone = &keys->zone;
    const ssio_field plain[] = {
        {"weakzone_option", .integer = &keys->zone_option, .choices = zones},
        {"weakzone_plstrain", .number = &zone->plastic_strain, .range = SSIO_NOT_NEGATIVE},
        {"weakzone_xsemi_axis", .number = &zone->semi_axes_m[0], .range = SSIO_POSITIVE},
        {"weakzone_ysemi_axis", .number = &zone->semi_axes_m[1], .range = SSIO_POSITIVE},
        {"weakzone_zsemi_axis", .number = &zone->semi_axes_m[2], .range = SSIO_POSITIVE},
        {"weakzone_standard_deviation", .number = &zone->deviation_m, .range = SSIO_POSITIVE},
        {"weakzone_gaussian_amplitude", .number = &zone->bend_m},
        {"weakzone_num_segments", .integer = &keys->segment_count, .range = SSIO_POSITIVE},
        {"mattype_option", .integer = &keys->layer_option, .choices = layerings},
        {"num_mattype_layers", .integer = &keys->layer_count, .range = SSIO_POSITIVE},
        {"layer_mattypes", .node = &keys->layer_materials},
        {"mattype_layer_depths", .node = &keys->layer_depths},
        {"temperature_option", .integer = &keys->heat_option, .choices = geotherms},
        {"oceanic_plate_age_in_yr", .number = &keys->age_yr, .range = SSIO_POSITIVE},
        {"surface_heat_flux", .number = &geotherm->surface_flux_w_per_m2,
         .range = SSIO_NOT_NEGATIVE},
        {"num_radiogenic_heat_layer", .integer = &keys->heat_layer_count, .range = SSIO_POSITIVE},
        {"radiogenic_heat_boundry", .node = &keys->heat_bounds},
        {"radiogenic_heat_mat_in_layer", .node = &keys->heat_materials},
        {"radiogenic_heat_dome_amplitude", .number = &keys->dome_amplitude},
        {"radiogenic_heat_dome_width", .number = &geotherm->dome_width_m,
         .range = SSIO_NOT_NEGATIVE},
        {"radiogenic_heat_dome_center_x", .number = &keys->dome_centre[0]},
        {"radiogenic_heat_dome_center_y", .number = &keys->dome_centre[1]}};
    ssio_field fields[SS_COUNT(plain) + 2 * (size_t)SLAB_KEY_COUNT];
    memcpy(fields, plain, sizeof plain);
    size_t count = SS_COUNT(plain);
    for (size_t k = 0; k < SLAB_KEY_COUNT; k++) {
        keys->slab[k] = slab_keys[k].otherwise;
        fields[count++] = (ssio_field){slab_keys[k].list, .node = &keys->segments[k]};
        if (k < X_MIN)
            fields[count++] =
                (ssio_field){slab_keys[k].single, .number = &keys->slab[k],
                             .range = k == HALF_WIDTH ? SSIO_POSITIVE : SSIO_ANY_SIGN};
    }
    return ssio_cfg_read_section(cfg, "ic", fields, count);
}

surfsim_status ssio_cfg_read_start(const ssio_cfg *cfg)
{
    start_keys keys = {.zone_option = SLAB,
                       .segment_count = 1,
                       .layer_count = 2,
                       .heat_layer_count = 1,
                       .age_yr = 60e6,
                       .dome_centre = {0.5, 0.5}};
    surfsim_weak_zone_init(&keys.zone, sizeof keys.zone);
    SS_TRY(read_keys(cfg, &keys));
    cfg->plan->geotherm.age_s = keys.age_yr * SURFSIM_YEAR_S;
    if (keys.layer_option == 1)
        SS_TRY(make_layers(cfg, &keys));
    if (keys.heat_option == 3)
        SS_TRY(make_continent(cfg, &keys));
    return make_zones(cfg, &keys);
}
