/* Listing, ranking, choosing and opening OpenCL devices. */
#include "core/ascii.h"
#include "core/context.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 16,
    MAX_DEVICES = 32,
    GPU_LANES = 64,
    /* Several groups to a unit even out unequal work on a CPU, and hide latency on a GPU. */
    CPU_GROUPS_PER_UNIT = 8,
    GPU_GROUPS_PER_UNIT = 8
};

typedef struct candidate {
    cl_device_id id;
    bool is_gpu;
    double merit;
    surfsim_device_info info;
} candidate;

typedef struct device_list {
    candidate items[MAX_DEVICES];
    size_t count;
} device_list;

/* A query that fails leaves the zero that the caller put there. */
#define QUERY(device, key, variable)                                                               \
    clGetDeviceInfo(device, key, sizeof(variable), &(variable), NULL)

static bool inspect(cl_platform_id platform, cl_device_id id, candidate *out)
{
    cl_bool available = CL_FALSE, has_compiler = CL_FALSE, unified = CL_FALSE;
    cl_device_type type = 0;
    cl_uint units = 0, clock_mhz = 0;
    *out = (candidate){.id = id};
    QUERY(id, CL_DEVICE_AVAILABLE, available);
    QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, has_compiler);
    QUERY(id, CL_DEVICE_HOST_UNIFIED_MEMORY, unified);
    QUERY(id, CL_DEVICE_TYPE, type);
    QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, units);
    QUERY(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, clock_mhz);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, out->info.memory_bytes);
    QUERY(id, CL_DEVICE_NAME, out->info.name);
    QUERY(id, CL_DRIVER_VERSION, out->info.driver);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof out->info.platform, out->info.platform,
                      NULL);
    out->is_gpu = !(type & CL_DEVICE_TYPE_CPU);
    out->info.compute_units = (int32_t)SS_MAX(units, 1);
    out->info.shares_host_memory = unified || !out->is_gpu;
    /* Cards rank above integrated GPUs, and those above CPUs; then by units times clock. */
    const int rank = out->is_gpu ? (unified ? 1 : 2) : 0;
    out->merit = rank * 1e12 + (double)units * clock_mhz;
    return available && has_compiler;
}

static void insert_by_merit(device_list *list, const candidate *device)
{
    size_t at = list->count++;
    for (; at > 0 && list->items[at - 1].merit < device->merit; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = *device;
}

static surfsim_status ask_drivers(surfsim_context *ctx, device_list *list)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    list->count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS ||
        platform_count == 0)
        return ss_fail(ctx, SURFSIM_ERR_NO_DEVICE,
                       "no OpenCL driver is installed. Install your GPU maker's, or PoCL to run on "
                       "the CPU (Debian and Ubuntu: apt install pocl-opencl-icd)");
    for (cl_uint p = 0; p < SS_MIN(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) !=
            CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < SS_MIN(count, MAX_DEVICES) && list->count < MAX_DEVICES; d++) {
            candidate device;
            if (inspect(platforms[p], ids[d], &device))
                insert_by_merit(list, &device);
        }
    }
    if (list->count == 0)
        return ss_fail(ctx, SURFSIM_ERR_NO_DEVICE,
                       "an OpenCL driver is installed but offers no device. Install PoCL to run on "
                       "the CPU (Debian and Ubuntu: apt install pocl-opencl-icd); if it is there, "
                       "set POCL_CACHE_DIR to a folder that you can write to");
    uint8_t seen[2] = {0, 0};
    for (size_t d = 0; d < list->count; d++) {
        candidate *device = &list->items[d];
        snprintf(device->info.id, sizeof device->info.id, "%s:%d", device->is_gpu ? "gpu" : "cpu",
                 seen[device->is_gpu]++);
    }
    return SURFSIM_OK;
}

/* PoCL sets its devices up at the first query, and shows a thread that asks meanwhile none, or one
 * half made. This lock is the library's only global. */
static surfsim_status list_devices(surfsim_context *ctx, device_list *list)
{
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&one_at_a_time);
    const surfsim_status status = ask_drivers(ctx, list);
    pthread_mutex_unlock(&one_at_a_time);
    return status;
}

static bool contains_ignoring_case(const char *text, const char *part)
{
    for (; *text; text++)
        if (ss_starts_alike(text, part))
            return true;
    return false;
}

