/* A recipe of each model, a sweep and the fits, from the file to the folder of results. */
#include "faults/folder.h"

#include <stdio.h>
#include <surfsim/fit.h>
#include <surfsim/sweep.h>
#include <unistd.h>

#define WAFER                                                                                      \
    "model: wafer\n"                                                                               \
    "wafer: {window: [0, 0, 6, 4], thickness: 3, resolution: 0.5}\n"                               \
    "output: {cutaway: false, stl: true, cuts: {middle: {at: [3, 2]}}}\n"                          \
    "steps:\n"                                                                                     \
    "  - mask: {polygons: [[[1, 1], [5, 1], [5, 3], [1, 3]]], material: resist, thickness: 0.6}\n"
#define VALLEY "terrain: valley.asc\nparameters: {preset: etna_2010}\n"

static const char *const inputs[][2] = {
    {"wafer.yaml", WAFER "  - wet_etch: {etchant: KOH, depth: 0.3}\n"
                         "  - bosch: {cycles: 1, rays: 16}\n"
                         "  - strip: resist\n"},
    {"bosch.yaml", WAFER "  - bosch: {cycles: 1, rays: 16}\n"},
    {"depths.csv", "width (um),depth (um)\n2,0.25\n"},
    {"lava.yaml", "model: lava\n" VALLEY "vents: [{at: [55, 115], rate: {file: rates.csv}}]\n"
                  "barriers: [{line: [[150, 60], [150, 180]], height: 5, start: 20 min}]\n"
                  "mapped_flow: flow.geojson\n"},
    {"rates.csv", "time (h),rate (m3/s)\n0,4\n1,2\n"},
    {"hazard.yaml", "model: lava_hazard\n" VALLEY "vents: [{at: [55, 115]}, {at: [95, 85]}]\n"
                    "classes: [{frequency: 1, rate: {constant: 2, duration: 1 h}}]\n"},
    {"sciara_000000000000.cfg",
     "maximum_steps_(0_for_loop) 10\nstopping_threshold_(height) 0.0\nrefreshing_step 0\n"
     "thickness_visual_threshold 0.0\nPclock 60.0\nPTsol 1140.0\nPTvent 1350.0\nPr(Tsol) 0.4\n"
     "Pr(Tvent) 0.9\nPhc(Tsol) 30.0\nPhc(Tvent) 1.2\nPcool 3.5\nPrho 2500.0\nPepsilon 0.8\n"
     "Psigma 5.67E-08\nPcv 1100\nalgorithm MIN\n"},
    {"sciara_000000000000_EmissionRate.txt",
     "[TIME]\n3600\n[VENT_ID]\n1\n[EMISSION_RATE]\n1\n0.5\n[END]\n"},
    {"sciara_000000000000_Morphology.asc",
     "ncols 4\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n4 3 2 1\n4 3 2 1\n4 3 2 1\n"},
    {"sciara_000000000000_Vents.asc",
     "ncols 4\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n0 0 0 0\n0 1 0 0\n0 0 0 0\n"},
    {"plate.yaml", "model: tectonics\n"
                   "rheology: elasto-plastic\n"
                   "box: {size: [3 km, 2 km, 2 km], resolution: 1 km}\n"
                   "rocks: {crust: {density: 2800}, mantle: {density: 3300}}\n"
                   "layers: [{rock: crust, base: 1 km}, {rock: mantle}]\n"
                   "weak_zones: [{slab: {thickness: 1 km}}]\n"
                   "walls: {x0: {x: -1 cm/yr}, x1: {x: 1 cm/yr}}\n"
                   "steps: 2\n"},
    {"plate.cfg", "[sim]\nmodelname = plate\nmax_steps = 2\noutput_step_interval = 100\n"
                  "[mesh]\nxlength = 3e3\nylength = 2e3\nzlength = 2e3\nresolution = 1e3\n"
                  "mesh_filename = cube.node\n"
                  "[mat]\nrheology_type = elastic\nnum_materials = 2\nrho0 = [2800, 3300]\n"},
    {"cube.node", "8 3 0 0\n1 0 0 -2e3\n2 3e3 0 -2e3\n3 0 2e3 -2e3\n4 3e3 2e3 -2e3\n"
                  "5 0 0 0\n6 3e3 0 0\n7 0 2e3 0\n8 3e3 2e3 0\n"},
    {"cube.ele", "5 4 0\n1 1 2 3 5\n2 4 3 2 8\n3 6 5 8 2\n4 7 8 5 3\n5 2 3 5 8\n"},
    {"flow.geojson", valley_shapes},
};

/* The harness looks for the message in `ctx`. */
static surfsim_status relay(surfsim_status status, const surfsim_recipe *from)
{
    return status < 0 ? surfsim_context_report(ctx, status, surfsim_recipe_message(from)) : status;
}

/* A run is cancelled, once, at the second report of the first stage whose name starts so. */
static const char *stage_to_stop;
static int reports_to_stop;

static void begin_stage(void *user, const char *name)
{
    (void)user;
    if (stage_to_stop && strstr(name, stage_to_stop) == name) {
        stage_to_stop = NULL;
        reports_to_stop = 2;
    }
}

