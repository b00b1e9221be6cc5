/* Remeshing within runs of the solver. */
#include "runs.h"

static void a_rift_is_stretched_by_half(void **state)
{
    (void)state;
    for (int is_box = 0; is_box < 2; is_box++) {
        rift_case rift = continental_rift(4e3, 700);
        rift.box.length_m[1] = rift.box.resolution_m;
        rift.remeshing.restores_bottom = 1;
        rift.remeshing.min_quality = 0.4;
        surfsim_tectonics *run = start_rift(&rift, is_box);
        rift_record record;
        assert_ok(rift_stretch(run, &rift, 0.5, &record));
        print_message("%d remeshes; %zu to %zu elements; volume %.4f, jump %.4f, swing %.4f\n",
                      (int)record.end.remeshes, record.first_elements, record.most_elements,
                      record.volume_change, record.force_jump, record.force_swing);
        assert_in_range(record.end.remeshes, 10, 30);
        assert_true(record.volume_change < 0.01);
        assert_true(record.force_jump < 0.03);
        /* The bottom lets in nearly half as much again. */
        assert_in_range(record.most_elements, record.first_elements, 1.6 * record.first_elements);
        surfsim_tectonics_destroy(run);
    }
}

/* Unrelaxed, the mapped stress of this mesh raises the force by 5 % for a while. */
static void the_plate_force_stays_calm(void **state)
{
    (void)state;
    rift_case rift = continental_rift(4e3, 2000);
    rift.remeshing.min_quality = 0.67;
    surfsim_tectonics *run = start_rift(&rift, false);
    rift_record record;
    assert_ok(rift_stretch(run, &rift, 0.11, &record));
    assert_true(record.end.remeshes >= 2);
    assert_true(record.force_jump < 0.03);
    assert_true(record.force_swing > 0 && record.force_swing < 0.03);
    surfsim_tectonics_destroy(run);
}

static surfsim_tectonics_totals sink(int32_t method)
{
    rift_case rift = continental_rift(8e3, 2000);
    rift.model.water_load = 1;
    rift.model.sea_level_m = 15e3;
    rift.model.min_viscosity_pa_s = 1e19;
    rift.model.check_interval = 10;
    rift.remeshing.method = method;
    rift.remeshing.restores_bottom = rift.remeshing.restores_sides = 1;
    rift.remeshing.max_drift = 1 / rift.remeshing.resolution_m;
    surfsim_tectonics *run = start_rift(&rift, true);
    run_to_step(run, 600);
    assert_true(method == SURFSIM_REMESHER_NONE || describe(run).remeshes >= 15);
    surfsim_tectonics_totals totals = {.size = sizeof totals};
    assert_ok(surfsim_tectonics_measure(run, &totals));
    surfsim_tectonics_destroy(run);
    return totals;
}

/* The water puts the model 150 MPa out of balance. Each remesh cuts off a metre, or 0.03 MPa. */
static void a_sinking_model_keeps_its_course(void **state)
{
    (void)state;
    const surfsim_tectonics_totals left_alone = sink(SURFSIM_REMESHER_NONE);
    for (int is_grid = 0; is_grid < 2; is_grid++) {
        const surfsim_tectonics_totals remeshed =
            sink(is_grid ? SURFSIM_REMESHER_GRID : SURFSIM_REMESHER_LOCAL);
        for (int axis = 0; axis < 3; axis++)
            assert_near(remeshed.mean_stress_pa[axis], left_alone.mean_stress_pa[axis], 1e5);
    }
}

