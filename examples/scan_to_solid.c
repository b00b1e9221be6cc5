/* Turns a profilometer's scan of a KOH pit into a solid, and prints the pit's volume. */
#include <math.h>
#include <stdio.h>
#include <surfsim/reconstruct.h>

enum {
    SIDE = 141, /* points, 1 µm apart */
    WAFER_UM = 100
};

static double volume_of(const surfsim_mesh *mesh)
{
    size_t count;
    const double *xyz = surfsim_mesh_vertices(mesh, NULL);
    const uint32_t *corners = surfsim_mesh_triangles(mesh, &count);
    double volume = 0;
    for (const uint32_t *t = corners; t < corners + 3 * count; t += 3) {
        const double *a = xyz + 3 * (size_t)t[0], *b = xyz + 3 * (size_t)t[1];
        const double *c = xyz + 3 * (size_t)t[2];
        const double shadow = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        volume += shadow * (a[2] + b[2] + c[2]) / 6;
    }
    return volume;
}

int main(void)
{
    /* A square opening of 100 µm, with {111} walls. */
    static double scan_um[SIDE][SIDE][3];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            scan_um[y][x][0] = x;
            scan_um[y][x][1] = y;
            scan_um[y][x][2] = sqrt(2) * fmin(fmax(fabs(x - 70.0), fabs(y - 70.0)) - 50, 0);
        }

    surfsim_reconstruction_params params;
    surfsim_reconstruction_params_init(&params, sizeof params);
    params.floor_z = -WAFER_UM;
    surfsim_context *ctx;
    surfsim_reconstruction *solid = NULL;
    const bool failed = surfsim_context_create(NULL, &ctx) ||
                        surfsim_reconstruction_create(ctx, &params, &scan_um[0][0][0], NULL,
                                                      (size_t)SIDE * SIDE, &solid);
    if (failed)
        fprintf(stderr, "%s\n", surfsim_context_message(ctx));
    else
        printf("The pit holds %.0f µm³; an exact pyramid holds %.0f\n",
               (SIDE - 1) * (SIDE - 1) * WAFER_UM - volume_of(surfsim_reconstruction_mesh(solid)),
               100 * 100 * 50 * sqrt(2) / 3);
    surfsim_reconstruction_destroy(solid);
    surfsim_context_destroy(ctx);
    return failed;
}
