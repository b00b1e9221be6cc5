/* Making, steering and running one eruption. */
#include "core/params.h"
#include "lava/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void surfsim_lava_params_init(surfsim_lava_params *params, size_t size)
{
    const surfsim_lava_params defaults = {0};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

void surfsim_barrier_init(surfsim_barrier *barrier, size_t size)
{
    const surfsim_barrier defaults = {0};
    ss_struct_write(barrier, size, &defaults, sizeof defaults);
}

surfsim_status ss_lava_open(surfsim_lava *lava, int32_t precision)
{
    ss_lava_setting *setting = &lava->setting;
    SS_TRY(ss_device_open(setting->ctx));
    const bool has_double = ss_device_of(setting->ctx)->has_double;
    if (precision == SURFSIM_PRECISION_DOUBLE && !has_double)
        return ss_fail(
            setting->ctx, SURFSIM_ERR_NO_DEVICE,
            "the device has no double precision; use single precision, or the device \"cpu\"");
    setting->is_double = precision != SURFSIM_PRECISION_SINGLE && has_double;
    return ss_upload_terrain(setting, setting->ground.height_m, &setting->terrain);
}

static double middle_height_m(const ss_ground *ground)
{
    double lowest_m = INFINITY, highest_m = -INFINITY;
    for (size_t cell = 0; cell < ss_ground_cells(ground); cell++) {
        lowest_m = ground->height_m[cell] < lowest_m ? ground->height_m[cell] : lowest_m;
        highest_m = ground->height_m[cell] > highest_m ? ground->height_m[cell] : highest_m;
    }
    return lowest_m <= highest_m ? round((lowest_m + highest_m) / 2) : 0;
}

static surfsim_status build(surfsim_lava *lava, const surfsim_lava_params *params)
{
    ss_lava_setting *setting = &lava->setting;
    surfsim_context *ctx = setting->ctx;
    if (params->precision < SURFSIM_PRECISION_BEST || params->precision > SURFSIM_PRECISION_DOUBLE)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "precision is %d; it must be best (0), single (1) or double (2)",
                       params->precision);
    if (params->rule != SURFSIM_LAVA_RULE_STANDARD && params->rule != SURFSIM_LAVA_RULE_ISOTROPIC)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "rule is %d; it must be standard (0) or isotropic (1)", params->rule);
    setting->is_isotropic = params->rule == SURFSIM_LAVA_RULE_ISOTROPIC;
    setting->whole_space = params->whole_space != 0;
    SS_TRY(ss_model_read(ctx, params->model, &lava->eruption.model));
    SS_TRY(ss_ground_create(ctx, &params->terrain, &setting->ground));
    SS_TRY(ss_device_open(ctx));
    if (params->precision == SURFSIM_PRECISION_SINGLE || !ss_device_of(ctx)->has_double)
        setting->datum_m = middle_height_m(&setting->ground);
    SS_TRY(ss_lava_open(lava, params->precision));
    return ss_lava_seed(lava, params);
}

surfsim_status surfsim_lava_create(surfsim_context *ctx, const surfsim_lava_params *params,
                                   surfsim_lava **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_lava_params chosen;
    surfsim_lava_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(ctx, &chosen, sizeof chosen, params));
    surfsim_lava *lava;
    SS_TRY(SS_ALLOC(ctx, lava, 1));
    lava->setting.ctx = ctx;
    const surfsim_status status = build(lava, &chosen);
    if (status == SURFSIM_OK)
        *out = lava;
    else
        surfsim_lava_destroy(lava);
    return status;
}

void surfsim_lava_destroy(surfsim_lava *lava)
{
    if (!lava)
        return;
    ss_loans_end_all(lava->setting.ctx, &lava->loans);
    ss_slots_release(&lava->slots);
    ss_eruption_release(&lava->eruption);
    ss_buffer_release(lava->setting.ctx, &lava->setting.terrain);
    free(lava->setting.ground.height_m);
    free(lava->tiles.tiles);
    free(lava);
}

/* Finds out how far the device had got when a run failed. */
static surfsim_status catch_up(surfsim_lava *lava)
{
    if (!lava->slots.is_stale)
        return SURFSIM_OK;
    SS_TRY(ss_slots_read_states(&lava->slots));
    ss_slots_report(&lava->slots, 0, &lava->eruption);
    return SURFSIM_OK;
}

