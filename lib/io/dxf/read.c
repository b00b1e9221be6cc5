/* From a DXF file to polygons: the unit, and what counts as a hole. */
#include "io/dxf/pen.h"

#include <stdlib.h>

#define WIDEST_MASK_UM 1e6

typedef struct named_unit {
    const char *name;
    double um;
} named_unit;

/* By the value of $INSUNITS. */
static const named_unit header_units[] = {
    {NULL, 0},
    {"inches", 25400},
    {"feet", 304800},
    {"miles", 1609344e3},
    {"millimetres", 1e3},
    {"centimetres", 1e4},
    {"metres", 1e6},
    {"kilometres", 1e9},
    {"microinches", 0.0254},
    {"mils", 25.4},
    {"yards", 914400},
    {"ångströms", 1e-4},
    {"nanometres", 1e-3},
    {"microns", 1},
    {"decimetres", 1e5},
};

/* The unit stays 0 if the file gives none. */
static surfsim_status read_unit(const dxf_drawing *d, named_unit *unit)
{
    if (!d->units)
        return SURFSIM_OK;
    const double code = d->units->number;
    const size_t count = SS_COUNT(header_units);
    if (!(code >= 0 && code < (double)count && code == floor(code)))
        return dxf_fail(d, d->units->place,
                        "$INSUNITS is %g, which is no unit for a mask; give \"unit\", such as "
                        "\"unit: um\"",
                        code);
    *unit = header_units[(size_t)code];
    return SURFSIM_OK;
}

/* KLayout writes a polygon's hull clockwise, and then its holes the other way. */
static bool is_klayout_hole(const dxf_paths *outlines, size_t n)
{
    return (ssio_dxf_area_um2(dxf_ring_of(outlines, n)) > 0) != outlines->paths[n].is_mirrored;
}

static surfsim_status fill_outlines(dxf_pen *pen, int32_t nested)
{
    dxf_drawing *d = pen->drawing;
    dxf_paths *outlines = &pen->outlines;
    const size_t drawn_closed = outlines->count;
    SS_TRY(ssio_dxf_chain(d, &pen->lines, pen->unit_um, outlines));
    if (nested != SURFSIM_NESTED_AUTO || !d->is_from_klayout)
        return ssio_dxf_fill(d, outlines, 0, outlines->count,
                             nested == SURFSIM_NESTED_FILLED ? 0 : SIZE_MAX, pen->filled);
    for (size_t first = 0, end; first < outlines->count; first = end) {
        end = first + 1;
        while (first >= drawn_closed && end < outlines->count && is_klayout_hole(outlines, end))
            end++;
        SS_TRY(ssio_dxf_fill(d, outlines, first, end - first, SIZE_MAX, pen->filled));
    }
    return SURFSIM_OK;
}

static void warn_left_out(const dxf_drawing *d, dxf_tally tally, const char *what)
{
    if (tally.count > 0)
        ssio_warn(d->ctx, "%s, %s %lu: %s, such as this one, are left out (%zu in all)", d->path,
                  dxf_place_word(d), (unsigned long)tally.first_place, what, tally.count);
}

/* Programs write their template's unit into the header, whatever their user had in mind. */
static surfsim_status check_unit(const dxf_drawing *d, named_unit unit, const ssio_shapes *shapes)
{
    const double *extent_um = shapes->extent_um;
    const double width_um = extent_um[2] - extent_um[0], height_um = extent_um[3] - extent_um[1];
    if (unit.name && fmax(width_um, height_um) > WIDEST_MASK_UM)
        return dxf_fail(d, d->units->place,
                        "$INSUNITS says %s, which makes the layer %g m by %g m; give the true "
                        "\"unit\", such as \"unit: um\"",
                        unit.name, width_um / 1e6, height_um / 1e6);
    if (unit.um == 0 && !d->is_from_klayout)
        ssio_warn(d->ctx,
                  "%s gives no unit, so it is read in µm, which makes the layer %g by %g µm; give "
                  "\"unit\", such as \"unit: mm\"",
                  d->path, width_um, height_um);
    return SURFSIM_OK;
}

static surfsim_status read_drawing(dxf_pen *pen, const ssio_dxf_choice *choice)
{
    dxf_drawing *d = pen->drawing;
    SS_TRY(ssio_dxf_read_tags(d));
    ssio_pace_stage(d->pace, 0.5, 4 * d->tag_count);
    SS_TRY(ssio_dxf_read_sections(d));
    SS_TRY(ssio_dxf_open_converters(d));
    dxf_block *top;
    bool zero_is_chosen;
    SS_TRY(ssio_dxf_choose_block(d, choice->block, &top));
    SS_TRY(ssio_dxf_keep_layer(d, top, choice->layer, &zero_is_chosen));
    named_unit unit = {NULL, choice->unit_um};
    if (unit.um == 0)
        SS_TRY(read_unit(d, &unit));
    pen->unit_um = unit.um > 0 ? unit.um : 1;
    const dxf_frame frame = {{0, 0}, {pen->unit_um, 0}, {0, pen->unit_um}};
    SS_TRY(ssio_dxf_draw_all(pen, top, frame, zero_is_chosen));
    ssio_pace_stage(d->pace, 1, 4 * SSIO_ITEM_STEPS * pen->vertex_count);
    SS_TRY(fill_outlines(pen, choice->nested));
    if (pen->filled->count == 0)
        return dxf_fail(d, d->without_area.first_place, "%s",
                        "neither this nor anything else on the layer covers any area, as seen "
                        "along z");
    SS_TRY(check_unit(d, unit, pen->filled));
    warn_left_out(d, d->annotations, "text, dimensions, points and guide lines");
    warn_left_out(d, d->without_area, "shapes that cover no area");
    return SURFSIM_OK;
}

surfsim_status ssio_read_dxf(surfsim_context *ctx, const char *path, const ssio_dxf_choice *choice,
                             ssio_shapes *out)
{
    *out = (ssio_shapes){0};
    if (!(choice->unit_um >= 0 && isfinite(choice->unit_um)))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s: unit_um is %g; it must be above 0, or 0 for the file's own unit",
                         path, choice->unit_um);
    if (choice->nested < SURFSIM_NESTED_AUTO || choice->nested > SURFSIM_NESTED_FILLED)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s: nested is %d; it must be a surfsim_nested",
                         path, choice->nested);
    dxf_drawing drawing = {.ctx = ctx, .pace = &(ssio_pace){.ctx = ctx}, .path = path};
    dxf_pen pen = {.drawing = &drawing, .filled = out};
    const surfsim_status status = read_drawing(&pen, choice);
    if (status != SURFSIM_OK)
        ssio_shapes_release(out);
    ssio_dxf_release_paths(&pen.lines);
    ssio_dxf_release_paths(&pen.outlines);
    ssio_dxf_release_paths(&pen.scratch);
    ssio_dxf_release_paths(&pen.scratch_edges);
    ssio_dxf_close_converters(&drawing);
    free(drawing.data);
    free(drawing.tags);
    free(drawing.entities);
    free(drawing.blocks);
    return status;
}
