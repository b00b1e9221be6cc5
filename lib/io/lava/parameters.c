/* The key `parameters`: a published set, and changes to it. */
#include "io/lava/keys.h"

#include <math.h>
#include <string.h>

#define AT(member) offsetof(surfsim_lava_model, member)

/* The time step comes first: it alone may differ in a model that still counts as a preset. */
static const ssio_lava_parameter parameters[] = {
    {"time_step", AT(time_step_s), SSIO_TIME_S, SSIO_POSITIVE, "s"},
    {"solid_temperature", AT(solid_temperature_k), SSIO_TEMPERATURE_K, SSIO_POSITIVE, "K"},
    {"vent_temperature", AT(vent_temperature_k), SSIO_TEMPERATURE_K, SSIO_POSITIVE, "K"},
    {"solid_relaxation", AT(solid_relaxation), SSIO_PLAIN_NUMBER, SSIO_FRACTION, ""},
    {"vent_relaxation", AT(vent_relaxation), SSIO_PLAIN_NUMBER, SSIO_FRACTION, ""},
    {"solid_critical_height", AT(solid_critical_height_m), SSIO_LENGTH_M, SSIO_POSITIVE, "m"},
    {"vent_critical_height", AT(vent_critical_height_m), SSIO_LENGTH_M, SSIO_POSITIVE, "m"},
    {"cooling", AT(cooling), SSIO_PLAIN_NUMBER, SSIO_NOT_NEGATIVE, ""},
    {"density", AT(density_kg_per_m3), SSIO_PLAIN_NUMBER, SSIO_POSITIVE, ""},
    {"specific_heat", AT(specific_heat_j_per_kg_k), SSIO_PLAIN_NUMBER, SSIO_POSITIVE, ""},
    {"emissivity", AT(emissivity), SSIO_PLAIN_NUMBER, SSIO_FRACTION, ""},
    {"stefan_boltzmann", AT(stefan_boltzmann), SSIO_PLAIN_NUMBER, SSIO_POSITIVE, ""},
};

enum {
    ETNA_2010,
    ETNA_2015,
    PRESET_CELL_M = 10
};
static const ssio_choice presets[] = {
    {"etna_2010", ETNA_2010}, {"etna_2015", ETNA_2015}, {NULL, 0}};

/* 0 where it is not known. */
typedef struct calibration {
    double cell_m, time_step_s;
} calibration;

static double *value_in(surfsim_lava_model *model, const ssio_lava_parameter *parameter)
{
    return (double *)((char *)model + parameter->offset);
}

const ssio_lava_parameter *ssio_lava_find_parameter(const char *key)
{
    for (size_t i = 0; i < SS_COUNT(parameters); i++)
        if (strcmp(parameters[i].key, key) == 0)
            return &parameters[i];
    return NULL;
}

/* The library's defaults are Spataro et al. (2010); the other is that of their OpenCAL version. */
static surfsim_lava_model preset_model(int32_t preset)
{
    surfsim_lava_model model;
    surfsim_lava_model_init(&model, sizeof model);
    if (preset == ETNA_2015) {
        model.time_step_s = 60;
        model.solid_relaxation = 0.075;
        model.vent_relaxation = 0.9;
        model.solid_critical_height_m = 60;
        model.vent_critical_height_m = 0.4;
        model.cooling = 9;
    }
    return model;
}

const char *ssio_lava_preset_of(const surfsim_lava_model *model)
{
    surfsim_lava_model given = *model;
    for (const ssio_choice *preset = presets; preset->name; preset++) {
        surfsim_lava_model known = preset_model(preset->value);
        size_t i = 1;
        while (i < SS_COUNT(parameters) &&
               *value_in(&known, &parameters[i]) == *value_in(&given, &parameters[i]))
            i++;
        if (i == SS_COUNT(parameters))
            return preset->name;
    }
    return NULL;
}

/* An override is the likelier cause, and then a key that is given at all. */
static const ssio_node *culprit(const ssio_node *map, const char *key, const char *other_key)
{
    const ssio_node *node = ssio_node_find(map, key), *other = ssio_node_find(map, other_key);
    if (other && (!node || other->line == 0))
        return other;
    return node ? node : map;
}