surfsim_status ss_lava_to_host(surfsim_lava *lava)
{
    if (lava->slots.count == 0)
        return SURFSIM_OK;
    SS_TRY(catch_up(lava));
    SS_TRY(ss_slots_take(&lava->slots, 0, &lava->tiles));
    ss_slots_release(&lava->slots);
    return SURFSIM_OK;
}

surfsim_status ss_lava_to_device(surfsim_lava *lava)
{
    if (lava->slots.count > 0)
        return catch_up(lava);
    surfsim_status status = ss_slots_create(&lava->setting, 1, &lava->slots);
    if (status == SURFSIM_OK)
        status = ss_slots_put(&lava->slots, 0, &lava->eruption, &lava->tiles, lava->eruption.step);
    while (status == SURFSIM_OK && !ss_slot_has_stopped(&lava->slots, 0))
        status = ss_slots_run(&lava->slots);
    if (status != SURFSIM_OK) {
        ss_slots_release(&lava->slots);
        return status;
    }
    free(lava->tiles.tiles);
    lava->tiles = (ss_tile_set){0};
    return SURFSIM_OK;
}

static surfsim_status begin_change(surfsim_lava *lava)
{
    SS_TRY(ss_loans_require_none(lava->setting.ctx, &lava->loans, "lava"));
    return ss_lava_to_host(lava);
}

surfsim_status surfsim_lava_add_vent(surfsim_lava *lava, const surfsim_vent *vent)
{
    if (!lava || !vent)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(begin_change(lava));
    return ss_eruption_add_vent(lava->setting.ctx, &lava->setting.ground, vent, &lava->eruption);
}

/* Takes over `height_m` if it succeeds, and moves the lava up or down with the ground. */
static surfsim_status move_ground(surfsim_lava *lava, double **height_m)
{
    ss_lava_setting *setting = &lava->setting;
    ss_buffer terrain;
    SS_TRY(ss_upload_terrain(setting, *height_m, &terrain));
    ss_buffer_release(setting->ctx, &setting->terrain);
    setting->terrain = terrain;
    double *old_m = setting->ground.height_m;
    for (size_t t = 0; t < lava->tiles.count; t++) {
        ss_tile *tile = &lava->tiles.tiles[t];
        for (uint32_t c = 0; c < TILE_CELLS; c++) {
            const uint32_t cell = ss_cell_of_tile(&setting->ground, tile->key, c);
            if (cell != NEVER && !isnan(old_m[cell]))
                tile->planes[PLANE_GROUND][c] += (*height_m)[cell] - old_m[cell];
        }
    }
    setting->ground.height_m = *height_m;
    *height_m = old_m;
    lava->eruption.finished = false;
    return SURFSIM_OK;
}

surfsim_status surfsim_lava_add_barrier(surfsim_lava *lava, const surfsim_barrier *barrier)
{
    if (!lava)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = lava->setting.ctx;
    const ss_ground *ground = &lava->setting.ground;
    surfsim_barrier chosen;
    surfsim_barrier_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(ctx, &chosen, sizeof chosen, barrier));
    SS_TRY(begin_change(lava));
    ss_cell_set set;
    double *height_m = NULL;
    surfsim_status status = ss_barrier_cells(ctx, ground, &chosen, &set);
    if (status == SURFSIM_OK)
        status = ss_copy_heights(ctx, ground, ground->height_m, &height_m);
    if (status == SURFSIM_OK) {
        for (size_t n = 0; n < set.count; n++)
            height_m[set.cells[n]] += chosen.height_m;
        status = move_ground(lava, &height_m);
    }
    free(set.cells);
    free(height_m);
    return status;
}

