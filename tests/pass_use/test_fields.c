/* Passes on the simulators' fields, from C. */
#include "core/compute.h"
#include "support/probes.h"
#include "support/support.h"

#include <stdlib.h>

enum {
    COLUMNS = 24,
    ROWS = 8,
    CELLS = COLUMNS * ROWS,
    WALL_COLUMN = 9
};

static const char text[] =
    "pass survey(in float f[], out float total, out int3 cells, out float3 apart, out float3 at) "
    "{\n"
    "    spawn (len(f)) { total = reduce(+, isnan(f[thread.rank]) ? 0 : f[thread.rank]); }\n"
    "    cells = shape(f); apart = spacing(f); at = origin(f);\n"
    "}\n"
    "pass wall(inout float ground[], int column, float by_m, int stray) {\n"
    "    spawn (len(ground)) {\n"
    "        if (thread.rank % shape(ground).x == column) ground[thread.rank + stray] += by_m;\n"
    "    }\n"
    "}\n";

static surfsim_module *module;
static surfsim_pass *survey, *wall;
static const surfsim_field_binding ground = {"ground", NULL};

static int setup(void **state)
{
    return test_setup(state) || surfsim_module_create(ctx, NULL, text, strlen(text), &module) ||
           surfsim_pass_create(module, "survey", &survey) ||
           surfsim_pass_create(module, "wall", &wall);
}

static int teardown(void **state)
{
    surfsim_pass_destroy(survey);
    surfsim_pass_destroy(wall);
    surfsim_module_destroy(module);
    return test_teardown(state);
}

static double number(const surfsim_view *view, size_t index)
{
    return view->type == SURFSIM_FLOAT64 ? ((const double *)view->data)[index]
                                         : ((const float *)view->data)[index];
}

/* What a run moves when no field is bound: the pass's scalars. */
static uint64_t bytes_of_scalars(surfsim_pass *pass, const char *array)
{
    const surfsim_view empty = {sizeof empty, .type = SURFSIM_FLOAT32};
    assert_ok(surfsim_pass_bind_array(pass, array, &empty));
    const uint64_t before = test_counters().bytes_copied;
    assert_ok(surfsim_pass_run(pass, NULL));
    return test_counters().bytes_copied - before;
}

/* The pass must see what `view` shows, and move only its few scalars. */
static void check_survey(surfsim_fields *fields, const char *name, const surfsim_view *view)
{
    const surfsim_field_binding binding = {"f", name};
    const size_t count = (size_t)(view->shape[0] * view->shape[1] * view->components);
    const uint64_t scalars = bytes_of_scalars(survey, "f");
    assert_ok(surfsim_pass_run_on(survey, fields, &binding, 1, NULL));
    const surfsim_counters before = test_counters();
    assert_ok(surfsim_pass_run_on(survey, fields, &binding, 1, NULL));
    assert_int_equal(test_counters().bytes_copied - before.bytes_copied, scalars);
    assert_int_equal(test_counters().device_bytes, before.device_bytes);

    double expected = 0, total, cells[3], apart[3], at[3];
    for (size_t i = 0; i < count; i++)
        expected += isnan(number(view, i)) ? 0 : number(view, i);
    assert_ok(surfsim_pass_get(survey, "total", &total, 1));
    assert_ok(surfsim_pass_get(survey, "cells", cells, 3));
    assert_ok(surfsim_pass_get(survey, "apart", apart, 3));
    assert_ok(surfsim_pass_get(survey, "at", at, 3));
    assert_true(expected != 0);
    assert_near(total, expected, 1e-5 * fabs(expected));
    for (int axis = 0; axis < 2; axis++) {
        assert_int_equal(cells[axis], view->shape[axis]);
        assert_near(apart[axis], view->spacing[axis], 1e-6);
        assert_near(at[axis], view->origin[axis], 1e-4);
    }
}

static void check_wafer(surfsim_wafer *wafer)
{
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_wafer_map(wafer, "height", &view));
    check_survey(surfsim_wafer_fields(wafer), "height", &view);
    surfsim_wafer_unmap(wafer, &view);
}

