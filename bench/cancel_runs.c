/* How long a cancel waits in large lava flows, tectonic models and passes. */
#include "cancel.h"
#include "rift_case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/surfsim.h>

enum {
    SIDE = 3200, /* cells: ten million in all */
    ERUPTIONS = 64,
    THREADS = 10000000
};

static double *slope_m(void)
{
    double *height_m = malloc(sizeof(double) * SIDE * SIDE);
    for (size_t row = 0; row < SIDE; row++)
        for (size_t column = 0; column < SIDE; column++)
            height_m[row * SIDE + column] = (double)((row * 7 + column * 3) % 5) - (double)column;
    return height_m;
}

static surfsim_vent vent_at(const double *xy_m, size_t point_count, double rate_m3_per_s)
{
    static double rates[2];
    static const double times_s[] = {0, 1e7};
    rates[0] = rates[1] = rate_m3_per_s;
    return (surfsim_vent){xy_m, point_count, times_s, rates, 2};
}

static bool next_eruption(void *user, surfsim_eruption *next)
{
    static double xy_m[2];
    static surfsim_vent vent;
    uint64_t *started = user;
    xy_m[0] = 1000;
    xy_m[1] = 1000 + 400 * (double)*started;
    vent = vent_at(xy_m, 1, 50);
    next->vents = &vent;
    next->vent_count = 1;
    return ++*started <= ERUPTIONS;
}

static bool drop_footprint(void *user, const surfsim_footprint *footprint)
{
    (void)user, (void)footprint;
    return true;
}

static void lava(void)
{
    double *height_m = slope_m();
    surfsim_lava_params params;
    surfsim_lava_params_init(&params, sizeof params);
    params.terrain = (surfsim_terrain){height_m, SIDE, SIDE, {0, 0}, 10};
    surfsim_barrier barrier;
    surfsim_barrier_init(&barrier, sizeof barrier);
    barrier.xy_m = (double[]){5000, 100, 31000, 31000};
    barrier.point_count = 2;
    barrier.height_m = 10;
    barrier.width_m = 30;
    const surfsim_vent fissure = vent_at((double[]){1000, 1000, 1000, 31000}, 2, 20000);
    surfsim_lava_batch_params batch;
    surfsim_lava_batch_params_init(&batch, sizeof batch);
    batch.next = next_eruption;
    batch.done = drop_footprint;
    batch.user = &(uint64_t){0};
    surfsim_lava *flow;
    surfsim_view view = {.size = sizeof view};
    GAP("lava: create, 10^7 cells", surfsim_lava_create(ctx, &params, &flow));
    GAP("lava: a fissure of 30 km", surfsim_lava_add_vent(flow, &fissure));
    GAP_CANCELLED("lava: advance", 1, surfsim_lava_advance(flow, INFINITY));
    GAP("lava: map a field", surfsim_lava_map(flow, "temperature", &view));
    surfsim_lava_unmap(flow, &view);
    GAP("lava: a barrier of 40 km", surfsim_lava_add_barrier(flow, &barrier));
    GAP("lava: a new terrain", surfsim_lava_set_terrain(flow, &params.terrain));
    GAP_CANCELLED("lava: advance again", 0.2, surfsim_lava_advance(flow, INFINITY));
    GAP_CANCELLED("lava: a batch", 1, surfsim_lava_batch(flow, &batch));
    surfsim_lava_destroy(flow);
    free(height_m);
}

static surfsim_status advance(surfsim_tectonics *run, uint64_t steps)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_steps = steps;
    return surfsim_tectonics_advance_to(run, &goal);
}

/* A million elements, whose sides have drifted enough for a remesh after 8 steps. */
static surfsim_tectonics *worn_rift(surfsim_remesher method)
{
    rift_case rift = continental_rift(800, 2000);
    rift.box.length_m[1] = 32e3;
    rift.model.check_interval = 8;
    rift.remeshing.method = method;
    rift.remeshing.restores_sides = 1;
    rift.remeshing.max_drift = 1e-5;
    surfsim_tectonics *run;
    GAP("tectonics: create, 10^6 elements", rift_create(ctx, &rift, NULL, &run));
    GAP("tectonics: steps", advance(run, 8));
    return run;
}

static void grid(void)
{
    surfsim_tectonics *run = worn_rift(SURFSIM_REMESHER_GRID);
    GAP("tectonics: a new grid", advance(run, 9));
    surfsim_tectonics_destroy(run);
}

static void local(void)
{
    surfsim_tectonics *run = worn_rift(SURFSIM_REMESHER_LOCAL);
    GAP("tectonics: local remeshing", advance(run, 9));
    surfsim_tectonics_destroy(run);
}

static const char pass_text[] = "pass heavy(int threads, out float total) {\n"
                                "    spawn (threads) {\n"
                                "        float x = thread.rank;\n"
                                "        for (int i = 0; i < 50; i++) x = sqrt(x + i);\n"
                                "        total = reduce(+, x);\n"
                                "    }\n"
                                "}\n"
                                "pass moves(int threads, out float total) {\n"
                                "    spawn (threads) {\n"
                                "        uint key = thread.rank * 2654435761u;\n"
                                "        float a = thread.rank, b = -a, c = a * a;\n"
                                "        thread.sortby(key);\n"
                                "        thread.kill(key % 7 == 0);\n"
                                "        int copy = thread.fork(key % 3);\n"
                                "        thread.put(key % thread.size, c, a);\n"
                                "        float before = scan(+, a + b + copy);\n"
                                "        total = reduce(+, before + c);\n"
                                "    }\n"
                                "}\n";

static void run_pass(surfsim_module *module, const char *name, const char *label)
{
    surfsim_pass *pass;
    require(surfsim_pass_create(module, name, &pass));
    require(surfsim_pass_set(pass, "threads", &(double){THREADS}, 1));
    GAP(label, surfsim_pass_run(pass, NULL));
    surfsim_pass_destroy(pass);
}

static void passes(void)
{
    surfsim_module *module;
    require(surfsim_module_create(ctx, NULL, pass_text, strlen(pass_text), &module));
    run_pass(module, "heavy", "pass: 10^7 threads of 50 roots");
    run_pass(module, "moves", "pass: 10^7 threads sort, kill, fork and put");
    surfsim_module_destroy(module);
}

int main(int argc, char **argv)
{
    const cancel_case cases[] = {
        {"lava", lava}, {"grid", grid}, {"local", local}, {"passes", passes}};
    return run_cancel_cases(cases, sizeof cases / sizeof *cases, argc, argv);
}