static void bands_dip_between_roscoe_and_coulomb(void **state)
{
    (void)state;
    for (int dilation_deg = 0; dilation_deg <= 10; dilation_deg += 10) {
        rift_case plate = brittle_plate(8e3 / 12, 2e4);
        plate.rocks[0].dilation_deg[0] = plate.rocks[0].dilation_deg[1] = dilation_deg;
        surfsim_tectonics *run = start_rift(&plate, true);
        rift_record record;
        double dip_deg;
        assert_ok(rift_stretch(run, &plate, 0.005, &record));
        assert_ok(rift_band_dip(run, &plate, &dip_deg));
        assert_true(record.end.remeshes >= 4);
        const double roscoe_deg = 45 + dilation_deg / 2.0, coulomb_deg = 45 + 30 / 2.0;
        assert_near(dip_deg, (roscoe_deg + coulomb_deg) / 2, (coulomb_deg - roscoe_deg) / 2);
        surfsim_tectonics_destroy(run);
    }
}

static void assert_same_state(surfsim_tectonics *a, surfsim_tectonics *b)
{
    const saved_state first = save(a), second = save(b);
    assert_int_equal(first.size, second.size);
    assert_true(memcmp(first.bytes, second.bytes, first.size) == 0);
    test_free(first.bytes);
    test_free(second.bytes);
}

static void saving_and_loading_change_no_bit(void **state)
{
    (void)state;
    for (int is_box = 0; is_box < 2; is_box++) {
        const rift_case rift = restless_rift();
        surfsim_tectonics *whole = start_rift(&rift, is_box), *broken = start_rift(&rift, is_box);
        run_to_step(whole, 720);
        assert_true(describe(whole).remeshes >= 3);
        for (uint64_t step = 90; step <= 720; step += 90) {
            run_to_step(broken, step);
            saved_state saved = save(broken);
            surfsim_tectonics_destroy(broken);
            assert_ok(surfsim_tectonics_load(ctx, test_take, &saved, &broken));
            test_free(saved.bytes);
        }
        assert_same_state(whole, broken);
        surfsim_tectonics_destroy(whole);
        surfsim_tectonics_destroy(broken);
    }
}

static void a_cancelled_remesh_leaves_the_old_mesh(void **state)
{
    (void)state;
    const rift_case rift = restless_rift();
    surfsim_tectonics *whole = start_rift(&rift, false), *broken = start_rift(&rift, false);
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_steps = 1000;
    goal.pauses_at_remesh = 1;
    assert_int_equal(surfsim_tectonics_advance_to(whole, &goal), SURFSIM_PAUSED);
    run_to_step(broken, describe(whole).time_steps);
    int calls = 1;
    for (; describe(broken).remeshes == 0; calls += 1 + calls / 4) {
        test_cancel_after(calls);
        const surfsim_status status = surfsim_tectonics_advance_to(broken, &goal);
        test_cancel_after(0);
        assert_int_equal(status, describe(broken).remeshes ? SURFSIM_PAUSED : SURFSIM_CANCELLED);
    }
    assert_true(calls > 10);
    assert_same_state(whole, broken);
    surfsim_tectonics_destroy(whole);
    surfsim_tectonics_destroy(broken);
}

static void a_test_that_no_mesh_passes_brings_few_remeshes(void **state)
{
    (void)state;
    rift_case rift = continental_rift(8e3, 1e4);
    rift.remeshing.min_quality = 0.95;
    for (int is_box = 0; is_box < 2; is_box++) {
        surfsim_tectonics *run = start_rift(&rift, is_box);
        test_take_warnings();
        run_to_step(run, 500);
        assert_int_equal(describe(run).remeshes, !is_box);
        assert_int_equal(strstr(test_take_warnings(), "still fails the test") != NULL, !is_box);
        surfsim_tectonics_destroy(run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rift_is_stretched_by_half),
        cmocka_unit_test(the_plate_force_stays_calm),
        cmocka_unit_test(a_sinking_model_keeps_its_course),
        cmocka_unit_test(bands_dip_between_roscoe_and_coulomb),
        cmocka_unit_test(saving_and_loading_change_no_bit),
        cmocka_unit_test(a_cancelled_remesh_leaves_the_old_mesh),
        cmocka_unit_test(a_test_that_no_mesh_passes_brings_few_remeshes)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
