/* A program from outside the tree, in C that is also C++. It etches a bare wafer 5 µm deep, prints
 * the depth, and with WITH_IO writes the silicon as wafer.ply. */
#include <stdio.h>
#include <surfsim/surfsim.h>
#ifdef WITH_IO
#include <surfsim/io.h>
#endif

int main(void)
{
    surfsim_wafer_params slab;
    surfsim_wafer_params_init(&slab, sizeof slab);
    slab.window_um[2] = slab.window_um[3] = 12;
    slab.thickness_um = 20;
    slab.resolution_um = 1;
    surfsim_context *ctx = NULL;
    surfsim_etchant *koh = NULL;
    surfsim_wafer *wafer = NULL;
    bool failed = surfsim_context_create(NULL, &ctx) || surfsim_etchant_create(ctx, NULL, &koh) ||
                  surfsim_wafer_create(ctx, &slab, &wafer);

    surfsim_wet_etch_params etch;
    surfsim_wet_etch_params_init(&etch, sizeof etch);
    etch.etchant = koh;
    etch.until = SURFSIM_UNTIL_DEPTH;
    etch.depth_um = 5;
    surfsim_view heights;
    heights.size = sizeof heights;
    failed = failed || surfsim_wafer_wet_etch(wafer, &etch) ||
             surfsim_wafer_map(wafer, "height", &heights);
    if (!failed) {
        printf("%.2f\n", -*(const float *)heights.data);
        surfsim_wafer_unmap(wafer, &heights);
    }
#ifdef WITH_IO
    surfsim_mesh *mesh = NULL;
    failed = failed || surfsim_wafer_mesh(wafer, "silicon", NULL, &mesh) ||
             surfsim_mesh_write(ctx, mesh, "wafer.ply", NULL);
    surfsim_mesh_destroy(mesh);
#endif
    if (failed)
        fprintf(stderr, "%s\n", surfsim_context_message(ctx));
    surfsim_wafer_destroy(wafer);
    surfsim_etchant_destroy(koh);
    surfsim_context_destroy(ctx);
    return failed;
}
