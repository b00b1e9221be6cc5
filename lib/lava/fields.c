/* The grids that a lava flow lends. */
#include "core/params.h"
#include "lava/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[SS_LAVA_FIELDS] = {
    [FIELD_THICKNESS] = "thickness",     [FIELD_LIQUID] = "liquid",   [FIELD_SOLID] = "solid",
    [FIELD_TEMPERATURE] = "temperature", [FIELD_ARRIVAL] = "arrival", [FIELD_GROUND] = "ground"};

surfsim_status surfsim_lava_field(const surfsim_lava *lava, size_t index, surfsim_field_info *out)
{
    if (!lava || !out)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_require_field(lava->setting.ctx, index, SS_LAVA_FIELDS));
    surfsim_field_info info = {.writable = index == FIELD_GROUND};
    snprintf(info.name, sizeof info.name, "%s", names[index]);
    ss_struct_write(out, out->size, &info, sizeof info);
    return SURFSIM_OK;
}

static surfsim_status paint(surfsim_lava *lava, uint32_t field, ss_buffer *out)
{
    const ss_lava_setting *setting = &lava->setting;
    surfsim_context *ctx = setting->ctx;
    const surfsim_lava_model *model = &lava->eruption.model;
    const double unit = field == FIELD_TEMPERATURE ? model->vent_temperature_k
                        : field == FIELD_ARRIVAL   ? model->time_step_s
                                                   : setting->datum_m;
    const float rough_unit = (float)unit;
    const ss_argument real_unit = setting->is_double ? SS_VALUE(unit) : SS_VALUE(rough_unit);
    const size_t cells = ss_ground_cells(&setting->ground);
    ss_kernel *bare, *tiles;
    SS_TRY(ss_lava_to_device(lava));
    SS_TRY(ss_lava_kernel(setting, "paint_bare", &bare));
    SS_TRY(ss_lava_kernel(setting, "paint_tiles", &tiles));
    SS_TRY(ss_buffer_create_dense(ctx, cells * ss_real_bytes(setting), out));
    SS_TRY(ss_launch(
        ctx, bare, (uint32_t)cells,
        SS_ARGUMENTS(SS_BUFFER(setting->terrain), SS_UINT(field), real_unit, SS_BUFFER(*out))));
    return ss_launch(ctx, tiles, lava->slots.states->tile_count - 1,
                     SS_ARGUMENTS(SS_SLOTS(lava->slots), SS_UINT(field),
                                  SS_UINT(lava->eruption.step), real_unit, SS_BUFFER(*out)));
}

static surfsim_status find_field(void *owner, const char *name, ss_loan *loan, surfsim_view *view)
{
    surfsim_lava *lava = owner;
    surfsim_context *ctx = lava->setting.ctx;
    uint32_t field = 0;
    while (field < SS_LAVA_FIELDS && strcmp(names[field], name) != 0)
        field++;
    if (field == SS_LAVA_FIELDS)
        return ss_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "there is no field \"%s\"; there are thickness, liquid, solid, temperature, arrival "
            "and ground",
            name);
    const ss_ground *ground = &lava->setting.ground;
    *view = (surfsim_view){.shape = {ground->columns, ground->rows, 1},
                           .origin = {ground->corner_m[0] + ground->cell_m / 2,
                                      ground->corner_m[1] + (ground->rows - 0.5) * ground->cell_m},
                           .spacing = {ground->cell_m, -ground->cell_m},
                           .type = lava->setting.is_double ? SURFSIM_FLOAT64 : SURFSIM_FLOAT32};
    loan->derived = true;
    loan->writable = field == FIELD_GROUND;
    return paint(lava, field, &loan->buffer);
}

static double value_at(const surfsim_view *view, size_t cell)
{
    return view->type == SURFSIM_FLOAT64 ? ((const double *)view->data)[cell]
                                         : ((const float *)view->data)[cell];
}

/* The field holds solid lava and may be rounded, so the terrain takes only the difference. */
static surfsim_status change_ground(void *owner, const char *name, const surfsim_view *before,
                                    const surfsim_view *after)
{
    (void)name;
    surfsim_lava *lava = owner;
    const ss_ground *ground = &lava->setting.ground;
    double *height_m;
    SS_TRY(SS_ALLOC(lava->setting.ctx, height_m, ss_ground_cells(ground)));
    for (size_t cell = 0; cell < ss_ground_cells(ground); cell++) {
        const double old_m = ground->height_m[cell], written_m = value_at(after, cell);
        /* Where there is no ground there is nothing to raise. */
        height_m[cell] = isnan(old_m) ? old_m : old_m + (written_m - value_at(before, cell));
    }
    const surfsim_terrain terrain = {height_m,
                                     ground->columns,
                                     ground->rows,
                                     {ground->corner_m[0], ground->corner_m[1]},
                                     ground->cell_m};
    const surfsim_status status = surfsim_lava_set_terrain(lava, &terrain);
    free(height_m);
    return status;
}

surfsim_fields *surfsim_lava_fields(surfsim_lava *lava)
{
    if (!lava)
        return NULL;
    lava->loans.fields = (surfsim_fields){lava->setting.ctx, lava, find_field, change_ground};
    return &lava->loans.fields;
}

surfsim_status surfsim_lava_map(surfsim_lava *lava, const char *name, surfsim_view *out)
{
    if (!surfsim_lava_fields(lava) || !name || !out)
        return SURFSIM_ERR_ARGUMENT;
    return ss_loans_map(&lava->loans, name, out);
}

void surfsim_lava_unmap(surfsim_lava *lava, surfsim_view *view)
{
    if (lava)
        ss_loans_end(lava->setting.ctx, &lava->loans, view);
}
