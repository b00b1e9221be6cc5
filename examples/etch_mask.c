/* Etches a GDSII mask for two hours in KOH: etch_mask cantilever.gds picture.png */
#include <stdio.h>
#include <surfsim/io.h>

int main(int argc, char **argv)
{
    surfsim_context *ctx = NULL;
    surfsim_layout *layout = NULL;
    surfsim_etchant *koh = NULL;
    surfsim_wafer *wafer = NULL;

    surfsim_wafer_params slab;
    surfsim_wafer_params_init(&slab, sizeof slab);
    slab.window_um[2] = 400;
    slab.window_um[3] = 600;
    slab.resolution_um = 2.5;

    /* Each call gives SURFSIM_OK, which is 0, or leaves a message in the context. */
    bool failed = argc != 3 || surfsim_context_create(NULL, &ctx) ||
                  surfsim_layout_read(ctx, argv[1], NULL, &layout) ||
                  surfsim_etchant_create(ctx, NULL, &koh) ||
                  surfsim_wafer_create(ctx, &slab, &wafer);

    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = surfsim_layout_polygons(layout);
    surfsim_wet_etch_params etch;
    surfsim_wet_etch_params_init(&etch, sizeof etch);
    etch.etchant = koh;
    etch.time_s = 2 * 3600;

    failed = failed || surfsim_wafer_mask(wafer, &mask) || surfsim_wafer_wet_etch(wafer, &etch) ||
             surfsim_wafer_write_picture(ctx, wafer, argv[2], NULL);
    if (failed)
        fprintf(stderr, "%s\n", ctx ? surfsim_context_message(ctx) : "Give MASK.gds PICTURE.png");

    surfsim_wafer_destroy(wafer);
    surfsim_etchant_destroy(koh);
    surfsim_layout_destroy(layout);
    surfsim_context_destroy(ctx);
    return failed;
}