static bool matches(const candidate *device, const char *wanted)
{
    if (ss_alike(wanted, "cpu") || ss_alike(wanted, "gpu"))
        return ss_starts_alike(device->info.id, wanted);
    return !*wanted || ss_alike(wanted, device->info.id) ||
           contains_ignoring_case(device->info.name, wanted) ||
           contains_ignoring_case(device->info.platform, wanted);
}

static surfsim_status choose(surfsim_context *ctx, candidate *out)
{
    device_list list;
    SS_TRY(list_devices(ctx, &list));
    for (size_t d = 0; d < list.count; d++) {
        if (matches(&list.items[d], ctx->wanted_device)) {
            *out = list.items[d];
            return SURFSIM_OK;
        }
    }
    ss_set_message(ctx, "no device matches \"%s\"; this machine has", ctx->wanted_device);
    for (size_t d = 0; d < list.count; d++)
        ss_set_message(ctx, "%s%s %s (%s)", ctx->message, d ? "," : "", list.items[d].info.id,
                       list.items[d].info.name);
    return SURFSIM_ERR_NO_DEVICE;
}

static surfsim_status choose_kernel_form(surfsim_context *ctx, const candidate *chosen)
{
    ss_device *device = &ctx->device;
    const char *form = getenv("SURFSIM_KERNELS");
    if (!form || !*form)
        form = chosen->is_gpu ? "gpu" : "cpu";
    if (strcmp(form, "gpu") != 0 && strcmp(form, "cpu") != 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "SURFSIM_KERNELS is \"%s\"; use cpu or gpu",
                       form);
    device->gpu_form = strcmp(form, "gpu") == 0;

    size_t group_limit = 1;
    QUERY(chosen->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, group_limit);
    device->lanes = device->gpu_form ? GPU_LANES : 1;
    while (device->lanes > 1 && device->lanes > group_limit)
        device->lanes /= 2;
    device->max_groups = (uint32_t)chosen->info.compute_units *
                         (chosen->is_gpu ? GPU_GROUPS_PER_UNIT : CPU_GROUPS_PER_UNIT);
    cl_device_fp_config doubles = 0;
    QUERY(chosen->id, CL_DEVICE_DOUBLE_FP_CONFIG, doubles);
    device->has_double = doubles != 0;
    device->memory_bytes = chosen->info.memory_bytes;
    QUERY(chosen->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_buffer_bytes);
    return SURFSIM_OK;
}

surfsim_status ss_device_open(surfsim_context *ctx)
{
    if (ctx->queue)
        return SURFSIM_OK;
    const double start_s = ss_clock_s();
    candidate chosen;
    SS_TRY(choose(ctx, &chosen));
    SS_TRY(choose_kernel_form(ctx, &chosen));

    cl_int code;
    ctx->cl = clCreateContext(NULL, 1, &chosen.id, NULL, NULL, &code);
    SS_TRY(ss_cl_check(ctx, code, "opening the device"));
    ctx->queue = clCreateCommandQueue(ctx->cl, chosen.id, 0, &code);
    if (code != CL_SUCCESS)
        clReleaseContext(ctx->cl);
    SS_TRY(ss_cl_check(ctx, code, "making a command queue"));
    ctx->cl_device = chosen.id;
    ctx->device_info = chosen.info;
    ctx->counters.compile_s += ss_clock_s() - start_s;
    return SURFSIM_OK;
}

const ss_device *ss_device_of(const surfsim_context *ctx)
{
    return &ctx->device;
}

surfsim_status surfsim_context_device(surfsim_context *ctx, surfsim_device_info *out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_device_open(ctx));
    ss_struct_write(out, out->size, &ctx->device_info, sizeof ctx->device_info);
    return SURFSIM_OK;
}

surfsim_status surfsim_device_count(surfsim_context *ctx, size_t *count)
{
    if (!ctx || !count)
        return SURFSIM_ERR_ARGUMENT;
    device_list list;
    const surfsim_status status = list_devices(ctx, &list);
    *count = list.count;
    return status;
}

surfsim_status surfsim_device_describe(surfsim_context *ctx, size_t index, surfsim_device_info *out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    device_list list;
    SS_TRY(list_devices(ctx, &list));
    if (index >= list.count)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "device %zu was asked for, but there are %zu",
                       index, list.count);
    ss_struct_write(out, out->size, &list.items[index].info, sizeof(surfsim_device_info));
    return SURFSIM_OK;
}
