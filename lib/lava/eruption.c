#include "lava/eruption.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double thickest_step_m = 1e6;

static surfsim_status check_rates(surfsim_context *ctx, const surfsim_vent *vent)
{
    if (!vent->times_s || !vent->rates_m3_per_s || vent->time_count < 2)
        return ss_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "the vent at x = %.10g, y = %.10g has no rates; it needs them at two times or more",
            vent->xy_m[0], vent->xy_m[1]);
    for (size_t n = 0; n < vent->time_count; n++) {
        const double time_s = vent->times_s[n], rate = vent->rates_m3_per_s[n];
        if (!isfinite(time_s) || (n > 0 && time_s < vent->times_s[n - 1]))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "time %zu of a vent is %g s; times must be finite and never fall", n + 1,
                           time_s);
        if (!isfinite(rate) || rate < 0)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "a vent's rate at %g s is %g m³/s; it must be finite and 0 or more",
                           time_s, rate);
    }
    return SURFSIM_OK;
}

/* `*piece` follows the times, which must not fall from call to call. */
static double volume_between(const surfsim_vent *vent, double from_s, double to_s, size_t *piece)
{
    const double *times = vent->times_s, *rates = vent->rates_m3_per_s;
    while (*piece + 2 < vent->time_count && times[*piece + 1] <= from_s)
        ++*piece;
    double volume = 0;
    for (size_t n = *piece; n + 1 < vent->time_count && times[n] < to_s; n++) {
        const double start_s = SS_MAX(from_s, times[n]), end_s = SS_MIN(to_s, times[n + 1]);
        if (end_s <= start_s)
            continue;
        const double share = ((start_s + end_s) / 2 - times[n]) / (times[n + 1] - times[n]);
        volume += (rates[n] + share * (rates[n + 1] - rates[n])) * (end_s - start_s);
    }
    return volume;
}

/* Works out the vent's table at the end of the emission's, without counting it yet. */
static surfsim_status tabulate(surfsim_context *ctx, const surfsim_vent *vent, double area_m2,
                               ss_eruption *eruption, ss_vent_cell *entry)
{
    const double step_s = eruption->model.time_step_s, offset_s = eruption->model.clock_offset_s;
    const double last_s = vent->times_s[vent->time_count - 1];
    const double end = fmax(ceil((last_s - offset_s) / step_s), eruption->step);
    const double first =
        fmin(fmax(floor((vent->times_s[0] - offset_s) / step_s), eruption->step), end);
    ss_emission *emission = &eruption->emission;
    if (end > LAVA_MAX_STEPS || (double)emission->table_count + end - first > INT32_MAX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "a vent's rates run until %g s, which is over %u steps of %g s", last_s,
                       LAVA_MAX_STEPS, step_s);
    *entry = (ss_vent_cell){.table = (uint32_t)emission->table_count,
                            .first = (uint32_t)first,
                            .steps = (uint32_t)(end - first)};
    SS_TRY(SS_RESIZE(ctx, emission->table_m, emission->table_count + entry->steps));
    double *table = emission->table_m + entry->table;
    size_t piece = 0;
    for (uint32_t n = 0; n < entry->steps; n++) {
        const double from_s = offset_s + (first + n) * step_s;
        table[n] =
            volume_between(vent, from_s, offset_s + (first + n + 1) * step_s, &piece) / area_m2;
        if (table[n] > thickest_step_m)
            return ss_fail(
                ctx, SURFSIM_ERR_ARGUMENT,
                "at %g s a vent puts %g m of lava on its cell in one step; check the rate's unit",
                from_s, table[n]);
    }
    while (entry->steps > 0 && table[entry->steps - 1] == 0)
        entry->steps--;
    return SURFSIM_OK;
}

static surfsim_status add_cells(surfsim_context *ctx, const ss_ground *ground,
                                const surfsim_vent *vent, const ss_cell_set *set,
                                ss_eruption *eruption)
{
    ss_emission *emission = &eruption->emission;
    ss_vent_cell entry;
    SS_TRY(check_rates(ctx, vent));
    SS_TRY(tabulate(ctx, vent, ground->cell_m * ground->cell_m * (double)set->count, eruption,
                    &entry));
    SS_TRY(SS_RESIZE(ctx, emission->cells, emission->cell_count + set->count));
    /* Many vents often have the same rates. */
    const size_t count = emission->cell_count;
    const ss_vent_cell before = count > 0 ? emission->cells[count - 1] : (ss_vent_cell){0};
    if (count > 0 && before.steps == entry.steps &&
        memcmp(emission->table_m + before.table, emission->table_m + entry.table,
               entry.steps * sizeof(double)) == 0)
        entry.table = before.table;
    else
        emission->table_count += entry.steps;
    for (size_t n = 0; n < set->count && entry.steps > 0; n++) {
        const uint32_t column = set->cells[n] % (uint32_t)ground->columns;
        const uint32_t row = set->cells[n] / (uint32_t)ground->columns;
        entry.key = row / TILE_ROWS * ss_tiles_across(ground) + column / TILE_COLUMNS;
        entry.cell = row % TILE_ROWS * TILE_COLUMNS + column % TILE_COLUMNS;
        emission->cells[emission->cell_count++] = entry;
        eruption->finished = false;
    }
    return SURFSIM_OK;
}

