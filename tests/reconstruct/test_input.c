/* Points and parameters that are wrong or awkward, and cancelling. */
#include "clouds.h"
#include "geometry/poisson/samples.h"

#include <stdlib.h>

static void assert_refused(const cloud *given, surfsim_reconstruction_params params,
                           const char *part)
{
    surfsim_reconstruction *result;
    assert_fails(surfsim_reconstruction_create(ctx, &params, (const double *)given->points, NULL,
                                               given->count, &result),
                 SURFSIM_ERR_ARGUMENT, part);
    assert_null(result);
}

static void points_that_span_no_surface_are_refused(void **state)
{
    (void)state;
    cloud *given = scan_pit(10, 10);
    given->points[37].y = NAN;
    given->points[50].x = INFINITY;
    assert_refused(given, at_depth(0), "point 37 is");
    for (size_t i = 0; i < given->count; i++)
        given->points[i] = (ss_vec3){1, 2, 3};
    assert_refused(given, at_depth(0), "every point is at (1, 2, 3)");
    for (size_t i = 0; i < given->count; i++)
        given->points[i] = ss_scale((ss_vec3){0.1, -0.7, 0.3}, (double)((i + 50) % 100) + 4e6);
    assert_refused(given, at_depth(0), "all 100 points lie on one line");
    given->points[0].x = 1e300;
    assert_refused(given, at_depth(0), "double precision cannot resolve");
    given->count = 0;
    assert_refused(given, at_depth(0), "the point count is 0");

    surfsim_reconstruction *result;
    assert_fails(surfsim_reconstruction_create(ctx, NULL, NULL, NULL, 5, &result),
                 SURFSIM_ERR_ARGUMENT, "the array is NULL");
}

static void a_few_points_make_a_solid(void **state)
{
    (void)state;
    const outcome made = reconstructed(scan_pit(2, 2), false, at_depth(0));
    assert_int_equal(made.info.shape, SURFSIM_CLOUD_SCAN);
    assert_near(mesh_volume(made.mesh), 4 * 0.1, 0.1);
}

static void bad_parameters_are_named(void **state)
{
    (void)state;
    cloud *pit = scan_pit(20, 20);
    assert_refused(pit, at_depth(13), "depth is 13; it must be from 4 to 12");
    assert_refused(pit, at_depth(3), "depth is 3");
    surfsim_reconstruction_params params = at_depth(0);
    params.floor_z = -0.5;
    assert_refused(pit, params, "it must lie below the lowest point");
    params.floor_z = -INFINITY;
    assert_refused(pit, params, "the floor is -inf");
    params.sensor[1] = NAN;
    assert_refused(pit, params, "sensor");
    params.neighbours = 65;
    assert_refused(pit, params, "neighbours is 65");
    params.orientation = 4;
    assert_refused(pit, params, "orientation is 4");
    params.shape = -1;
    assert_refused(pit, params, "shape is -1");

    for (size_t i = 0; i < pit->count; i++)
        pit->points[i] = (ss_vec3){pit->points[i].x, 0.05 * pit->points[i].y, 0};
    assert_refused(pit, at_depth(4), "the scan is 0.1 wide");
}

static void a_depth_that_cannot_fit_is_refused_at_once(void **state)
{
    (void)state;
    const cloud *sphere = sample_shape(to_sphere, 5000);
    const surfsim_reconstruction_params params = at_depth(12);
    surfsim_reconstruction *result;
    assert_ok(ss_device_open(ctx));
    ss_device *device = (ss_device *)ss_device_of(ctx);
    const uint64_t memory_bytes = device->memory_bytes;
    device->memory_bytes = 1 << 30;
    const surfsim_status status = surfsim_reconstruction_create(
        ctx, &params, (const double *)sphere->points, NULL, sphere->count, &result);
    device->memory_bytes = memory_bytes;
    assert_fails(status, SURFSIM_ERR_TOO_LARGE, "use a depth of 10 or less");
}

static void bad_normals_are_left_out_or_replaced(void **state)
{
    (void)state;
    cloud *sphere = sample_shape(to_sphere, 5000);
    sphere->normals[3] = (ss_vec3){0, 0, 0};
    sphere->normals[9].x = NAN;
    outcome made = reconstructed(sphere, true, at_depth(5));
    assert_contains(test_take_warnings(), "left out 2 of 5000 points");
    assert_int_equal(made.info.points_used, 4998);
    assert_int_equal(made.info.normals_estimated, 0);

    memset(sphere->normals, 0, sizeof sphere->normals);
    made = reconstructed(sphere, true, at_depth(5));
    assert_contains(test_take_warnings(), "all are estimated anew");
    assert_int_equal(made.info.points_used, 5000);
    assert_near(rms_error(&made, to_sphere), 0, 0.03);
}

