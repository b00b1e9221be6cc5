/* Listing, ranking and choosing devices, on a made-up machine: this program defines the OpenCL
 * calls involved, which take the place of the loader's. */
#include "core/context.h"
#include "support/support.h"

#include <stdlib.h>

typedef struct fake_device {
    const char *name;
    cl_device_type type;
    cl_bool unified, available;
    cl_uint units;
    size_t group_limit;
    cl_uint vendor;
} fake_device;

typedef struct fake_platform {
    const char *name;
    size_t first, count;
} fake_platform;

static fake_device devices[] = {
    {"Many-Core Processor", CL_DEVICE_TYPE_CPU, CL_TRUE, CL_TRUE, 128, 4096, 0x8086},
    {"Integrated Graphics", CL_DEVICE_TYPE_GPU, CL_TRUE, CL_TRUE, 96, 48, 0x8086},
    {"Small Card", CL_DEVICE_TYPE_GPU, CL_FALSE, CL_TRUE, 10, 256, 0x1002},
    {"Unplugged Card", CL_DEVICE_TYPE_GPU, CL_FALSE, CL_FALSE, 200, 256, 0x1002},
    {"Large Card", CL_DEVICE_TYPE_GPU, CL_FALSE, CL_TRUE, 80, 1024, 0x10DE},
};
static fake_platform platforms[] = {{"Empty", 0, 0}, {"Chipset", 0, 2}, {"Cards Inc", 2, 3}};
static cl_uint platform_count = SS_COUNT(platforms);

#define ANSWER(key, type, value)                                                                   \
    case key:                                                                                      \
        memcpy(out, &(type){value}, sizeof(type));                                                 \
        return CL_SUCCESS

static cl_int answer_text(const char *text, void *out)
{
    memcpy(out, text, strlen(text) + 1);
    return CL_SUCCESS;
}

static cl_platform_id platform_of(const fake_device *device)
{
    fake_platform *platform = platforms;
    while (device >= &devices[platform->first + platform->count])
        platform++;
    return (cl_platform_id)platform;
}

/* The signatures are OpenCL's, and most of their parameters are of no use here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    for (*count = 0; *count < platform_count; ++*count)
        out[*count] = (cl_platform_id)&platforms[*count];
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info key, size_t room, void *out,
                         size_t *bytes)
{
    return answer_text(((const fake_platform *)id)->name, out);
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *out,
                      cl_uint *count)
{
    const fake_platform *platform = (const fake_platform *)id;
    for (*count = 0; *count < platform->count; ++*count)
        out[*count] = (cl_device_id)&devices[platform->first + *count];
    return *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info key, size_t room, void *out, size_t *bytes)
{
    const fake_device *device = (const fake_device *)id;
    switch (key) {
        ANSWER(CL_DEVICE_TYPE, cl_device_type, device->type);
        ANSWER(CL_DEVICE_AVAILABLE, cl_bool, device->available);
        ANSWER(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE);
        ANSWER(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, device->unified);
        ANSWER(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, device->units);
        ANSWER(CL_DEVICE_VENDOR_ID, cl_uint, device->vendor);
        ANSWER(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, 2000);
        ANSWER(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, device->group_limit);
        ANSWER(CL_DEVICE_PLATFORM, cl_platform_id, platform_of(device));
    case CL_DEVICE_NAME:
        return answer_text(device->name, out);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *code)
{
    *code = CL_SUCCESS;
    return (cl_context)ids[0];
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id,
                                      cl_command_queue_properties properties, cl_int *code)
{
    *code = CL_SUCCESS;
    return (cl_command_queue)id;
}

cl_int clFinish(cl_command_queue queue)
{
    return CL_SUCCESS;
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    return CL_SUCCESS;
}

cl_int clReleaseContext(cl_context context)
{
    return CL_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */

/* Replaces `ctx` by a context that asks for `wanted`, and opens its device. */
static surfsim_status open_device(const char *wanted, surfsim_device_info *device)
{
    const surfsim_context_params params = {.size = sizeof params, .device = wanted};
    surfsim_context_destroy(ctx);
    assert_ok(surfsim_context_create(&params, &ctx));
    *device = (surfsim_device_info){.size = sizeof *device};
    return surfsim_context_device(ctx, device);
}

