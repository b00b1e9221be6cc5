/* The warnings of a dry etch, each with its place and time. */
#include "wafer/drie/etcher.h"

#include "wafer/slices.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double thinnest_layer_cells = 3 - 1e-9;

/* Puts "at x = ..., y = ..., z = ... µm" for an element. */
static surfsim_status describe_place(const ss_etcher *etcher, uint32_t number, char text[96])
{
    const ss_grid *grid = &etcher->wafer->grid;
    ss_element element;
    SS_TRY(ss_buffer_read(etcher->ctx, &etcher->shape.elements, number * sizeof element,
                          sizeof element, &element));
    ss_set_message(etcher->ctx, "at x = %.5g, y = %.5g, z = %.4g µm",
                   grid->x0_um + element.x * grid->cell_um, grid->y0_um + element.y * grid->cell_um,
                   element.z * grid->cell_um);
    snprintf(text, 96, "%s", surfsim_context_message(etcher->ctx));
    return SURFSIM_OK;
}

static surfsim_status warn_of_layer(ss_etcher *etcher, size_t l, uint32_t element, bool pierced,
                                    double time_s)
{
    const ss_layer *layer = &etcher->wafer->layers[l];
    const double cell_um = etcher->wafer->grid.cell_um;
    char place[96], cycle[48] = "";
    SS_TRY(describe_place(etcher, element, place));
    if (etcher->plan->cycles > 1)
        snprintf(cycle, sizeof cycle, " (cycle %u of %u)", etcher->cursor.cycle + 1,
                 etcher->plan->cycles);
    const char *role = layer->side ? "film" : "layer";
    time_s += etcher->cursor.time_s;
    if (pierced)
        ss_warn(etcher->ctx, "the %s %s, once %g µm thick, wears through %s after %.4g s%s",
                layer->material, role, layer->thickness_um, place, time_s, cycle);
    else if (layer->thickness_um < thinnest_layer_cells * cell_um)
        ss_warn(etcher->ctx,
                "the %s %s is under three voxels thick where the etch meets it, %s after %.4g s%s; "
                "its edges are rough unless the resolution is %.3g µm or less",
                layer->material, role, place, etcher->cursor.time_s, cycle,
                layer->thickness_um / thinnest_layer_cells);
    else
        ss_warn(etcher->ctx, "the %s %s has worn to under three voxels, %g µm, %s after %.4g s%s",
                layer->material, role, thinnest_layer_cells * cell_um, place, time_s, cycle);
    return SURFSIM_OK;
}

/* The layer that a step etches fastest is meant to go. */
static bool is_meant_to_go(const ss_etcher *etcher, size_t layer)
{
    const double loss_um = ss_loss_per_cycle_um(etcher->plan, layer);
    for (size_t l = 0; l < etcher->wafer->layer_count; l++)
        if (ss_loss_per_cycle_um(etcher->plan, l) > loss_um)
            return false;
    return true;
}

surfsim_status ss_watch_layers(ss_etcher *etcher, double time_s)
{
    surfsim_context *ctx = etcher->ctx;
    const surfsim_wafer *wafer = etcher->wafer;
    ss_dry_cursor *cursor = &etcher->cursor;
    if (wafer->layer_count == 1)
        return SURFSIM_OK;
    ss_findings findings;
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_drie, "watch_layers", etcher->shape.element_count,
                            2 * SS_ELEMENTS_AT_ONCE, SS_BUFFER(etcher->shape.elements),
                            SS_BUFFER(etcher->shape.coats), SS_INT(etcher->shape.slab.up),
                            SS_LAYERS(etcher->layers), SS_BUFFER(etcher->erosion.strokes),
                            SS_BUFFER(etcher->flux.ions), SS_BUFFER(etcher->findings)));
    SS_TRY(ss_buffer_read(ctx, &etcher->findings, 0, sizeof findings, &findings));
    for (size_t row = 0; row < etcher->layers.count; row++) {
        const size_t l = etcher->layers.wafer_layers[row];
        const uint64_t bit = 1ULL << l;
        const bool always_thin =
            wafer->layers[l].thickness_um < thinnest_layer_cells * wafer->grid.cell_um;
        if (findings.thin[row] != UINT32_MAX && !(cursor->warned_thin & bit)) {
            cursor->warned_thin |= bit;
            if (always_thin ||
                (ss_loss_per_cycle_um(etcher->plan, l) > 0 && !is_meant_to_go(etcher, l)))
                SS_TRY(warn_of_layer(etcher, l, findings.thin[row], false, time_s));
        }
        if (findings.pierced[row] != UINT32_MAX && !(cursor->warned_pierced & bit)) {
            cursor->warned_pierced |= bit;
            if (!is_meant_to_go(etcher, l))
                SS_TRY(warn_of_layer(etcher, l, findings.pierced[row], true, time_s));
        }
    }
    return SURFSIM_OK;
}

surfsim_status ss_watch_film(ss_etcher *etcher)
{
    ss_findings findings;
    SS_TRY(ss_buffer_read(etcher->ctx, &etcher->findings, 0, sizeof findings, &findings));
    const uint32_t bits = ~findings.film_complement;
    float thickest;
    memcpy(&thickest, &bits, sizeof thickest);
    etcher->cursor.thickest_film_um =
        fmax(etcher->cursor.thickest_film_um, thickest * etcher->wafer->grid.cell_um);
    return SURFSIM_OK;
}

surfsim_status ss_watch_gaps(ss_etcher *etcher)
{
    surfsim_context *ctx = etcher->ctx;
    const double cell_um = etcher->wafer->grid.cell_um;
    ss_findings findings;
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_drie, "watch_gaps", etcher->shape.element_count,
                            SS_ELEMENTS_AT_ONCE, SS_BUFFER(etcher->shape.elements),
                            SS_BUFFER(etcher->shape.coats), SS_DISTANCE(etcher->solid.field),
                            SS_BUFFER(etcher->findings)));
    SS_TRY(ss_buffer_read(ctx, &etcher->findings, 0, sizeof findings, &findings));
    if (findings.clogged == UINT32_MAX)
        return SURFSIM_OK;

    char place[96];
    ss_coat coat;
    SS_TRY(describe_place(etcher, findings.clogged, place));
    SS_TRY(ss_buffer_read(ctx, &etcher->shape.coats, findings.clogged * sizeof coat, sizeof coat,
                          &coat));
    ss_warn(ctx,
            "by the end the passivation is %.2g µm thick %s, over 5 %% of the gap there. It has no "
            "volume in the model, so the real gap is narrower; strip_film keeps it thin",
            coat.film * cell_um, place);
    return SURFSIM_OK;
}
