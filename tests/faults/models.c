#include "faults/models.h"

surfsim_wafer_params small_wafer_params(void)
{
    surfsim_wafer_params params;
    surfsim_wafer_params_init(&params, sizeof params);
    params.window_um[2] = 6;
    params.window_um[3] = 4;
    params.thickness_um = 3;
    params.resolution_um = 0.5;
    return params;
}

surfsim_mask_params small_mask(const char *material)
{
    static const double xy_um[] = {1, 1, 4.5, 1, 4.5, 3, 1, 3};
    static const size_t vertex_count = 4;
    surfsim_mask_params params;
    surfsim_mask_params_init(&params, sizeof params);
    params.shapes = (surfsim_polygons){xy_um, &vertex_count, 1};
    params.material = material;
    params.thickness_um = 0.6;
    return params;
}

surfsim_wafer *masked_wafer(const char *material)
{
    const surfsim_wafer_params params = small_wafer_params();
    const surfsim_mask_params mask = small_mask(material);
    surfsim_wafer *wafer;
    GIVEN_NEW(surfsim_wafer_create(ctx, &params, &wafer), wafer, surfsim_wafer_destroy);
    GIVEN(surfsim_wafer_mask(wafer, &mask));
    return wafer;
}

enum {
    MAX_RATES = 4096,
    MAX_SAVED_BYTES = 1 << 20
};

surfsim_etchant *quick_etchant(void)
{
    static surfsim_etchant_params params;
    static surfsim_plane_rate planes[MAX_RATES];
    static surfsim_site_rate sites[MAX_RATES];
    surfsim_etchant *etchant;
    if (!params.size) {
        surfsim_etchant_info info = {.size = sizeof info};
        GIVEN_NEW(surfsim_etchant_create(ctx, NULL, &etchant), etchant, surfsim_etchant_destroy);
        surfsim_etchant_describe(etchant, &info);
        surfsim_etchant_params_init(&params, sizeof params);
        assert_true(info.plane_count <= MAX_RATES && info.site_count <= MAX_RATES);
        params.planes = memcpy(planes, info.planes, info.plane_count * sizeof *planes);
        params.plane_count = info.plane_count;
        params.sites = memcpy(sites, info.sites, info.site_count * sizeof *sites);
        params.site_count = info.site_count;
    }
    GIVEN_NEW(surfsim_etchant_create(ctx, &params, &etchant), etchant, surfsim_etchant_destroy);
    return etchant;
}

surfsim_wet_etch_params wet_etch_to(double depth_um)
{
    surfsim_wet_etch_params params;
    surfsim_wet_etch_params_init(&params, sizeof params);
    params.etchant = quick_etchant();
    params.until = SURFSIM_UNTIL_DEPTH;
    params.depth_um = depth_um;
    return params;
}

surfsim_bosch_params bosch_cycles(uint32_t cycles)
{
    surfsim_bosch_params params;
    surfsim_bosch_params_init(&params, sizeof params);
    params.cycles = cycles;
    params.rays = 16;
    return params;
}

static bool append(void *user, const void *data, size_t bytes)
{
    saved_state *state = user;
    assert_true(state->size + bytes <= MAX_SAVED_BYTES);
    if (bytes > 0)
        memcpy(state->bytes + state->size, data, bytes);
    state->size += bytes;
    return true;
}

surfsim_wafer *etched_wafer(void)
{
    static unsigned char room[MAX_SAVED_BYTES];
    static saved_state saved = {.bytes = room};
    surfsim_wafer *wafer;
    if (saved.size == 0) {
        const surfsim_wet_etch_params etch = wet_etch_to(1);
        wafer = masked_wafer("nitride");
        GIVEN(surfsim_wafer_wet_etch(wafer, &etch));
        GIVEN(surfsim_wafer_save(wafer, append, &saved));
    }
    saved.read = 0;
    GIVEN_NEW(surfsim_wafer_load(ctx, test_take, &saved, &wafer), wafer, surfsim_wafer_destroy);
    return wafer;
}

const surfsim_vent slope_vent = {(const double[]){55, 105, 75, 135}, 2, (const double[]){0, 3600},
                                 (const double[]){8, 4}, 2};

