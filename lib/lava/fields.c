/* The grids that a lava flow lends. */
#include "lava/state.h"

#include <stdio.h>
#include <string.h>

static const char *const names[SS_LAVA_FIELDS] = {
    [FIELD_THICKNESS] = "thickness",     [FIELD_LIQUID] = "liquid",   [FIELD_SOLID] = "solid",
    [FIELD_TEMPERATURE] = "temperature", [FIELD_ARRIVAL] = "arrival", [FIELD_GROUND] = "ground"};

surfsim_status surfsim_lava_field(const surfsim_lava *lava, size_t index, surfsim_field_info *out)
{
    if (!lava || !out)
        return SURFSIM_ERR_ARGUMENT;
    if (index >= SS_LAVA_FIELDS)
        return ss_fail(lava->setting.ctx, SURFSIM_ERR_ARGUMENT,
                       "field %zu was asked for, but there are %d", index, SS_LAVA_FIELDS);
    surfsim_field_info info = {0};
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
    SS_TRY(ss_buffer_create(ctx, cells * ss_real_bytes(setting), out));
    SS_TRY(ss_launch(
        ctx, bare, (uint32_t)cells,
        SS_ARGUMENTS(SS_BUFFER(setting->terrain), SS_UINT(field), real_unit, SS_BUFFER(*out))));
    return ss_launch(ctx, tiles, lava->slots.states->tile_count - 1,
                     SS_ARGUMENTS(SS_SLOTS(lava->slots), SS_UINT(field),
                                  SS_UINT(lava->eruption.step), real_unit, SS_BUFFER(*out)));
}

surfsim_status surfsim_lava_map(surfsim_lava *lava, const char *name, surfsim_view *out)
{
    if (!lava || !name || !out)
        return SURFSIM_ERR_ARGUMENT;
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
    const surfsim_view view = {
        .shape = {ground->columns, ground->rows, 1},
        .origin = {ground->corner_m[0] + ground->cell_m / 2,
                   ground->corner_m[1] + (ground->rows - 0.5) * ground->cell_m},
        .spacing = {ground->cell_m, -ground->cell_m},
        .type = lava->setting.is_double ? SURFSIM_FLOAT64 : SURFSIM_FLOAT32};
    ss_loan *loan;
    SS_TRY(ss_loans_begin(ctx, &lava->loans, out, &loan));
    loan->derived = true;
    return ss_loan_lend(ctx, loan, paint(lava, field, &loan->buffer), view, out);
}

void surfsim_lava_unmap(surfsim_lava *lava, surfsim_view *view)
{
    if (lava)
        ss_loans_end(lava->setting.ctx, &lava->loans, view);
}
