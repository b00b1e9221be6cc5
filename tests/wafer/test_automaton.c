/* The automaton's kernels, site by site, against the event-driven reference. */
#include "wafer/reference.h"
#include "wafer/wet/pools.h"
#include "wafer/wet/step.h"

/* An etch that has run to its end with its atoms still in memory. */
typedef struct atoms {
    ss_wet_step step;
    const uint32_t *tree, *planes;
} atoms;

static atoms *run_kernels(surfsim_wafer *wafer, double minutes, surfsim_stepping stepping)
{
    atoms *run = test_calloc(1, sizeof *run);
    surfsim_wet_etch_params params = etch_params(minutes, SURFSIM_SIDE_TOP);
    params.stepping = stepping;
    run->step.shape = SS_DEFAULT_STORAGE_SHAPE;
    assert_ok(ss_wet_plan_create(wafer, &params, &run->step.plan));
    run->step.bodies[0] = wafer->layers[0].field;
    assert_ok(ss_wet_leg_begin(wafer, &run->step));
    ss_automaton *automaton = &run->step.leg.automaton;
    for (bool arrived = false; !arrived;)
        assert_ok(ss_automaton_run(automaton, run->step.plan.end, run->step.plan.end, &arrived));
    assert_ok(ss_buffer_map(ctx, &automaton->tree, SS_READ, (void **)&run->tree));
    assert_ok(ss_buffer_map(ctx, &automaton->planes, SS_READ, (void **)&run->planes));
    return run;
}

static void release(atoms *run)
{
    ss_buffer_unmap(ctx, &run->step.leg.automaton.tree, run->tree);
    ss_buffer_unmap(ctx, &run->step.leg.automaton.planes, run->planes);
    ss_wet_leg_release(ctx, &run->step.leg);
    test_free(run);
}

/* For a site inside the wafer, with the default shape of storage. */
static bool is_present(const atoms *run, int x, int y, int z)
{
    const ss_lattice *lattice = &run->step.leg.automaton.params.lattice;
    const int s = x & 1, cell[3] = {(z - x + y - s) / 4, (z - x - y + s) / 4, (x - s) / 2};
    const int node_edge = 1 << DEFAULT_TREE_BITS, padded = DEFAULT_CORE + 2 * HALO;
    int root = 0, child = 0, bit = s;
    for (int axis = 2; axis >= 0; axis--) {
        const int from_first = cell[axis] - lattice->first_site[axis],
                  brick = from_first / DEFAULT_CORE;
        root = root * ((lattice->bricks[axis] - 1) / node_edge + 1) + brick / node_edge;
        child = child * node_edge + brick % node_edge;
        bit = bit * padded + from_first % DEFAULT_CORE + HALO;
    }
    const uint32_t untouched = 0, first = 3;
    const uint32_t entry = run->tree[root] == untouched
                               ? untouched
                               : run->tree[run->tree[root] - first + (uint32_t)child];
    if (entry < first)
        return entry == untouched;
    return run->planes[(entry - first) * BIT_PLANES * (2 * padded * padded * padded / 32) +
                       bit / 32] >>
               bit % 32 &
           1;
}

static size_t count_differences(const atoms *run, const reference *crystal)
{
    size_t differences = 0;
    const int half = crystal->period / 2;
    for (int x = crystal->low_x + 9; x <= 0; x++)
        for (int y = 1 - half; y <= half; y++)
            for (int z = 1 - half; z <= half; z++)
                if (reference_is_site(x, y, z))
                    differences +=
                        is_present(run, x, y, z) != reference_at(crystal, x, y, z)->present;
    return differences;
}

