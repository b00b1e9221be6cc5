/* The ground and the rules, which every lava model reads alike. */
#include "io/lava/keys.h"

#include <stdlib.h>
#include <string.h>

const ssio_choice ssio_lava_precisions[] = {{"best", SURFSIM_PRECISION_BEST},
                                            {"single", SURFSIM_PRECISION_SINGLE},
                                            {"double", SURFSIM_PRECISION_DOUBLE},
                                            {NULL, 0}};

surfsim_status ssio_lava_read_setting(ssio_job *job, const ssio_node *root, const ssio_field *own,
                                      size_t own_count, ssio_lava_setting *out)
{
    static const ssio_choice rules[] = {{"standard", SURFSIM_LAVA_RULE_STANDARD},
                                        {"isotropic", SURFSIM_LAVA_RULE_ISOTROPIC},
                                        {NULL, 0}};
    const ssio_node *model, *terrain = NULL, *parameters = NULL, *barriers = NULL;
    const ssio_field shared[] = {
        {"model", .node = &model},
        {"terrain", .node = &terrain, .required = true},
        {"parameters", .map = &parameters},
        {"precision", .integer = &out->precision, .choices = ssio_lava_precisions},
        {"rule", .integer = &out->rule, .choices = rules},
        {"whole_space", .flag = &out->whole_space},
        {"barriers", .list = &barriers}};
    ssio_field *fields;
    SS_TRY(SSIO_ALLOC(job->ctx, fields, SS_COUNT(shared) + own_count));
    memcpy(fields, shared, sizeof shared);
    for (size_t i = 0; i < own_count; i++)
        fields[SS_COUNT(shared) + i] = own[i];
    const surfsim_status status =
        ssio_read_fields(job->ctx, root, fields, SS_COUNT(shared) + own_count);
    free(fields);
    SS_TRY(status);
    SS_TRY(ssio_lava_read_raster(job, terrain, SSIO_RASTER_TERRAIN, NULL, &out->terrain));
    SS_TRY(ssio_lava_read_parameters(job, parameters, out));
    return ssio_lava_read_barriers(job, barriers, out);
}

void ssio_lava_setting_release(ssio_lava_setting *setting)
{
    ssio_raster_release(&setting->terrain);
    for (size_t i = 0; i < setting->barrier_count; i++)
        free((void *)setting->barriers[i].shape.xy_m);
    free(setting->barriers);
    setting->barriers = NULL;
    setting->barrier_count = 0;
}

surfsim_status ssio_lava_create(surfsim_context *ctx, const ssio_lava_setting *setting,
                                const ssio_lava_initial *initial, surfsim_lava **out)
{
    surfsim_lava_params params;
    surfsim_lava_params_init(&params, sizeof params);
    params.terrain = setting->terrain.grid;
    params.model = &setting->model;
    params.precision = setting->precision;
    params.rule = setting->rule;
    params.whole_space = setting->whole_space;
    if (initial) {
        params.liquid_m = initial->liquid_m;
        params.temperature_k = initial->temperature_k;
        params.solid_m = initial->solid_m;
    }
    *out = NULL;
    SS_TRY(surfsim_lava_create(ctx, &params, out));
    for (size_t i = 0; i < setting->barrier_count; i++) {
        const ssio_lava_barrier *barrier = &setting->barriers[i];
        if (barrier->start_s == 0)
            SS_TRY(ssio_lava_blame(ctx, barrier->node,
                                   surfsim_lava_add_barrier(*out, &barrier->shape)));
    }
    return SURFSIM_OK;
}
