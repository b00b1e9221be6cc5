/* Lava in a walled basin: a pond that cools, and many eruptions that level out. */
#include "cases.h"

#include <math.h>

enum {
    FLOOR = 12, /* cells a side */
    WALL = 2,
    SIDE = FLOOR + 2 * WALL,
    CELL_M = 10,
    /* An eruption has one work-group. */
    ERUPTIONS = 64,
    POURING_S = 1200,
    LEVELLING_S = 48000,
    COOLING_S = 12000
};

static const double POND_M = 1;

typedef struct eruptions {
    surfsim_lava_model model;
    surfsim_vent vent;
    double xy_m[2], rates_m3_per_s[2];
    uint64_t begun, digests[ERUPTIONS];
    double ended, worst_volume, worst_level; /* the last two over what they should be */
} eruptions;

static double level_m(uint64_t eruption)
{
    return 1 + (double)eruption / 16;
}

static double volume_m3(uint64_t eruption)
{
    return level_m(eruption) * FLOOR * FLOOR * CELL_M * CELL_M;
}

static bool next_eruption(void *user, surfsim_eruption *next)
{
    static const double times_s[] = {0, POURING_S};
    eruptions *all = user;
    if (all->begun == ERUPTIONS)
        return false;
    next->tag = all->begun++;
    const uint64_t column = next->tag % 8, row = next->tag / 8;
    all->xy_m[0] = (WALL + 2.5 + (double)column) * CELL_M;
    all->xy_m[1] = (WALL + 2.5 + (double)row) * CELL_M;
    all->rates_m3_per_s[0] = all->rates_m3_per_s[1] = volume_m3(next->tag) / POURING_S;
    all->vent = (surfsim_vent){all->xy_m, 1, times_s, all->rates_m3_per_s, 2};
    next->vents = &all->vent;
    next->vent_count = 1;
    next->model = &all->model;
    next->time_s = LEVELLING_S;
    return true;
}

static bool take_footprint(void *user, const surfsim_footprint *footprint)
{
    eruptions *all = user;
    const uint64_t tag = footprint->tag % ERUPTIONS, count = footprint->info->covered_cells;
    double found_m3 = 0;
    for (uint64_t cell = 0; cell < count; cell++) {
        found_m3 += footprint->thickness_m[cell] * CELL_M * CELL_M;
        all->worst_level =
            farther(all->worst_level, footprint->thickness_m[cell] / level_m(tag), 1);
    }
    all->worst_volume = farther(all->worst_volume, found_m3 / volume_m3(tag), 1);
    all->ended++;
    /* Eruptions end in any order. */
    findings own = {0};
    add_bits(&own, footprint->thickness_m, count * sizeof(double));
    add_bits(&own, footprint->arrival_s, count * sizeof(double));
    all->digests[tag] = own.digest;
    return true;
}

/* Lava that is runny and never cools ends as a level pond. */
static surfsim_status pour(surfsim_lava *lava, double round_off, findings *found)
{
    eruptions all = {.worst_volume = 1, .worst_level = 1};
    surfsim_lava_model_init(&all.model, sizeof all.model);
    all.model.cooling = 0;
    all.model.vent_critical_height_m = 0.01;
    all.model.vent_relaxation = 0.5;
    surfsim_lava_batch_params batch;
    surfsim_lava_batch_params_init(&batch, sizeof batch);
    batch.next = next_eruption;
    batch.done = take_footprint;
    batch.user = &all;
    SS_TRY(surfsim_lava_batch(lava, &batch));
    add_check(found, "eruptions that ended", all.ended, ERUPTIONS, 0);
    add_check(found, "worst volume / emitted", all.worst_volume, 1, round_off);
    add_check(found, "worst thickness / level pond's", all.worst_level, 1, 1e-3);
    add_bits(found, all.digests, sizeof all.digests);
    return SURFSIM_OK;
}

/* Where nothing flows, the inverse cube of the temperature grows at a steady rate. */
static surfsim_status cool(surfsim_lava *lava, const surfsim_lava_model *model, double round_off,
                           findings *found)
{
    SS_TRY(surfsim_lava_advance(lava, COOLING_S));
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_lava_map(lava, "temperature", &view));
    const double rate =
        3 * model->emissivity * model->stefan_boltzmann * model->cooling /
        (model->density_kg_per_m3 * model->specific_heat_j_per_kg_k * CELL_M * CELL_M * POND_M);
    const double exact_k = 1 / cbrt(pow(model->vent_temperature_k, -3) + rate * COOLING_S);
    double worst_k = exact_k;
    for (int cell = 0; cell < FLOOR * FLOOR; cell++) {
        const int at = (WALL + cell / FLOOR) * SIDE + WALL + cell % FLOOR;
        const double here_k = view.type == SURFSIM_FLOAT64 ? ((const double *)view.data)[at]
                                                           : ((const float *)view.data)[at];
        worst_k = farther(worst_k, here_k, exact_k);
        add_bits(found, &here_k, sizeof here_k);
    }
    surfsim_lava_unmap(lava, &view);
    add_check(found, "a cooling pond's worst cell (K)", worst_k, exact_k, round_off * exact_k);
    return SURFSIM_OK;
}

static surfsim_status test_lava(surfsim_context *ctx, surfsim_precision precision, double round_off,
                                findings *found)
{
    surfsim_lava_model model;
    surfsim_lava_model_init(&model, sizeof model);
    double ground_m[SIDE * SIDE], liquid_m[SIDE * SIDE], temperature_k[SIDE * SIDE];
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        const int row = cell / SIDE - WALL, column = cell % SIDE - WALL;
        const bool is_floor = row >= 0 && row < FLOOR && column >= 0 && column < FLOOR;
        ground_m[cell] = is_floor ? 0 : 1000;
        liquid_m[cell] = is_floor ? POND_M : 0;
        temperature_k[cell] = model.vent_temperature_k;
    }
    surfsim_lava_params params;
    surfsim_lava_params_init(&params, sizeof params);
    params.terrain = (surfsim_terrain){ground_m, SIDE, SIDE, {0, 0}, CELL_M};
    params.liquid_m = liquid_m;
    params.temperature_k = temperature_k;
    params.precision = precision;

    surfsim_lava *lava;
    SS_TRY(surfsim_lava_create(ctx, &params, &lava));
    surfsim_status status = pour(lava, round_off, found);
    if (status == SURFSIM_OK)
        status = cool(lava, &model, round_off, found);
    surfsim_lava_destroy(lava);
    return status;
}

surfsim_status test_lava_single(surfsim_context *ctx, findings *found)
{
    return test_lava(ctx, SURFSIM_PRECISION_SINGLE, 1e-5, found);
}

surfsim_status test_lava_double(surfsim_context *ctx, findings *found)
{
    return test_lava(ctx, SURFSIM_PRECISION_DOUBLE, 1e-12, found);
}