surfsim_status ss_eruption_add_vent(surfsim_context *ctx, const ss_ground *ground,
                                    const surfsim_vent *vent, ss_eruption *eruption)
{
    ss_cell_set set;
    surfsim_status status = ss_vent_cells(ctx, ground, vent, &set);
    if (status == SURFSIM_OK)
        status = add_cells(ctx, ground, vent, &set, eruption);
    free(set.cells);
    return status;
}

void ss_eruption_release(ss_eruption *eruption)
{
    free(eruption->emission.cells);
    free(eruption->emission.table_m);
    *eruption = (ss_eruption){0};
}

uint32_t ss_last_emission(const ss_emission *emission)
{
    uint32_t last = 0;
    for (size_t v = 0; v < emission->cell_count; v++)
        last = SS_MAX(last, emission->cells[v].first + emission->cells[v].steps);
    return last;
}

uint32_t ss_cell_of_tile(const ss_ground *ground, uint32_t key, uint32_t cell)
{
    const uint32_t column = key % ss_tiles_across(ground) * TILE_COLUMNS + cell % TILE_COLUMNS;
    const uint32_t row = key / ss_tiles_across(ground) * TILE_ROWS + cell / TILE_COLUMNS;
    return column < (uint32_t)ground->columns && row < (uint32_t)ground->rows
               ? row * (uint32_t)ground->columns + column
               : NEVER;
}

static double emitted_m(const ss_eruption *eruption)
{
    const ss_emission *emission = &eruption->emission;
    double sum_m = 0;
    for (const ss_vent_cell *vent = emission->cells; vent < emission->cells + emission->cell_count;
         vent++) {
        double own_m = 0;
        for (uint32_t n = 0; n < vent->steps && vent->first + n < eruption->step; n++)
            own_m += emission->table_m[vent->table + n];
        sum_m += own_m;
    }
    return sum_m;
}

static void cover(const ss_ground *ground, uint32_t cell, surfsim_lava_info *info)
{
    const int64_t at[2] = {cell % (uint32_t)ground->columns, cell / (uint32_t)ground->columns};
    for (int axis = 0; axis < 2; axis++) {
        info->bounds[axis] =
            info->covered_cells > 0 ? SS_MIN(info->bounds[axis], at[axis]) : at[axis];
        info->bounds[2 + axis] = SS_MAX(info->bounds[2 + axis], at[axis] + 1);
    }
    info->covered_cells++;
}

surfsim_lava_info ss_eruption_info(const ss_ground *ground, const ss_eruption *eruption,
                                   const ss_tile_set *tiles)
{
    const double area_m2 = ground->cell_m * ground->cell_m;
    surfsim_lava_info info = {.size = sizeof info,
                              .time_steps = eruption->step,
                              .time_s = eruption->step * eruption->model.time_step_s,
                              .emitted_m3 =
                                  eruption->emission.earlier_m3 + emitted_m(eruption) * area_m2,
                              .finished = eruption->finished};
    for (size_t t = 0; t < tiles->count; t++) {
        const ss_tile *tile = &tiles->tiles[t];
        for (uint32_t c = 0; c < TILE_CELLS; c++) {
            const double liquid_m = tile->planes[PLANE_LIQUID][c],
                         solid_m = tile->planes[PLANE_SOLID][c];
            /* Lava never arrives in a border cell. */
            if (tile->planes[PLANE_ARRIVAL][c] == 0) {
                info.lost_m3 += solid_m * area_m2;
            } else if (liquid_m + solid_m > 0) {
                info.liquid_m3 += liquid_m * area_m2;
                info.solid_m3 += solid_m * area_m2;
                cover(ground, ss_cell_of_tile(ground, tile->key, c), &info);
            }
        }
    }
    return info;
}