static surfsim_status require_same_grid(surfsim_context *ctx, const ss_ground *old,
                                        const ss_ground *given)
{
    const double slack_m = 1e-3 * old->cell_m;
    if (given->columns != old->columns || given->rows != old->rows ||
        fabs(given->cell_m - old->cell_m) * old->columns > slack_m ||
        hypot(given->corner_m[0] - old->corner_m[0], given->corner_m[1] - old->corner_m[1]) >
            slack_m)
        return ss_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "the new terrain has %d by %d cells of %g m from x = %.10g, y = %.10g; it must have "
            "the old one's %d by %d of %g m from x = %.10g, y = %.10g",
            given->columns, given->rows, given->cell_m, given->corner_m[0], given->corner_m[1],
            old->columns, old->rows, old->cell_m, old->corner_m[0], old->corner_m[1]);
    for (size_t cell = 0; cell < ss_ground_cells(old); cell++)
        if (!isnan(given->height_m[cell]) != !isnan(old->height_m[cell]))
            return ss_fail(
                ctx, SURFSIM_ERR_ARGUMENT,
                "in row %zu, column %zu (from 0) only one of the old and the new terrain has "
                "a height; their NODATA cells must be the same",
                cell / (size_t)old->columns, cell % (size_t)old->columns);
    return SURFSIM_OK;
}

surfsim_status surfsim_lava_set_terrain(surfsim_lava *lava, const surfsim_terrain *terrain)
{
    if (!lava || !terrain)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(begin_change(lava));
    ss_ground given;
    SS_TRY(ss_ground_create(lava->setting.ctx, terrain, &given));
    surfsim_status status = require_same_grid(lava->setting.ctx, &lava->setting.ground, &given);
    if (status == SURFSIM_OK)
        status = move_ground(lava, &given.height_m);
    free(given.height_m);
    return status;
}

/* Cooling takes little of the time, so an open end counts as the vents' end. */
static double fraction_done(const surfsim_lava *lava, uint32_t first_step)
{
    const ss_eruption_control *state = lava->slots.states;
    const uint32_t end = state->end_step < LAVA_MAX_STEPS ? state->end_step : state->last_emission;
    return end > state->step ? (double)(state->step - first_step) / (end - first_step) : 1;
}

surfsim_status surfsim_lava_advance(surfsim_lava *lava, double time_s)
{
    if (!lava)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = lava->setting.ctx;
    ss_eruption *eruption = &lava->eruption;
    SS_TRY(ss_loans_require_none(ctx, &lava->loans, "lava"));
    SS_TRY(catch_up(lava));
    const uint32_t first_step = eruption->step;
    uint32_t end_step;
    SS_TRY(ss_step_at(ctx, &eruption->model, time_s, &end_step));
    if (end_step < first_step)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the time is %g s, but the flow has got to %g s already", time_s,
                       first_step * eruption->model.time_step_s);
    if (eruption->finished || end_step == first_step) {
        eruption->step = end_step < LAVA_MAX_STEPS ? end_step : first_step;
        return SURFSIM_OK;
    }
    SS_TRY(ss_lava_to_device(lava));
    SS_TRY(ss_slots_extend(&lava->slots, 0, end_step));
    for (;;) {
        SS_TRY(ss_slots_run(&lava->slots));
        ss_slots_report(&lava->slots, 0, eruption);
        if (ss_slot_has_stopped(&lava->slots, 0))
            break;
        SS_TRY(ss_progress(ctx, fraction_done(lava, first_step)));
    }
    if (end_step == LAVA_MAX_STEPS && !eruption->finished)
        ss_warn(ctx, "the lava is still liquid after %u steps, which is the most that a run takes",
                LAVA_MAX_STEPS);
    return SURFSIM_OK;
}

surfsim_lava_info ss_lava_info(const ss_lava_setting *setting, const ss_eruption *eruption,
                               const ss_tile_set *tiles)
{
    surfsim_lava_info info = ss_eruption_info(&setting->ground, eruption, tiles);
    info.field_count = SS_LAVA_FIELDS;
    info.precision = setting->is_double ? SURFSIM_PRECISION_DOUBLE : SURFSIM_PRECISION_SINGLE;
    return info;
}

surfsim_status surfsim_lava_describe(surfsim_lava *lava, surfsim_lava_info *out)
{
    if (!lava || !out)
        return SURFSIM_ERR_ARGUMENT;
    ss_tile_set copy = {0};
    SS_TRY(catch_up(lava));
    if (lava->slots.count > 0)
        SS_TRY(ss_slots_take(&lava->slots, 0, &copy));
    const surfsim_lava_info info =
        ss_lava_info(&lava->setting, &lava->eruption, lava->slots.count > 0 ? &copy : &lava->tiles);
    free(copy.tiles);
    ss_struct_write(out, out->size, &info, sizeof info);
    return SURFSIM_OK;
}