static bool goes_on(void *user, double fraction)
{
    return (reports_to_stop == 0 || --reports_to_stop > 0) && round_goes_on(user, fraction);
}

/* A second try goes on from what the first one left in the folder. */
static surfsim_status load(const char *path, const char *override, surfsim_recipe **out)
{
    const surfsim_context_params context = {sizeof context, NULL, goes_on, NULL, NULL};
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.context = &context;
    params.stage = begin_stage;
    params.overrides = &override;
    params.override_count = override != NULL;
    params.resume = 1;
    const surfsim_status status = surfsim_recipe_load(path, &params, out);
    if (relay(status, *out) < 0)
        surfsim_recipe_destroy(*out);
    return status;
}

static surfsim_recipe *given_recipe(const char *path)
{
    surfsim_recipe *recipe;
    GIVEN_NEW(load(path, NULL, &recipe), recipe, surfsim_recipe_destroy);
    make_out();
    return recipe;
}

static void run_recipe(const char *path)
{
    surfsim_recipe *recipe = given_recipe(path);
    CALL(relay(surfsim_recipe_run(recipe, "out"), recipe));
    note_out();
}

static surfsim_status run_until_stopped(surfsim_recipe *recipe, const char *stage)
{
    stage_to_stop = stage;
    const surfsim_status status = relay(surfsim_recipe_run(recipe, "out"), recipe);
    EXPECT(status < 0 || (status == SURFSIM_CANCELLED && access("out/checkpoint.bin", F_OK) == 0));
    stage_to_stop = NULL;
    reports_to_stop = 0;
    return status < 0 ? status : SURFSIM_OK;
}

/* Faults then also fall within the writing and the reading of a checkpoint. */
static void stop_and_resume(const char *path, const char *stage)
{
    surfsim_recipe *recipe = given_recipe(path);
    CALL(run_until_stopped(recipe, stage));
    cancel_too();
    CALL(relay(surfsim_recipe_run(recipe, "out"), recipe));
    note_out();
}

/* Apart from the runs, which take far longer. */
static void recipes_are_loaded(void)
{
    const char *const files[][2] = {{"wafer.yaml", "steps.2.depth=0.4"},
                                    {"lava.yaml", "barriers.1.height=6"},
                                    {"hazard.yaml", NULL},
                                    {"sciara_000000000000.cfg", "steps=5"},
                                    {"plate.yaml", NULL},
                                    {"plate.cfg", "sim.max_steps=3"}};
    for (size_t n = 0; n < sizeof files / sizeof *files; n++) {
        surfsim_recipe *recipe;
        CALL_NEW(load(files[n][0], files[n][1], &recipe), recipe, surfsim_recipe_destroy);
    }
}

static void wafer_recipe(void)
{
    stop_and_resume("wafer.yaml", "step 2");
}

static void lava_recipe(void)
{
    stop_and_resume("lava.yaml", "flowing");
}

static void hazard_recipe(void)
{
    run_recipe("hazard.yaml");
}

static void tectonic_recipe(void)
{
    stop_and_resume("plate.yaml", "frame");
}

static void dynearthsol_project(void)
{
    stop_and_resume("plate.cfg", "writing");
}

static void sweep_of_flows(void)
{
    surfsim_recipe *recipe = given_recipe("sciara_000000000000.cfg");
    surfsim_sweep_params params;
    surfsim_sweep_params_init(&params, sizeof params);
    params.vary = (const char *const[]){"steps=2,4"};
    params.vary_count = 1;
    CALL(relay(surfsim_recipe_sweep(recipe, &params, "out"), recipe));
    note_out();
}

static void fit(const char *path, const char *measurements, const char *vary, uint64_t runs)
{
    surfsim_recipe *recipe = given_recipe(path);
    surfsim_fit_params params;
    surfsim_fit_params_init(&params, sizeof params);
    params.measurements = measurements;
    params.vary = &vary;
    params.vary_count = 1;
    params.runs = runs;
    CALL(relay(surfsim_recipe_fit(recipe, &params, "out"), recipe));
    note_out();
}

static void fit_of_a_flow(void)
{
    fit("lava.yaml", NULL, "parameters.cooling", 3);
}

static void fit_of_an_etch(void)
{
    fit("bosch.yaml", "depths.csv", "steps.2.depth_per_cycle", 0);
}

static int write_inputs(void **state)
{
    if (folder_setup(state) != 0)
        return -1;
    write_valley();
    for (size_t n = 0; n < sizeof inputs / sizeof *inputs; n++)
        scratch_text(inputs[n][0], inputs[n][1]);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(recipes_are_loaded, 40),
        LONG_SCENARIO(wafer_recipe, 2, 32),
        LONG_SCENARIO(lava_recipe, 3, 4),
        LONG_SCENARIO(hazard_recipe, 3, 4),
        LONG_SCENARIO(tectonic_recipe, 2, 16),
        LONG_SCENARIO(dynearthsol_project, 1, 32),
        SCENARIO(sweep_of_flows, 10),
        LONG_SCENARIO(fit_of_a_flow, 2, 8),
        SAMPLED_SCENARIO(fit_of_an_etch, 1, 64),
    };
    return cmocka_run_group_tests(tests, write_inputs, folder_teardown);
}