static void wet_and_dry_wafers_lend_their_fields(void **state)
{
    (void)state;
    /* The etches have their own tests in the other form and under Oclgrind, and compile slowly. */
    if (test_is_simulated() || ss_device_of(ctx)->gpu_form)
        return;
    surfsim_wafer_params params;
    surfsim_wafer_params_init(&params, sizeof params);
    params.window_um[2] = 24;
    params.window_um[3] = params.thickness_um = 16;
    params.resolution_um = 1;
    surfsim_wafer *wafer;
    assert_ok(surfsim_wafer_create(ctx, &params, &wafer));
    surfsim_etchant_params bath;
    surfsim_etchant_params_init(&bath, sizeof bath);
    bath.name = "KOH";
    surfsim_etchant *etchant;
    assert_ok(surfsim_etchant_create(ctx, &bath, &etchant));
    const surfsim_wet_etch_params wet = {sizeof wet, etchant, 200, .side = SURFSIM_SIDE_TOP};
    assert_ok(surfsim_wafer_wet_etch(wafer, &wet));
    check_wafer(wafer);
    const surfsim_isotropic_etch_params dry = {sizeof dry, &(surfsim_etch_rate){"silicon", 1}, 1, 2,
                                               .side = SURFSIM_SIDE_TOP};
    assert_ok(surfsim_wafer_isotropic_etch(wafer, &dry));
    check_wafer(wafer);

    surfsim_fields *fields = surfsim_wafer_fields(wafer);
    assert_fails(
        surfsim_pass_check_fields(wall, fields, &(surfsim_field_binding){"ground", "height"}, 1),
        SURFSIM_ERR_ARGUMENT, "cannot write the field \"height\"");
    assert_fails(surfsim_pass_check_fields(survey, fields,
                                           &(surfsim_field_binding){"f", "layer0.bricks"}, 1),
                 SURFSIM_ERR_ARGUMENT, "short");
    assert_fails(surfsim_pass_run_on(survey, fields, &(surfsim_field_binding){"f", NULL}, 1, NULL),
                 SURFSIM_ERR_ARGUMENT, "there is no field \"f\"");
    surfsim_etchant_destroy(etchant);
    surfsim_wafer_destroy(wafer);
    /* No binding outlives its run. */
    assert_int_equal(surfsim_pass_run(survey, NULL), SURFSIM_ERR_ARGUMENT);
}

static void tectonics_lends_its_fields(void **state)
{
    (void)state;
    if (test_is_simulated() || ss_device_of(ctx)->gpu_form)
        return;
    surfsim_tectonics_box box;
    surfsim_tectonics_box_init(&box, sizeof box);
    box.length_m[0] = box.length_m[1] = box.length_m[2] = 3000;
    box.resolution_m = 1000;
    surfsim_tectonics_params params;
    surfsim_tectonics_params_init(&params, sizeof params);
    params.box = &box;
    surfsim_tectonics *tectonics;
    assert_ok(surfsim_tectonics_create(ctx, &params, &tectonics));
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_tectonics_map(tectonics, "stress", &view));
    check_survey(surfsim_tectonics_fields(tectonics), "stress", &view);
    surfsim_tectonics_unmap(tectonics, &view);
    surfsim_tectonics_destroy(tectonics);
}

/* A valley that falls to the east, with lava that does not cool. */
static surfsim_lava *make_flow(void)
{
    double height_m[CELLS];
    for (int cell = 0; cell < CELLS; cell++)
        height_m[cell] = 1000.1 - 3.3 * (cell % COLUMNS) + 4 * abs(cell / COLUMNS - ROWS / 2);
    surfsim_lava_model model;
    surfsim_lava_model_init(&model, sizeof model);
    model.cooling = 0;
    surfsim_lava_params params;
    surfsim_lava_params_init(&params, sizeof params);
    params.terrain = (surfsim_terrain){height_m, COLUMNS, ROWS, {0, 0}, 10};
    params.model = &model;
    surfsim_lava *lava;
    assert_ok(surfsim_lava_create(ctx, &params, &lava));
    const surfsim_vent vent = {(double[]){65, 35}, 1, (double[]){0, 1200}, (double[]){2, 2}, 2};
    assert_ok(surfsim_lava_add_vent(lava, &vent));
    return lava;
}

