/* Buffers, kernels and their counters, on the real device. */
#include "core/compute.h"
#include "support/probes.h"
#include "support/support.h"

#include <stdlib.h>

extern const ss_program ss_program_once;

static const ss_program ramp = {
    "ramp", "#ifndef STEP\n"
            "#define STEP 1\n"
            "#endif\n"
            "kernel void add_ramp(uint count, global uint *values, uint start) {\n"
            "    for (uint i = get_global_id(0); i < count; i += get_global_size(0))\n"
            "        values[i] += start + STEP * i;\n"
            "}\n"};

static void assert_holds(const ss_buffer *buffer, const uint32_t expected[4])
{
    uint32_t values[4];
    assert_ok(ss_buffer_read(ctx, buffer, 0, sizeof values, values));
    assert_memory_equal(values, expected, sizeof values);
}

static void the_default_device_is_the_first_listed(void **state)
{
    (void)state;
    surfsim_device_info first = {.size = sizeof first}, opened = first;
    assert_ok(surfsim_device_describe(ctx, 0, &first));
    assert_ok(surfsim_context_device(ctx, &opened));
    assert_string_equal(opened.id, first.id);
    assert_true(opened.name[0] && opened.platform[0] && opened.driver[0]);
    assert_true(opened.memory_bytes > 0 && opened.compute_units > 0);
}

static void buffers_keep_their_contents_as_they_grow(void **state)
{
    (void)state;
    ss_buffer buffer = {0};
    assert_ok(ss_buffer_grow(ctx, &buffer, 8));
    assert_ok(ss_buffer_write(ctx, &buffer, 0, 8, (uint32_t[]){1, 2}));
    assert_ok(ss_buffer_grow(ctx, &buffer, 16));
    assert_ok(ss_buffer_fill(ctx, &buffer, 8, 8, 7));
    assert_ok(ss_buffer_grow(ctx, &buffer, 4));
    assert_holds(&buffer, (uint32_t[]){1, 2, 7, 7});
    ss_buffer_release(ctx, &buffer);
    assert_ok(ss_buffer_create_zeroed(ctx, 13, &buffer));
    assert_holds(&buffer, (uint32_t[]){0, 0, 0, 0});
    ss_buffer_release(ctx, &buffer);
    ss_buffer_release(ctx, &buffer);
}

static void counters_follow_memory_and_copies(void **state)
{
    (void)state;
    const uint64_t copied = test_counters().bytes_copied;
    ss_buffer large, small;
    assert_ok(ss_buffer_create(ctx, 1 << 20, &large));
    assert_ok(ss_buffer_create_from(ctx, (uint32_t[]){4, 3, 2, 1}, 16, &small));
    assert_holds(&small, (uint32_t[]){4, 3, 2, 1});
    ss_buffer_release(ctx, &large);
    assert_int_equal(test_counters().bytes_copied - copied, 32);
    assert_int_equal(test_counters().device_bytes, 16);
    assert_int_equal(test_counters().peak_device_bytes, (1 << 20) + 16);
    ss_buffer_release(ctx, &small);
}

static void a_buffer_that_cannot_fit_is_refused(void **state)
{
    (void)state;
    ss_buffer buffer;
    assert_ok(ss_buffer_create_from(ctx, (uint32_t[]){4, 3, 2, 1}, 16, &buffer));
    assert_fails(ss_buffer_grow(ctx, &buffer, (size_t)900 << 30), SURFSIM_ERR_TOO_LARGE, "900 GiB");
    assert_holds(&buffer, (uint32_t[]){4, 3, 2, 1});
    ss_buffer_release(ctx, &buffer);
}

static void mapping_shared_memory_copies_nothing(void **state)
{
    (void)state;
    surfsim_device_info device = {.size = sizeof device};
    assert_ok(surfsim_context_device(ctx, &device));
    const uint64_t copied = test_counters().bytes_copied;
    ss_buffer buffer;
    void *written, *read;
    assert_ok(ss_buffer_create(ctx, 16, &buffer));
    assert_ok(ss_buffer_map(ctx, &buffer, SS_OVERWRITE, &written));
    memcpy(written, (uint32_t[]){9, 9, 9, 9}, 16);
    ss_buffer_unmap(ctx, &buffer, written);
    assert_ok(SS_RUN(ctx, &ramp, "add_ramp", 4, SS_BUFFER(buffer), SS_UINT(1)));
    assert_ok(ss_buffer_map(ctx, &buffer, SS_READ, &read));
    assert_memory_equal(read, ((uint32_t[]){10, 11, 12, 13}), 16);
    assert_int_equal(test_counters().bytes_copied - copied, device.shares_host_memory ? 0 : 32);

    /* The counter rests on the driver's word, so see that a CPU's mapping is the buffer itself.
     * checks/strict_driver.c makes it a copy on purpose. */
    if (strncmp(device.id, "cpu", 3) == 0 && !test_is_simulated() && !getenv("STRICT_DRIVER")) {
        void *again;
        assert_ok(ss_buffer_map(ctx, &buffer, SS_READ, &again));
        assert_true(device.shares_host_memory && again == read && read == written);
        ss_buffer_unmap(ctx, &buffer, again);
    }
    ss_buffer_unmap(ctx, &buffer, read);
    ss_buffer_release(ctx, &buffer);
}

