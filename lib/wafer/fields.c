/* Lending a wafer's fields. */
#include "core/params.h"
#include "wafer/columns.h"
#include "wafer/state.h"

#include <stdio.h>
#include <string.h>

/* The derived fields come first, then an index and its bricks for each layer. */
static const char *const derived_names[] = {"height", "bottom_height"};

size_t ss_wafer_field_count(const surfsim_wafer *wafer)
{
    return SS_COUNT(derived_names) + 2 * wafer->layer_count;
}

static surfsim_field_info field_info(size_t index)
{
    surfsim_field_info info = {.stored = index >= SS_COUNT(derived_names)};
    const size_t stored = index - SS_COUNT(derived_names);
    if (info.stored)
        snprintf(info.name, sizeof info.name, "layer%zu.%s", stored / 2,
                 stored % 2 ? "bricks" : "index");
    else
        snprintf(info.name, sizeof info.name, "%s", derived_names[index]);
    return info;
}

surfsim_status surfsim_wafer_field(const surfsim_wafer *wafer, size_t index,
                                   surfsim_field_info *out)
{
    if (!wafer || !out)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_require_field(wafer->ctx, index, ss_wafer_field_count(wafer)));
    const surfsim_field_info info = field_info(index);
    ss_struct_write(out, out->size, &info, sizeof info);
    return SURFSIM_OK;
}

static surfsim_status derive_height(const surfsim_wafer *wafer, bool of_top, ss_loan *loan,
                                    surfsim_view *view)
{
    surfsim_context *ctx = wafer->ctx;
    const ss_grid *grid = &wafer->grid;
    *view =
        (surfsim_view){.shape = {grid->nx, grid->ny, 1},
                       .origin = {grid->x0_um + grid->cell_um / 2, grid->y0_um + grid->cell_um / 2},
                       .spacing = {grid->cell_um, grid->cell_um},
                       .type = SURFSIM_FLOAT32};
    loan->derived = true;
    ss_buffer other = {0};
    surfsim_status status = SURFSIM_OK;
    /* Body by body, since in their union a thin buried layer would blur the faces beside it. */
    for (size_t b = 0; b < wafer->body_count && status == SURFSIM_OK; b++)
        status = ss_add_heights(ctx, &wafer->layers[b].field, grid->cell_um,
                                of_top ? &loan->buffer : &other, of_top ? &other : &loan->buffer);
    ss_buffer_release(ctx, &other);
    return status;
}

static void lend_stored(const surfsim_wafer *wafer, size_t stored, ss_loan *loan,
                        surfsim_view *view)
{
    const ss_distance *field = &wafer->layers[stored / 2].field;
    const ss_grid *grid = &wafer->grid;
    const double brick_um = VOXEL_BRICK_EDGE * grid->cell_um;
    loan->buffer = stored % 2 ? field->bricks : field->index;
    if (stored % 2)
        *view = (surfsim_view){.shape = {VOXEL_BRICK_SIZE, field->brick_count, 1},
                               .type = SURFSIM_INT16};
    else
        *view = (surfsim_view){
            .shape = {field->extent.bricks_x, field->extent.bricks_y, field->extent.bricks_z},
            .origin = {grid->x0_um + brick_um / 2, grid->y0_um + brick_um / 2,
                       field->extent.k0 * grid->cell_um + brick_um / 2},
            .spacing = {brick_um, brick_um, brick_um},
            .type = SURFSIM_UINT32};
}

static surfsim_status find_field(void *owner, const char *name, ss_loan *loan, surfsim_view *view)
{
    surfsim_wafer *wafer = owner;
    surfsim_context *ctx = wafer->ctx;
    size_t index = 0;
    while (index < ss_wafer_field_count(wafer) && strcmp(field_info(index).name, name) != 0)
        index++;
    if (index == ss_wafer_field_count(wafer))
        return ss_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "there is no field \"%s\"; there are height, bottom_height, and layerN.index and "
            "layerN.bricks for N from 0 to %zu",
            name, wafer->layer_count - 1);
    SS_TRY(ss_wafer_show(wafer));
    if (index < SS_COUNT(derived_names))
        return derive_height(wafer, index == 0, loan, view);
    lend_stored(wafer, index - SS_COUNT(derived_names), loan, view);
    return SURFSIM_OK;
}

surfsim_fields *surfsim_wafer_fields(surfsim_wafer *wafer)
{
    if (!wafer)
        return NULL;
    wafer->loans.fields = (surfsim_fields){wafer->ctx, wafer, find_field, NULL};
    return &wafer->loans.fields;
}

surfsim_status surfsim_wafer_map(surfsim_wafer *wafer, const char *name, surfsim_view *out)
{
    if (!surfsim_wafer_fields(wafer) || !name || !out)
        return SURFSIM_ERR_ARGUMENT;
    return ss_loans_map(&wafer->loans, name, out);
}

void surfsim_wafer_unmap(surfsim_wafer *wafer, surfsim_view *view)
{
    if (wafer)
        ss_loans_end(wafer->ctx, &wafer->loans, view);
}

surfsim_status ss_wafer_require_idle(const surfsim_wafer *wafer)
{
    return ss_loans_require_none(wafer->ctx, &wafer->loans, "wafer");
}