static surfsim_status raise_wall(surfsim_lava *lava, double by_m, double stray)
{
    assert_ok(surfsim_pass_set(wall, "column", &(double){WALL_COLUMN}, 1));
    assert_ok(surfsim_pass_set(wall, "by_m", &by_m, 1));
    assert_ok(surfsim_pass_set(wall, "stray", &stray, 1));
    return surfsim_pass_run_on(wall, surfsim_lava_fields(lava), &ground, 1, NULL);
}

static void add_barrier(surfsim_lava *lava, double by_m)
{
    const double x_m = 10 * WALL_COLUMN + 5;
    const surfsim_barrier barrier = {sizeof barrier, (double[]){x_m, 1, x_m, 79}, 2,
                                     .height_m = by_m};
    assert_ok(surfsim_lava_add_barrier(lava, &barrier));
}

/* Advances both, which must then be alike to the bit, and gives the lava's last column. */
static int64_t advance_alike(surfsim_lava *flows[2], double time_s)
{
    saved_state saved[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        assert_ok(surfsim_lava_advance(flows[i], time_s));
        assert_ok(surfsim_lava_save(flows[i], test_append, &saved[i]));
    }
    assert_int_equal(saved[0].size, saved[1].size);
    assert_memory_equal(saved[0].bytes, saved[1].bytes, saved[0].size);
    test_free(saved[0].bytes);
    test_free(saved[1].bytes);
    surfsim_lava_info info = {.size = sizeof info};
    assert_ok(surfsim_lava_describe(flows[0], &info));
    return info.bounds[2] - 1;
}

static void a_written_ground_acts_as_a_barrier_does(void **state)
{
    (void)state;
    surfsim_lava *flows[2] = {make_flow(), make_flow()};
    advance_alike(flows, 120);
    assert_ok(raise_wall(flows[0], 32, 0));
    add_barrier(flows[1], 32);
    if (!test_is_simulated()) {
        assert_int_equal(advance_alike(flows, 120 * 400), WALL_COLUMN - 1);
        /* The pond is asleep by now, and only the write can wake it. */
        assert_ok(raise_wall(flows[0], -32, 0));
        add_barrier(flows[1], -32);
        assert_true(advance_alike(flows, 120 * 420) > WALL_COLUMN);
    }
    advance_alike(flows, test_is_simulated() ? 240 : 120 * 421);
    surfsim_lava_destroy(flows[0]);
    surfsim_lava_destroy(flows[1]);
}

static void lava_keeps_its_bits_unless_a_write_succeeds(void **state)
{
    (void)state;
    if (test_is_simulated())
        return;
    surfsim_lava *flows[2] = {make_flow(), make_flow()}, *lava = flows[0];
    assert_ok(surfsim_lava_advance(lava, 600));
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_lava_map(lava, "temperature", &view));
    check_survey(surfsim_lava_fields(lava), "temperature", &view);
    assert_fails(raise_wall(lava, 1, 0), SURFSIM_ERR_BUSY, "unmap");
    surfsim_lava_unmap(lava, &view);
    const uint64_t scalars = bytes_of_scalars(wall, "ground"),
                   copied = test_counters().bytes_copied;
    assert_ok(raise_wall(lava, 0, 0));
    assert_int_equal(test_counters().bytes_copied - copied,
                     scalars + sizeof(uint32_t)); /* a flag */
    assert_fails(raise_wall(lava, 5, COLUMNS), SURFSIM_ERR_ARGUMENT, "pass:7:");
    assert_fails(raise_wall(lava, 1e9, 0), SURFSIM_ERR_ARGUMENT, "row 0, column 9");
    assert_fails(raise_wall(lava, NAN, 0), SURFSIM_ERR_ARGUMENT, "row 0, column 9");
    advance_alike(flows, 2400);
    surfsim_lava_destroy(flows[0]);
    surfsim_lava_destroy(flows[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wet_and_dry_wafers_lend_their_fields),
        cmocka_unit_test(tectonics_lends_its_fields),
        cmocka_unit_test(a_written_ground_acts_as_a_barrier_does),
        cmocka_unit_test(lava_keeps_its_bits_unless_a_write_succeeds),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