static void a_kernel_is_compiled_once_for_each_set_of_options(void **state)
{
    (void)state;
    const surfsim_counters before = test_counters();
    ss_buffer buffer;
    ss_kernel *by_ten, *again;
    assert_ok(ss_buffer_create_zeroed(ctx, 16, &buffer));
    assert_ok(SS_RUN(ctx, &ramp, "add_ramp", 4, SS_BUFFER(buffer), SS_UINT(0)));
    assert_ok(ss_kernel_get(ctx, &ramp, "-DSTEP=10", "add_ramp", &by_ten));
    assert_ok(ss_launch(ctx, by_ten, 3, SS_ARGUMENTS(SS_BUFFER(buffer), SS_UINT(100))));
    const double compiled_s = test_counters().compile_s;
    assert_true(compiled_s > before.compile_s);

    assert_ok(ss_kernel_get(ctx, &ramp, "-DSTEP=10", "add_ramp", &again));
    assert_ptr_equal(again, by_ten);
    assert_ok(ss_launch(ctx, again, 1, SS_ARGUMENTS(SS_BUFFER(buffer), SS_UINT(5))));
    assert_ok(ss_launch(ctx, again, 0, SS_ARGUMENTS(SS_BUFFER(buffer), SS_UINT(5))));
    assert_holds(&buffer, (uint32_t[]){105, 111, 122, 3});
    assert_true(test_counters().compile_s == compiled_s);
    assert_int_equal(test_counters().kernel_launches - before.kernel_launches, 3);
    ss_buffer_release(ctx, &buffer);
}

static void failures_name_the_program_or_kernel(void **state)
{
    (void)state;
    /* Oclgrind logs these as mistakes, which they are. */
    if (test_is_simulated())
        skip();
    static const ss_program broken = {"broken", "#line 7 \"dir/broken.cl\"\n"
                                                "kernel void k(uint count) { misspelt = 1; }\n"};
    ss_kernel *kernel;
    assert_fails(ss_kernel_get(ctx, &broken, "", "k", &kernel), SURFSIM_ERR_DEVICE,
                 "could not compile the broken kernels");
    assert_contains(surfsim_context_message(ctx), "dir/broken.cl:7");
    assert_contains(surfsim_context_message(ctx), "misspelt");
    assert_fails(ss_kernel_get(ctx, &ramp, "", "absent", &kernel), SURFSIM_ERR_DEVICE,
                 "no kernel absent");
    const ss_buffer none = {0};
    assert_fails(SS_RUN(ctx, &ramp, "add_ramp", 1, SS_BUFFER(none), SS_UINT(0), SS_UINT(0)),
                 SURFSIM_ERR_DEVICE, "running the kernel add_ramp");
}

static void code_after_a_loop_under_a_condition_runs_once(void **state)
{
    (void)state;
    float values[67] = {0};
    ss_buffer sizes, sums;
    assert_ok(ss_buffer_create_from(ctx, (float[]){1, 2, 4}, 3 * sizeof(float), &sizes));
    assert_ok(ss_buffer_create_from(ctx, values, sizeof values, &sums));
    for (int limit = 3; limit <= 5; limit += 2)
        assert_ok(SS_RUN(ctx, &ss_program_once, "add_unless_small", SS_COUNT(values),
                         SS_BUFFER(sizes), SS_UINT(3), SS_FLOAT((float)limit), SS_BUFFER(sums)));
    assert_ok(ss_buffer_read(ctx, &sums, 0, sizeof values, values));
    ss_buffer_release(ctx, &sizes);
    ss_buffer_release(ctx, &sums);
    for (size_t i = 0; i < SS_COUNT(values); i++)
        assert_near(values[i], 7, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_device_is_the_first_listed),
        cmocka_unit_test(buffers_keep_their_contents_as_they_grow),
        cmocka_unit_test(counters_follow_memory_and_copies),
        cmocka_unit_test(a_buffer_that_cannot_fit_is_refused),
        cmocka_unit_test(failures_name_the_program_or_kernel),
        cmocka_unit_test(mapping_shared_memory_copies_nothing),
        cmocka_unit_test(a_kernel_is_compiled_once_for_each_set_of_options),
        cmocka_unit_test(code_after_a_loop_under_a_condition_runs_once),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