static void assert_chooses(const char *wanted, const char *name, uint32_t lanes)
{
    surfsim_device_info device;
    assert_ok(open_device(wanted, &device));
    assert_string_equal(device.name, name);
    assert_int_equal(ss_device_of(ctx)->lanes, lanes);
}

static void cards_rank_above_integrated_graphics_and_processors(void **state)
{
    (void)state;
    const char *expected[][2] = {{"gpu:0", "Large Card"},
                                 {"gpu:1", "Small Card"},
                                 {"gpu:2", "Integrated Graphics"},
                                 {"cpu:0", "Many-Core Processor"}};
    surfsim_device_info device = {.size = sizeof device};
    size_t count;
    assert_ok(surfsim_device_count(ctx, &count));
    assert_int_equal(count, SS_COUNT(expected));
    for (size_t d = 0; d < SS_COUNT(expected); d++) {
        assert_ok(surfsim_device_describe(ctx, d, &device));
        assert_string_equal(device.id, expected[d][0]);
        assert_string_equal(device.name, expected[d][1]);
        assert_int_equal(device.shares_host_memory, d >= 2);
    }
    assert_fails(surfsim_device_describe(ctx, 4, &device), SURFSIM_ERR_ARGUMENT, "there are 4");
}

static void a_device_is_chosen_by_kind_id_or_name(void **state)
{
    (void)state;
    assert_chooses(NULL, "Large Card", 64);
    assert_chooses("", "Large Card", 64);
    assert_chooses("GPU", "Large Card", 64);
    assert_chooses("gpu:1", "Small Card", 64);
    assert_chooses("small", "Small Card", 64);
    assert_chooses("cpu", "Many-Core Processor", 1);
    /* By its platform; and its groups hold only 48 work-items. */
    assert_chooses("chipset", "Integrated Graphics", 32);
}

/* Launches and scratch buffers grow with the groups. */
static void eight_of_intels_gpu_units_count_as_one(void **state)
{
    (void)state;
    const char *names[] = {"Integrated Graphics", "Large Card", "Many-Core Processor"};
    const uint32_t groups[] = {96 / 8 * 16, 80 * 16, 128 * 8};
    for (size_t d = 0; d < SS_COUNT(names); d++) {
        surfsim_device_info device;
        assert_ok(open_device(names[d], &device));
        assert_int_equal(ss_device_of(ctx)->max_groups, groups[d]);
    }
}

static void an_unknown_device_is_answered_with_those_present(void **state)
{
    (void)state;
    surfsim_device_info device;
    assert_fails(open_device("cpu:1", &device), SURFSIM_ERR_NO_DEVICE, "matches \"cpu:1\"");
    assert_fails(open_device("Unplugged", &device), SURFSIM_ERR_NO_DEVICE,
                 "has gpu:0 (Large Card), gpu:1 (Small Card), gpu:2");
}

static void the_environment_overrides_the_kernel_form(void **state)
{
    (void)state;
    surfsim_device_info device;
    setenv("SURFSIM_KERNELS", "gpu", 1);
    assert_chooses("cpu", "Many-Core Processor", 64);
    setenv("SURFSIM_KERNELS", "cpu", 1);
    assert_chooses("gpu", "Large Card", 1);
    setenv("SURFSIM_KERNELS", "fast", 1);
    assert_fails(open_device(NULL, &device), SURFSIM_ERR_ARGUMENT, "\"fast\"; use cpu or gpu");
    unsetenv("SURFSIM_KERNELS");
}

static void a_driver_without_devices_is_explained(void **state)
{
    (void)state;
    surfsim_device_info device;
    platform_count = 1;
    assert_fails(open_device(NULL, &device), SURFSIM_ERR_NO_DEVICE, "POCL_CACHE_DIR");
    platform_count = SS_COUNT(platforms);
    assert_ok(surfsim_context_device(ctx, &device));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cards_rank_above_integrated_graphics_and_processors),
        cmocka_unit_test(a_device_is_chosen_by_kind_id_or_name),
        cmocka_unit_test(eight_of_intels_gpu_units_count_as_one),
        cmocka_unit_test(an_unknown_device_is_answered_with_those_present),
        cmocka_unit_test(the_environment_overrides_the_kernel_form),
        cmocka_unit_test(a_driver_without_devices_is_explained),
    };
    unsetenv("SURFSIM_KERNELS");
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
