/* Lava runs down a valley towards a dam. Prints how far it gets with and without the dam. */
#include <math.h>
#include <stdio.h>
#include <surfsim/lava.h>

enum {
    COLUMNS = 150,
    ROWS = 41,
    CELL_M = 10
};

/* Each call gives SURFSIM_OK, which is 0, or leaves a message in the context. */
static bool erupt(surfsim_context *ctx, const double *height_m, double dam_height_m)
{
    surfsim_lava_params params;
    surfsim_lava_params_init(&params, sizeof params);
    params.terrain = (surfsim_terrain){height_m, COLUMNS, ROWS, {0, 0}, CELL_M};

    /* 2 m³/s for 12 hours. */
    const surfsim_vent vent = {(double[]){105, 205}, 1, (double[]){0, 43200}, (double[]){2, 2}, 2};
    surfsim_barrier dam;
    surfsim_barrier_init(&dam, sizeof dam);
    dam.xy_m = (double[]){405, 20, 405, 390};
    dam.point_count = 2;
    dam.height_m = dam_height_m;

    surfsim_lava *lava = NULL;
    surfsim_lava_info info = {.size = sizeof info};
    const bool failed = surfsim_lava_create(ctx, &params, &lava) ||
                        surfsim_lava_add_vent(lava, &vent) ||
                        surfsim_lava_add_barrier(lava, &dam) ||
                        surfsim_lava_advance(lava, INFINITY) || surfsim_lava_describe(lava, &info);
    if (!failed)
        printf("With a dam of %g m, %.0f m³ of lava get to x = %d m\n", dam_height_m, info.solid_m3,
               (int)info.bounds[2] * CELL_M);
    surfsim_lava_destroy(lava);
    return failed;
}

int main(void)
{
    static double height_m[ROWS * COLUMNS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            height_m[row * COLUMNS + column] = 300 - 1.5 * column + 0.1 * (row - 20) * (row - 20);

    surfsim_context *ctx = NULL;
    const bool failed =
        surfsim_context_create(NULL, &ctx) || erupt(ctx, height_m, 0) || erupt(ctx, height_m, 25);
    if (failed)
        fprintf(stderr, "%s\n", ctx ? surfsim_context_message(ctx) : "out of memory");
    surfsim_context_destroy(ctx);
    return failed;
}