surfsim_lava_params slope_params(void)
{
    static double height_m[SLOPE_ROWS][SLOPE_COLUMNS];
    for (int row = 0; row < SLOPE_ROWS; row++)
        for (int column = 0; column < SLOPE_COLUMNS; column++)
            height_m[row][column] = 0.1 * (row - 12) * (row - 12) - 2.0 * column;
    surfsim_lava_params params;
    surfsim_lava_params_init(&params, sizeof params);
    params.terrain = (surfsim_terrain){*height_m, SLOPE_COLUMNS, SLOPE_ROWS, {0, 0}, 10};
    return params;
}

surfsim_lava *flowing_lava(void)
{
    const surfsim_lava_params params = slope_params();
    surfsim_lava *lava;
    GIVEN_NEW(surfsim_lava_create(ctx, &params, &lava), lava, surfsim_lava_destroy);
    GIVEN(surfsim_lava_add_vent(lava, &slope_vent));
    GIVEN(surfsim_lava_advance(lava, 1200));
    return lava;
}

void plate_init(plate *out)
{
    surfsim_tectonics_box_init(&out->box, sizeof out->box);
    memcpy(out->box.length_m, (double[]){3e3, 2e3, 2e3}, sizeof out->box.length_m);
    out->box.resolution_m = 1e3;
    surfsim_tectonics_model_init(&out->model, sizeof out->model);
    out->model.inertial_scaling = 200;
    out->model.min_viscosity_pa_s = 1e22;
    out->model.check_interval = 4;
    out->model.keeps_means = 1;
    surfsim_remeshing_init(&out->remeshing, sizeof out->remeshing);
    for (uint32_t rock = 0; rock < 2; rock++) {
        surfsim_rock_init(&out->rocks[rock], sizeof *out->rocks);
        out->rocks[rock].density_kg_per_m3 = rock ? 3300 : 2800;
        out->layers[rock] = (surfsim_rock_layer){.base_depth_m = 1e3, .rock = rock};
    }
    surfsim_weak_zone_init(&out->zone, sizeof out->zone);
    out->zone.centre_m[0] = 1500;
    out->zone.half_width_m = 500;
    surfsim_tectonics_params *params = &out->params;
    surfsim_tectonics_params_init(params, sizeof *params);
    params->box = &out->box;
    params->model = &out->model;
    params->remeshing = &out->remeshing;
    params->rocks = out->rocks;
    params->layers = out->layers;
    params->rock_count = params->layer_count = 2;
    params->weak_zones = &out->zone;
    params->weak_zone_count = 1;
}

surfsim_tectonics *make_plate(const plate *given)
{
    surfsim_tectonics *run;
    GIVEN_NEW(surfsim_tectonics_create(ctx, &given->params, &run), run, surfsim_tectonics_destroy);
    return run;
}

surfsim_status advance_plate(surfsim_tectonics *run, uint64_t steps)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_steps = steps;
    return surfsim_tectonics_advance_to(run, &goal);
}

enum {
    MAX_RINGS = 16
};

surfsim_mesh *ball(uint32_t rings, double radius)
{
    static double xyz[2 * MAX_RINGS * MAX_RINGS + 2][3];
    static uint32_t corners[4 * MAX_RINGS * MAX_RINGS][3];
    assert_in_range(rings, 2, MAX_RINGS);
    const uint32_t around = 2 * rings, top = rings * around, bottom = top + 1;
    const double pi = acos(-1);
    size_t count = 0;
    for (uint32_t at = 0; at < top; at++) {
        const uint32_t ring = at / around, next = ring * around + (at + 1) % around;
        const double down = pi * (ring + 1) / (rings + 1), turn = pi * (at % around) / rings;
        const double out = radius * sin(down);
        memcpy(xyz[at], (double[]){out * cos(turn), 0.8 * out * sin(turn), radius * cos(down)},
               sizeof *xyz);
        memcpy(corners[count++], (uint32_t[]){ring ? at - around : top, at, next}, sizeof *corners);
        memcpy(corners[count++], (uint32_t[]){at, ring + 1 < rings ? next + around : bottom, next},
               sizeof *corners);
    }
    memcpy(xyz[top], (double[]){0, 0, radius}, sizeof *xyz);
    memcpy(xyz[bottom], (double[]){0, 0, -radius}, sizeof *xyz);
    surfsim_mesh *mesh;
    GIVEN_NEW(surfsim_mesh_create(ctx, *xyz, bottom + 1, *corners, count, &mesh), mesh,
              surfsim_mesh_destroy);
    return mesh;
}
