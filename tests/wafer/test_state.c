/* Pausing, cancelling, saving and lending a wafer, and refusing bad input. */
#include "support/probes.h"
#include "wafer/etching.h"

/* A pit in the back, so that the etch from the front floods it and runs in two legs. */
static surfsim_wafer *prepared_wafer(void)
{
    surfsim_wafer *wafer = make_wafer(wafer_params(50, 44, 24));
    open_square(wafer, 36, SURFSIM_SIDE_BOTTOM);
    etch(wafer, 12, SURFSIM_SIDE_BOTTOM);
    surfsim_mask_params mask =
        mask_params((double[]){-20, -18, 21, -15, 3, 0, 18, 19, -17, 16}, &(size_t){5});
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    return wafer;
}

static void pausing_saving_and_loading_change_no_bit(void **state)
{
    (void)state;
    for (int until = SURFSIM_UNTIL_TIME; until <= SURFSIM_UNTIL_THROUGH; until += 2) {
        surfsim_wafer *unbroken = prepared_wafer(), *broken = reloaded(prepared_wafer());
        surfsim_wet_etch_params params = etch_params(24, SURFSIM_SIDE_TOP);
        params.until = until;
        assert_ok(surfsim_wafer_wet_etch(unbroken, &params));
        params.pause_every_s = 200;
        int pauses = 0;
        surfsim_status status = surfsim_wafer_wet_etch(broken, &params);
        for (; status == SURFSIM_PAUSED; status = surfsim_wafer_resume(broken)) {
            assert_near(etch_report(broken).time_s, 200 * ++pauses, 0.1);
            assert_false(etch_report(broken).finished);
            broken = pauses % 2 ? broken : reloaded(broken);
        }
        assert_ok(status);
        assert_int_equal(pauses, (int)(etch_report(unbroken).time_s / 200));
        assert_same_bits(unbroken, broken);
        assert_fails(surfsim_wafer_resume(broken), SURFSIM_ERR_ARGUMENT,
                     "no paused or cancelled step");
        surfsim_wafer_destroy(unbroken);
        surfsim_wafer_destroy(broken);
    }
}

static void cancelled_etch_resumes_to_the_same_bits(void **state)
{
    (void)state;
    const surfsim_wet_etch_params params = etch_params(24, SURFSIM_SIDE_TOP);
    surfsim_wafer *unbroken = prepared_wafer();
    assert_ok(surfsim_wafer_wet_etch(unbroken, &params));
    for (int calls = 1; calls < 15; calls += 3) {
        surfsim_wafer *broken = prepared_wafer();
        test_cancel_after(calls);
        assert_int_equal(surfsim_wafer_wet_etch(broken, &params), SURFSIM_CANCELLED);
        const double time_s = etch_report(broken).time_s;
        if (time_s < 600)
            assert_near(depth_at(broken, -8, 0), R100 * time_s / 60, 0.3);
        broken = reloaded(broken);
        test_cancel_after(1);
        assert_int_equal(surfsim_wafer_resume(broken), SURFSIM_CANCELLED);
        assert_true(etch_report(broken).time_s >= time_s);
        assert_ok(surfsim_wafer_resume(broken));
        assert_same_bits(unbroken, broken);
        surfsim_wafer_destroy(broken);
    }
    surfsim_wafer_destroy(unbroken);
}

static void next_step_ends_a_paused_etch_where_it_is(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(16, 16, 30));
    surfsim_wet_etch_params params = etch_params(20 / R100, SURFSIM_SIDE_TOP);
    params.pause_every_s = params.time_s / 4;
    assert_int_equal(surfsim_wafer_wet_etch(wafer, &params), SURFSIM_PAUSED);
    params.time_s = -1;
    assert_fails(surfsim_wafer_wet_etch(wafer, &params), SURFSIM_ERR_ARGUMENT, "time is -1");
    assert_int_equal(surfsim_wafer_resume(wafer), SURFSIM_PAUSED);
    etch(wafer, 3.1 / R100, SURFSIM_SIDE_TOP);
    assert_near(depth_at(wafer, 0, 0), 13, 0.3);
    assert_true(etch_report(wafer).finished);
    surfsim_wafer_destroy(wafer);
}

static void damaged_state_is_refused(void **state)
{
    (void)state;
    surfsim_wafer *wafer = prepared_wafer(), *loaded;
    surfsim_wet_etch_params params = etch_params(10, SURFSIM_SIDE_TOP);
    params.pause_every_s = 60;
    assert_int_equal(surfsim_wafer_wet_etch(wafer, &params), SURFSIM_PAUSED);
    saved_state good = save_wafer(wafer);
    uint64_t seed = 11;
    for (size_t trial = 0; trial < 700; trial++) {
        const size_t at = trial < 600 ? trial : (size_t)(test_random(&seed) * (double)good.size);
        const unsigned char bit = (unsigned char)(1 << (int)(8 * test_random(&seed)));
        good.bytes[at] ^= bit;
        assert_int_equal(load_wafer(&good, &loaded), SURFSIM_ERR_ARGUMENT);
        assert_null(loaded);
        good.bytes[at] ^= bit;
        assert_fails(load_wafer(&(saved_state){good.bytes, at, 0}, &loaded), SURFSIM_ERR_ARGUMENT,
                     "cut off");
    }
    good.bytes[8] = 9;
    assert_fails(load_wafer(&good, &loaded), SURFSIM_ERR_ARGUMENT, "has format 9");
    test_free(good.bytes);
    surfsim_wafer_destroy(wafer);
}