static void map_coordinates_lose_nothing(void **state)
{
    (void)state;
    const ss_vec3 place = {500000, 4200000, 3000};
    cloud *far = sample_shape(to_sphere, 5000);
    outcome made = reconstructed(far, false, at_depth(5));
    const double near_error = rms_error(&made, to_sphere);
    for (size_t i = 0; i < far->count; i++)
        far->points[i] = ss_add(far->points[i], place);
    made = reconstructed(far, false, at_depth(5));
    for (uint32_t i = 0; i < made.mesh->point_count; i++)
        made.mesh->points[i] = ss_sub(made.mesh->points[i], place);
    assert_near(rms_error(&made, to_sphere), near_error, 1e-4);
}

static double to_far_balls(ss_vec3 p)
{
    return fmin(to_sphere(p), to_sphere(ss_sub(p, (ss_vec3){300, 200, -300})));
}

static void small_things_far_apart_reach_the_last_depth(void **state)
{
    (void)state;
    cloud *balls = sample_shape(to_sphere, 10000);
    for (size_t i = 0; i < balls->count; i += 2)
        balls->points[i] = ss_add(balls->points[i], (ss_vec3){300, 200, -300});
    const outcome made = reconstructed(balls, false, at_depth(0));
    assert_int_equal(made.info.depth, 12);
    assert_int_equal(euler_characteristic(made.mesh), 4);
    assert_near(rms_error(&made, to_far_balls), 0, 0.03);
}

static void it_can_be_cancelled_at_every_report(void **state)
{
    (void)state;
    const cloud *sphere = sample_shape(to_sphere, 500);
    surfsim_reconstruction *result = NULL;
    int calls = 0;
    while (!result) {
        test_cancel_after(++calls);
        const surfsim_status status = surfsim_reconstruction_create(
            ctx, NULL, (const double *)sphere->points, NULL, sphere->count, &result);
        assert_int_equal(status, result ? SURFSIM_OK : SURFSIM_CANCELLED);
    }
    test_cancel_after(0);
    assert_true(calls > 4);
    surfsim_reconstruction_destroy(result);
}

static bool note_progress(void *user, double fraction)
{
    double *last = user;
    assert_true(fraction >= *last - 1e-12 && fraction <= 1);
    *last = fraction;
    return true;
}

static void progress_only_rises(void **state)
{
    (void)state;
    double last = 0;
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.progress = note_progress;
    params.user = &last;
    surfsim_context *own;
    assert_ok(surfsim_context_create(&params, &own));
    const cloud *sphere = sample_shape(to_sphere, 5000);
    surfsim_reconstruction *result;
    assert_ok(surfsim_reconstruction_create(own, NULL, (const double *)sphere->points, NULL,
                                            sphere->count, &result));
    assert_true(last >= 0.8);
    surfsim_reconstruction_destroy(result);
    surfsim_context_destroy(own);
}

static uint64_t morton_key_of(const poisson_patch *patch)
{
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t cell = (uint64_t)(patch->centre[axis] * (1 << POISSON_MAX_DEPTH));
        for (int bit = 0; bit < POISSON_MAX_DEPTH; bit++)
            key |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return key;
}

static void millions_of_samples_are_sorted_in_steps(void **state)
{
    (void)state;
    const uint32_t count = (1 << 22) + 1;
    ss_buffer given, sorted;
    void *memory;
    assert_ok(ss_buffer_create_dense(ctx, count * sizeof(poisson_patch), &given));
    assert_ok(ss_buffer_map(ctx, &given, SS_OVERWRITE, &memory));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t x = i * 2654435769U, y = i * 3242174889U, z = i * 2447445413U;
        ((poisson_patch *)memory)[i] =
            (poisson_patch){.centre = {(float)(x >> 8) * 0x1p-24F, (float)(y >> 8) * 0x1p-24F,
                                       (float)(z >> 8) * 0x1p-24F}};
    }
    ss_buffer_unmap(ctx, &given, memory);
    assert_ok(ss_sort_patches(ctx, &given, count, &sorted));
    assert_ok(ss_buffer_map(ctx, &sorted, SS_READ, &memory));
    for (const poisson_patch *each = memory, *at = each + 1; at < each + count; at += 97)
        assert_true(morton_key_of(at - 1) <= morton_key_of(at) &&
                    ss_norm2(ss_sub(ss_widen(at[-1].centre), ss_widen(at->centre))) > 0);
    ss_buffer_unmap(ctx, &sorted, memory);
    ss_buffer_release(ctx, &given);
    ss_buffer_release(ctx, &sorted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_that_span_no_surface_are_refused),
        cmocka_unit_test_teardown(a_few_points_make_a_solid, release_outcome),
        cmocka_unit_test(bad_parameters_are_named),
        cmocka_unit_test(a_depth_that_cannot_fit_is_refused_at_once),
        cmocka_unit_test_teardown(bad_normals_are_left_out_or_replaced, release_outcome),
        cmocka_unit_test_teardown(map_coordinates_lose_nothing, release_outcome),
        cmocka_unit_test_teardown(small_things_far_apart_reach_the_last_depth, release_outcome),
        cmocka_unit_test(it_can_be_cancelled_at_every_report),
        cmocka_unit_test(progress_only_rises),
        cmocka_unit_test(millions_of_samples_are_sorted_in_steps),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