static surfsim_status check_model(surfsim_context *ctx, const ssio_node *map,
                                  const surfsim_lava_model *model)
{
    const char *still = model->solid_relaxation == 0 ? "solid_relaxation" : "vent_relaxation";
    if (model->solid_relaxation == 0 || model->vent_relaxation == 0)
        return ssio_node_fail(ctx, culprit(map, still, still), "%s is 0; it must be above 0",
                              still);
    if (model->vent_temperature_k <= model->solid_temperature_k)
        return ssio_node_fail(ctx, culprit(map, "vent_temperature", "solid_temperature"),
                              "vent_temperature is %g K; it must be above solid_temperature, %g K",
                              model->vent_temperature_k, model->solid_temperature_k);
    if (model->vent_critical_height_m > model->solid_critical_height_m)
        return ssio_node_fail(
            ctx, culprit(map, "vent_critical_height", "solid_critical_height"),
            "vent_critical_height is %g m; it must be at most solid_critical_height, %g m",
            model->vent_critical_height_m, model->solid_critical_height_m);
    return SURFSIM_OK;
}

static surfsim_status read_calibration(surfsim_context *ctx, const ssio_node *map, calibration *out)
{
    *out = (calibration){0};
    const ssio_field fields[] = {
        {"resolution", .number = &out->cell_m, .quantity = SSIO_LENGTH_M, .range = SSIO_POSITIVE},
        {"time_step", .number = &out->time_step_s, .quantity = SSIO_TIME_S,
         .range = SSIO_POSITIVE}};
    return ssio_read_fields(ctx, map, fields, SS_COUNT(fields));
}

static surfsim_status read_map(surfsim_context *ctx, const ssio_node *map,
                               surfsim_lava_model *model, calibration *made_for)
{
    int32_t preset = ETNA_2010, offset_steps = 0;
    const ssio_node *calibrated = NULL;
    enum {
        OWN = 3
    };
    ssio_field fields[OWN + SS_COUNT(parameters)] = {
        {"preset", .integer = &preset, .choices = presets},
        {"calibrated_for", .map = &calibrated},
        {"clock_offset_steps", .integer = &offset_steps, .range = SSIO_NOT_NEGATIVE}};
    for (size_t i = 0; i < SS_COUNT(parameters); i++)
        fields[OWN + i] =
            (ssio_field){parameters[i].key, .number = value_in(model, &parameters[i]),
                         .quantity = parameters[i].quantity, .range = parameters[i].range};
    const ssio_node *named = ssio_node_find(map, "preset");
    if (named)
        SS_TRY(ssio_read_field(ctx, named, &fields[0]));
    *model = preset_model(preset);
    made_for->time_step_s = model->time_step_s;
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    model->clock_offset_s = offset_steps * model->time_step_s;
    if (calibrated)
        SS_TRY(read_calibration(ctx, calibrated, made_for));
    return check_model(ctx, map, model);
}

/* A terrain that was projected seldom has round cells. */
static bool differs(double made_for, double used)
{
    return made_for > 0 && fabs(used / made_for - 1) > 0.02;
}

surfsim_status ssio_lava_read_parameters(ssio_job *job, const ssio_node *map,
                                         ssio_lava_setting *setting)
{
    surfsim_lava_model *model = &setting->model;
    *model = preset_model(ETNA_2010);
    calibration made_for = {PRESET_CELL_M, model->time_step_s};
    if (map)
        SS_TRY(read_map(job->ctx, map, model, &made_for));
    const double cell_m = setting->terrain.grid.cell_m, ratio = cell_m / made_for.cell_m;
    if (differs(made_for.cell_m, cell_m))
        ssio_lava_warn(job, map,
                       "the parameters were calibrated for cells of %g m, and the terrain's are "
                       "%g m. Resample the terrain or fit them again; as a first guess, the "
                       "calibrated cooling should be multiplied by %.3g. If they do suit this "
                       "terrain, say so with \"calibrated_for\"",
                       made_for.cell_m, cell_m, ratio * ratio);
    if (differs(made_for.time_step_s, model->time_step_s))
        ssio_lava_warn(job, ssio_node_find(map, "time_step"),
                       "the parameters were calibrated for a time step of %g s, and it is %g s. "
                       "The flow depends on it, so fit them again",
                       made_for.time_step_s, model->time_step_s);
    return SURFSIM_OK;
}
