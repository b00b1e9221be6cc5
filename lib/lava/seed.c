/* Lava that is there before the first step. */
#include "core/memory.h"
#include "lava/state.h"

#include <math.h>

static surfsim_status check_cell(const surfsim_lava *lava, uint32_t cell, double liquid_m,
                                 double solid_m, double temperature_k)
{
    const surfsim_lava_model *model = &lava->eruption.model;
    const uint32_t columns = (uint32_t)lava->setting.ground.columns;
    /* Files round their temperatures. */
    const double slack_k = 1e-3;
    if (!(liquid_m >= 0 && solid_m >= 0 && liquid_m + solid_m < 1e6))
        return ss_fail(
            lava->setting.ctx, SURFSIM_ERR_ARGUMENT,
            "row %u, column %u (from 0) has %g m of liquid and %g m of solid lava; both must be "
            "finite and 0 or more",
            cell / columns, cell % columns, liquid_m, solid_m);
    if (liquid_m > 0 && !(temperature_k >= model->solid_temperature_k - slack_k &&
                          temperature_k <= model->vent_temperature_k + slack_k))
        return ss_fail(
            lava->setting.ctx, SURFSIM_ERR_ARGUMENT,
            "the liquid lava in row %u, column %u (from 0) has %g K; it needs a temperature from "
            "%g to %g K",
            cell / columns, cell % columns, temperature_k, model->solid_temperature_k,
            model->vent_temperature_k);
    return SURFSIM_OK;
}

static surfsim_status seed_tile(surfsim_lava *lava, const surfsim_lava_params *params,
                                double cooling, ss_tile *tile, bool *has_lava)
{
    const ss_ground *ground = &lava->setting.ground;
    for (uint32_t c = 0; c < TILE_CELLS; c++) {
        const uint32_t cell = ss_cell_of_tile(ground, tile->key, c);
        tile->planes[PLANE_CHILL][c] = 1;
        if (cell == NEVER || isnan(ground->height_m[cell]))
            continue;
        const double liquid_m = params->liquid_m ? params->liquid_m[cell] : 0;
        const double solid_m = params->solid_m ? params->solid_m[cell] : 0;
        const double temperature_k = params->temperature_k ? params->temperature_k[cell] : NAN;
        SS_TRY(check_cell(lava, cell, liquid_m, solid_m, temperature_k));
        tile->planes[PLANE_GROUND][c] = ground->height_m[cell] - lava->setting.datum_m;
        if (liquid_m + solid_m == 0)
            continue;
        *has_lava = true;
        lava->eruption.emission.earlier_m3 +=
            (liquid_m + solid_m) * ground->cell_m * ground->cell_m;
        const bool is_lost = ss_is_border(ground, cell);
        tile->planes[PLANE_SOLID][c] = solid_m + (is_lost ? liquid_m : 0);
        tile->planes[PLANE_ARRIVAL][c] = !is_lost;
        if (is_lost || liquid_m == 0)
            continue;
        tile->planes[PLANE_LIQUID][c] = liquid_m;
        tile->planes[PLANE_CHILL][c] =
            pow(lava->eruption.model.vent_temperature_k / temperature_k, 3);
        tile->planes[PLANE_COOLING][c] = cooling / fmax(liquid_m, 1e-30);
    }
    return SURFSIM_OK;
}

surfsim_status ss_lava_seed(surfsim_lava *lava, const surfsim_lava_params *params)
{
    const ss_ground *ground = &lava->setting.ground;
    const uint32_t keys =
        params->liquid_m || params->solid_m ? ss_tiles_across(ground) * ss_tiles_down(ground) : 0;
    double rule[RULE_VALUES];
    ss_model_rule(&lava->eruption.model, ground->cell_m, rule);
    ss_tile_set *set = &lava->tiles;
    size_t room = 0;
    for (uint32_t key = 0; key < keys; key++) {
        if ((key + 1) % (SS_CELLS_AT_ONCE / TILE_CELLS) == 0)
            SS_TRY(ss_progress(lava->setting.ctx, (double)key / keys));
        ss_tile tile = {.key = key};
        bool has_lava = false;
        SS_TRY(seed_tile(lava, params, rule[RULE_COOLING], &tile, &has_lava));
        if (!has_lava)
            continue;
        SS_TRY(SS_RESERVE(lava->setting.ctx, set->tiles, room, set->count + 1));
        set->tiles[set->count++] = tile;
    }
    return SURFSIM_OK;
}