/* An irregular island, so that every kind of edge and corner is undercut. */
static surfsim_wafer *island_wafer(int cells, double thickness, uint64_t seed)
{
    surfsim_wafer_params params = wafer_params(cells, cells, thickness);
    memcpy(params.x_axis, (double[]){0, 1, 0}, sizeof params.x_axis);
    params.sides = SURFSIM_BOUNDARY_PERIODIC;
    surfsim_wafer *wafer = make_wafer(params);
    double xy[7][2];
    for (int n = 0; n < 7; n++) {
        const double radius = cells * (0.25 + 0.2 * test_random(&seed)),
                     angle = (n + 0.5 * test_random(&seed)) * 360 / 7 * DEGREE;
        xy[n][0] = radius * cos(angle);
        xy[n][1] = radius * sin(angle);
    }
    surfsim_mask_params mask = mask_params(xy[0], &(size_t){7});
    mask.drawn = SURFSIM_DRAWN_COVERED;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    return wafer;
}

static void compare(int cells, double minutes, uint64_t seed, surfsim_stepping stepping,
                    double allowed_percent)
{
    surfsim_wafer *wafer = island_wafer(cells, 12, seed);
    const reference crystal = reference_etch(wafer, koh, minutes);
    atoms *run = run_kernels(wafer, minutes, stepping);
    const size_t differences = count_differences(run, &crystal);
    print_message("    %zu of %zu removals differ\n", differences, crystal.removed);
    assert_true(crystal.removed > 1000);
    assert_near(100.0 * (double)differences / (double)crystal.removed, 0, allowed_percent);
    assert_near(run->step.leg.automaton.control.removed_low, (double)crystal.removed,
                (double)differences);
    release(run);
    test_free(crystal.sites);
    surfsim_wafer_destroy(wafer);
}

static void exact_steps_match_the_reference(void **state)
{
    (void)state;
    compare(20, 2.5 / R100 + 0.1, 1, SURFSIM_STEPPING_EXACT, 0);
    compare(13, 1.5 / R100 + 0.2, 2, SURFSIM_STEPPING_EXACT, 0);
}

static void constant_steps_stay_close_to_the_reference(void **state)
{
    (void)state;
    compare(48, 6 / R100 + 0.15, 3, SURFSIM_STEPPING_CONSTANT, 0.3);
    compare(37, 4 / R100 + 0.15, 4, SURFSIM_STEPPING_CONSTANT, 0.3);
}

static double plain_distance(const reference *crystal, double x, double y, double z)
{
    double gone = 0, all = 0;
    for (int up = (int)(4 * z) - 5; up <= (int)(4 * z) + 6; up++) {
        for (int n = 0; n < 11 * 11; n++) {
            const int along = (int)(4 * x) - 5 + n % 11, across = (int)(4 * y) - 5 + n / 11;
            const double inside = 1 - pow(along / 4.0 - x, 2) - pow(across / 4.0 - y, 2) -
                                  pow(reference_height(up) - z, 2);
            if (inside <= 0 || !reference_is_site(up, along, across))
                continue;
            all += inside * inside;
            gone += reference_at(crystal, up, along, across)->present ? 0 : inside * inside;
        }
    }
    double low = -1, high = 1;
    for (int halving = 0; halving < 30; halving++) {
        const double d = (low + high) / 2;
        *(0.5 + 35.0 / 32 * (d - pow(d, 3) + 0.6 * pow(d, 5) - pow(d, 7) / 7) < gone / all
              ? &low
              : &high) = d;
    }
    return low;
}

static void carving_matches_a_plain_sum_over_atoms(void **state)
{
    (void)state;
    const double minutes = 2.5 / R100 + 0.1;
    surfsim_wafer *wafer = island_wafer(20, 12, 1);
    const reference crystal = reference_etch(wafer, koh, minutes);
    surfsim_wet_etch_params params = etch_params(minutes, SURFSIM_SIDE_TOP);
    params.stepping = SURFSIM_STEPPING_EXACT;
    assert_ok(surfsim_wafer_wet_etch(wafer, &params));
    float *voxels = read_voxels(&wafer->layers[0].field, -6, 0);
    int near_surface = 0;
    for (int n = 0; n < 20 * 20 * 6; n++) {
        const int i = n % 20, j = n / 20 % 20, k = n / 400 - 6;
        const double expected = fmax(plain_distance(&crystal, i - 9.5, j - 9.5, k + 0.5), k + 0.5);
        assert_true((voxels[n] < 0) == (expected < 0) || fabs(expected) < 0.001);
        if (fabs(expected) < 0.7)
            assert_near(voxels[n], expected, 0.002);
        near_surface += fabs(expected) < 0.7;
    }
    assert_true(near_surface > 400);
    test_free(voxels);
    test_free(crystal.sites);
    surfsim_wafer_destroy(wafer);
}

