#include "io/layout.h"

#include "core/ascii.h"
#include "core/params.h"
#include "io/report.h"

#include <stdlib.h>

static const surfsim_layout_params defaults = {
    .size = sizeof defaults, .layer = SSIO_GDS_ANY, .datatype = SSIO_GDS_ANY};

void surfsim_layout_params_init(surfsim_layout_params *params, size_t size)
{
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

ssio_mask_format ssio_mask_format_of(const char *path)
{
    if (ss_ends_alike(path, ".png"))
        return SSIO_PNG_FILE;
    return ss_ends_alike(path, ".dxf") ? SSIO_DXF_FILE : SSIO_GDS_FILE;
}

static surfsim_status read_shapes(surfsim_context *ctx, const char *path,
                                  const surfsim_layout_params *params, ssio_shapes *shapes)
{
    const ssio_mask_format format = ssio_mask_format_of(path);
    if (format == SSIO_PNG_FILE)
        return ssio_read_png_mask(ctx, path, params->pixel_um, params->origin_um, shapes);
    if (format == SSIO_DXF_FILE) {
        const ssio_dxf_choice choice = {params->layer_name, params->cell, params->unit_um,
                                        params->nested};
        return ssio_read_dxf(ctx, path, &choice, shapes);
    }
    const ssio_gds_choice choice = {
        .layer = params->layer, .datatype = params->datatype, .cell = params->cell};
    return ssio_read_gds(ctx, path, &choice, shapes);
}

surfsim_status surfsim_layout_read(surfsim_context *ctx, const char *path,
                                   const surfsim_layout_params *params, surfsim_layout **out)
{
    if (out)
        *out = NULL;
    if (!ctx || !path || !out)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_layout_read was given NULL");
    surfsim_layout_params full = defaults;
    SS_TRY(ss_params_read(ctx, &full, sizeof full, params));
    surfsim_layout *layout;
    SS_TRY(SSIO_ALLOC(ctx, layout, 1));
    const surfsim_status status = read_shapes(ctx, path, &full, &layout->shapes);
    if (status == SURFSIM_OK)
        *out = layout;
    else
        surfsim_layout_destroy(layout);
    return status;
}

surfsim_polygons surfsim_layout_polygons(const surfsim_layout *layout)
{
    return layout ? ssio_shapes_view(&layout->shapes) : (surfsim_polygons){0};
}

void surfsim_layout_destroy(surfsim_layout *layout)
{
    if (layout)
        ssio_shapes_release(&layout->shapes);
    free(layout);
}
