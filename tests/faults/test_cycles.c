/* Creating and destroying, over and over, does not grow the process. No wrapper is linked, so the
 * driver's own objects come and go too. CYCLES sets the count. */
#include "core/compute.h"
#include "faults/models.h"
#include "faults/owned.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    USUAL_CYCLES = 40,
    WARM_UP_CYCLES = 10
};

/* For what the allocator's caches and the driver's threads hold at the moment of measuring. */
static const double HEAP_NOISE_KIB = 128, RESIDENT_NOISE_KIB = 1024;

void round_require(surfsim_status status, const char *text)
{
    if (status < 0)
        fail_msg("%s gave %d: %s", text, status, surfsim_context_message(ctx));
}

typedef struct footprint {
    double resident_kib, heap_kib;
    int threads, descriptors;
} footprint;

static int count_entries(const char *folder)
{
    int count = 0;
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    while (readdir(listing))
        count++;
    closedir(listing);
    return count;
}

static footprint measure(void)
{
    long pages = 0;
    malloc_trim(0);
    FILE *file = fopen("/proc/self/statm", "r");
    assert_int_equal(fscanf(file, "%*d %ld", &pages), 1); // NOLINT(cert-err34-c)
    fclose(file);
    const struct mallinfo2 heap = mallinfo2();
    /* A sanitizer, which leaves that heap empty, holds freed memory back. It finds leaks itself. */
    return (footprint){heap.arena ? (double)(pages * sysconf(_SC_PAGESIZE)) / 1024 : 0,
                       (double)(heap.uordblks + heap.hblkhd) / 1024,
                       count_entries("/proc/self/task"), count_entries("/proc/self/fd")};
}

static footprint growth_of(const char *what, void (*cycle)(void))
{
    const char *asked = getenv("CYCLES");
    const long cycles = asked ? strtol(asked, NULL, 10) : USUAL_CYCLES;
    footprint before = {0};
    for (long done = -WARM_UP_CYCLES; done < cycles; done++) {
        if (done == 0)
            before = measure();
        cycle();
        destroy_owned();
    }
    const footprint after = measure();
    const footprint growth = {after.resident_kib - before.resident_kib,
                              after.heap_kib - before.heap_kib, after.threads - before.threads,
                              after.descriptors - before.descriptors};
    print_message("%ld cycles of %s: %+.0f KiB resident, %+.1f KiB of heap, %+d threads, %+d "
                  "descriptors\n",
                  cycles, what, growth.resident_kib, growth.heap_kib, growth.threads,
                  growth.descriptors);
    return growth;
}

static bool is_within(footprint growth, footprint drivers)
{
    return growth.resident_kib <= 1.05 * fmax(drivers.resident_kib, 0) + RESIDENT_NOISE_KIB &&
           growth.heap_kib <= 1.05 * fmax(drivers.heap_kib, 0) + HEAP_NOISE_KIB &&
           growth.threads <= drivers.threads && growth.descriptors <= drivers.descriptors;
}

static const ss_program marker = {
    "marker", "kernel void mark(uint count, global uint *out) { if (count) *out = 7; }"};

static void cycle_context(void)
{
    surfsim_context *own;
    ss_buffer buffer;
    uint32_t mark = 0;
    assert_ok(surfsim_context_create(NULL, &own));
    assert_ok(ss_buffer_create(own, sizeof mark, &buffer));
    assert_ok(SS_RUN(own, &marker, "mark", 1, SS_BUFFER(buffer)));
    assert_ok(ss_buffer_read(own, &buffer, 0, sizeof mark, &mark));
    assert_int_equal(mark, 7);
    ss_buffer_release(own, &buffer);
    surfsim_context_destroy(own);
}

/* The same calls without the library, on the first device that the driver lists. */
static void cycle_driver(void)
{
    cl_platform_id platform;
    cl_device_id device;
    const char *source = marker.source;
    const size_t one = 1;
    uint32_t mark = 1;
    assert_int_equal(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    assert_int_equal(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), CL_SUCCESS);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof mark, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "-cl-std=CL1.2 -w", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "mark", NULL);
    clSetKernelArg(kernel, 0, sizeof mark, &mark);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof mark, &mark, 0, NULL, NULL);
    assert_int_equal(mark, 7);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static void contexts_add_nothing_to_the_drivers_growth(void **state)
{
    (void)state;
    const footprint drivers = growth_of("the driver alone", cycle_driver);
    assert_true(is_within(growth_of("a context", cycle_context), drivers));
}

static void cycle_wet_etch(void)
{
    const surfsim_wet_etch_params etch = wet_etch_to(0.2);
    GIVEN(surfsim_wafer_wet_etch(masked_wafer("nitride"), &etch));
}

static void cycle_dry_etch(void)
{
    const surfsim_bosch_params params = bosch_cycles(1);
    GIVEN(surfsim_wafer_bosch(masked_wafer("resist"), &params));
}

static void cycle_lava(void)
{
    flowing_lava();
}

static void cycle_tectonics(void)
{
    plate given;
    plate_init(&given);
    GIVEN(advance_plate(make_plate(&given), 6));
}

static void simulators_do_not_grow(void **state)
{
    (void)state;
    const footprint none = {0};
    assert_true(is_within(growth_of("a wet etch", cycle_wet_etch), none));
    assert_true(is_within(growth_of("a dry etch", cycle_dry_etch), none));
    assert_true(is_within(growth_of("a lava flow", cycle_lava), none));
    assert_true(is_within(growth_of("a tectonic run", cycle_tectonics), none));
}

static void *hoard;

static void cycle_with_a_leak(void)
{
    void **block = malloc(8192);
    *block = hoard;
    hoard = block;
}

static void a_planted_leak_shows(void **state)
{
    (void)state;
    const footprint growth = growth_of("a planted leak", cycle_with_a_leak);
    if (mallinfo2().arena == 0)
        skip();
    assert_false(is_within(growth, (footprint){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(simulators_do_not_grow),
                                       cmocka_unit_test(contexts_add_nothing_to_the_drivers_growth),
                                       cmocka_unit_test(a_planted_leak_shows)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