/* The tick at which a bare wafer's floor is next due, which must be the same in every brick. */
static uint32_t floor_due(int cells, double minutes)
{
    surfsim_wafer *wafer = make_wafer(wafer_params(cells, cells, 30));
    atoms *run = run_kernels(wafer, minutes, SURFSIM_STEPPING_CONSTANT);
    const ss_automaton *automaton = &run->step.leg.automaton;
    const ss_alarm *alarms;
    assert_ok(ss_buffer_map(ctx, &automaton->alarms, SS_READ, (void **)&alarms));
    uint32_t first = DUE_NEVER;
    for (size_t slot = 0; slot < automaton->control.slots_used; slot++) {
        const uint32_t due = alarms[slot * ss_alarm_spacing(automaton)].due;
        first = first >= DUE_TO_RETIRE ? due : first;
        assert_true(due == first || due >= DUE_TO_RETIRE);
    }
    assert_true(first < DUE_TO_RETIRE);
    ss_buffer_unmap(ctx, &automaton->alarms, alarms);
    release(run);
    surfsim_wafer_destroy(wafer);
    return first;
}

/* In the narrow window every brick is near a side, and hears of each removal by itself. */
static void sheets_keep_time_with_single_atoms(void **state)
{
    (void)state;
    assert_int_equal(floor_due(56, 16.1 / R100), floor_due(6, 16.1 / R100));
}

static const ss_storage_shape small_bricks_in_an_octree = {{6, 4, 8}, 4, 1};

static void shape_of_storage_changes_no_bit(void **state)
{
    (void)state;
    const surfsim_wet_etch_params params = etch_params(9, SURFSIM_SIDE_BOTH);
    surfsim_wafer *usual = island_wafer(40, 20, 5), *other = island_wafer(40, 20, 5);
    assert_ok(surfsim_wafer_wet_etch(usual, &params));
    assert_ok(ss_wafer_wet_etch(other, &params, small_bricks_in_an_octree));
    assert_true(height_difference(usual, other) == 0);
    assert_int_equal(etch_report(usual).atoms_removed, etch_report(other).atoms_removed);
    assert_int_equal(etch_report(usual).surface_atoms, etch_report(other).surface_atoms);
    surfsim_wafer_destroy(usual);
    surfsim_wafer_destroy(other);
}

static void saved_atoms_load_into_another_shape_of_storage(void **state)
{
    (void)state;
    surfsim_wet_etch_params params = etch_params(9, SURFSIM_SIDE_TOP);
    surfsim_wafer *unbroken = island_wafer(40, 20, 5), *broken = island_wafer(40, 20, 5);
    assert_ok(surfsim_wafer_wet_etch(unbroken, &params));
    params.pause_every_s = 100;
    surfsim_status status = surfsim_wafer_wet_etch(broken, &params);
    for (int pause = 0; status == SURFSIM_PAUSED; status = surfsim_wafer_resume(broken)) {
        broken = reloaded(broken);
        if (pause++ % 2 == 0)
            broken->unfinished->shape = small_bricks_in_an_octree;
    }
    assert_ok(status);
    assert_true(height_difference(unbroken, broken) == 0);
    assert_int_equal(etch_report(unbroken).atoms_removed, etch_report(broken).atoms_removed);
    surfsim_wafer_destroy(unbroken);
    surfsim_wafer_destroy(broken);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_steps_match_the_reference),
        cmocka_unit_test(constant_steps_stay_close_to_the_reference),
        cmocka_unit_test(carving_matches_a_plain_sum_over_atoms),
        cmocka_unit_test(sheets_keep_time_with_single_atoms),
        cmocka_unit_test(shape_of_storage_changes_no_bit),
        cmocka_unit_test(saved_atoms_load_into_another_shape_of_storage),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