static void mapping_a_stored_field_copies_nothing(void **state)
{
    (void)state;
    surfsim_device_info device = {.size = sizeof device};
    assert_ok(surfsim_context_device(ctx, &device));
    surfsim_wafer *wafer = prepared_wafer();
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    assert_int_equal(info.field_count, 2 + 2 * 3);
    for (size_t index = 0; index < info.field_count; index++) {
        surfsim_field_info field = {.size = sizeof field};
        surfsim_view view = {.size = sizeof view};
        assert_ok(surfsim_wafer_field(wafer, index, &field));
        assert_int_equal(field.stored, index >= 2);
        const uint64_t before = test_counters().bytes_copied;
        assert_ok(surfsim_wafer_map(wafer, field.name, &view));
        const int64_t bytes =
            view.shape[0] * view.shape[1] * view.shape[2] * (view.type == SURFSIM_INT16 ? 2 : 4);
        assert_int_equal(test_counters().bytes_copied - before,
                         device.shares_host_memory ? 0 : bytes);
        assert_fails(surfsim_wafer_strip(wafer, "nitride"), SURFSIM_ERR_BUSY, "unmap 1 field");
        surfsim_wafer_unmap(wafer, &view);
    }
    assert_fails(surfsim_wafer_map(wafer, "depth", &(surfsim_view){.size = sizeof(surfsim_view)}),
                 SURFSIM_ERR_ARGUMENT, "bottom_height");
    assert_ok(surfsim_wafer_strip(wafer, "Nitride"));
    surfsim_wafer_destroy(wafer);
}

#define REFUSE_WAFER(change, status, part)                                                         \
    do {                                                                                           \
        surfsim_wafer_params params = wafer_params(50, 50, 50);                                    \
        surfsim_wafer *wafer;                                                                      \
        change;                                                                                    \
        assert_fails(surfsim_wafer_create(ctx, &params, &wafer), status, part);                    \
    } while (0)

static void bad_wafers_are_refused(void **state)
{
    (void)state;
    const surfsim_buried_layer too_deep = {"oxide", 49, 2};
    REFUSE_WAFER(params.x_axis[0] = 1, SURFSIM_ERR_ARGUMENT, "90 degrees out of the plane");
    REFUSE_WAFER(params.x_axis[1] = NAN, SURFSIM_ERR_ARGUMENT, "x_axis");
    REFUSE_WAFER(params.orientation[0] = 0, SURFSIM_ERR_ARGUMENT, "not all 0");
    REFUSE_WAFER(params.thickness_um = NAN, SURFSIM_ERR_ARGUMENT, "thickness is nan");
    REFUSE_WAFER(params.resolution_um = -1, SURFSIM_ERR_ARGUMENT, "resolution is -1");
    REFUSE_WAFER(params.resolution_um = 40, SURFSIM_ERR_ARGUMENT, "use 25 µm or less");
    REFUSE_WAFER(params.resolution_um = 1e-4, SURFSIM_ERR_TOO_LARGE, "GiB of memory");
    REFUSE_WAFER(params.window_um[2] = -30, SURFSIM_ERR_ARGUMENT, "x1 > x0");
    REFUSE_WAFER((params.layers = &too_deep, params.layer_count = 1), SURFSIM_ERR_ARGUMENT,
                 "leaves no silicon");
}

static void failed_steps_leave_the_wafer_as_it_was(void **state)
{
    (void)state;
    surfsim_wafer *wafer = prepared_wafer(), *untouched = prepared_wafer();
    surfsim_mask_params mask = mask_params((double[]){0, 0, 9, 0, 9, NAN}, &(size_t){3});
    assert_int_equal(surfsim_wafer_mask(wafer, &mask), SURFSIM_ERR_ARGUMENT);
    mask.material = "Silicon";
    assert_fails(surfsim_wafer_mask(wafer, &mask), SURFSIM_ERR_ARGUMENT, "other than silicon");
    assert_fails(surfsim_wafer_strip(wafer, "oxide"), SURFSIM_ERR_ARGUMENT, "has films of nitride");
    surfsim_wet_etch_params params = etch_params(1e9, SURFSIM_SIDE_TOP);
    assert_fails(surfsim_wafer_wet_etch(wafer, &params), SURFSIM_ERR_TOO_LARGE,
                 "one step can cover");
    assert_fails(surfsim_wafer_wet_etch(wafer, NULL), SURFSIM_ERR_ARGUMENT, "etchant is NULL");
    assert_fails(surfsim_wafer_set_resolution(wafer, 1e-5), SURFSIM_ERR_TOO_LARGE, "GiB");
    assert_same_bits(wafer, untouched);
    surfsim_wafer_destroy(wafer);
    surfsim_wafer_destroy(untouched);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pausing_saving_and_loading_change_no_bit),
        cmocka_unit_test(cancelled_etch_resumes_to_the_same_bits),
        cmocka_unit_test(next_step_ends_a_paused_etch_where_it_is),
        cmocka_unit_test(damaged_state_is_refused),
        cmocka_unit_test(mapping_a_stored_field_copies_nothing),
        cmocka_unit_test(bad_wafers_are_refused),
        cmocka_unit_test(failed_steps_leave_the_wafer_as_it_was),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
