/* Listing and ranking the drivers' devices, and knowing which process they serve. */
#include "core/drivers.h"

#include "core/params.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Intel counts execution units of 8 lanes, where other GPUs count units of 64 or more. */
    INTEL_VENDOR_ID = 0x8086,
    INTEL_UNITS_AS_ONE = 8,
    MAX_PLATFORMS = 16,
    TEXT_BYTES = 1024
};

/* The library's only globals. PoCL sets its devices up at the first query, and shows a thread that
 * asks meanwhile none, or one half made. */
static pthread_mutex_t one_listing_at_a_time = PTHREAD_MUTEX_INITIALIZER;
static _Atomic pid_t drivers_process;

bool ss_drivers_are_inherited(void)
{
    const pid_t owner = drivers_process;
    return owner != 0 && owner != getpid();
}

surfsim_status ss_drivers_claim(surfsim_context *ctx)
{
    if (ss_drivers_are_inherited())
        return ss_fail(ctx, SURFSIM_ERR_DEVICE,
                       "this process was forked after OpenCL had started, and no driver survives a "
                       "fork. Fork before the first call that lists or opens a device, or exec a "
                       "new program in the child");
    if (drivers_process == 0)
        drivers_process = getpid();
    return SURFSIM_OK;
}

static surfsim_status check_query(surfsim_context *ctx, cl_int code)
{
    return code == CL_INVALID_VALUE ? SURFSIM_OK : ss_cl_check(ctx, code, "describing a device");
}

surfsim_status ss_device_query(surfsim_context *ctx, cl_device_id id, cl_device_info key,
                               void *value, size_t bytes)
{
    return check_query(ctx, clGetDeviceInfo(id, key, bytes, value, NULL));
}

/* A driver writes nothing into too little room, so the text is cut here. */
static surfsim_status query_text(surfsim_context *ctx, cl_device_id id, cl_device_info key,
                                 char *text, size_t room)
{
    char whole[TEXT_BYTES] = "";
    SS_TRY(SS_QUERY(ctx, id, key, whole));
    snprintf(text, room, "%.*s", (int)room - 1, whole + strspn(whole, " "));
    return SURFSIM_OK;
}

static surfsim_status find_out_if_usable(surfsim_context *ctx, ss_offer *device)
{
    cl_bool available = CL_FALSE, has_compiler = CL_FALSE, little_endian = CL_TRUE;
    char language[TEXT_BYTES] = "";
    SS_TRY(SS_QUERY(ctx, device->id, CL_DEVICE_AVAILABLE, available));
    SS_TRY(SS_QUERY(ctx, device->id, CL_DEVICE_COMPILER_AVAILABLE, has_compiler));
    SS_TRY(SS_QUERY(ctx, device->id, CL_DEVICE_ENDIAN_LITTLE, little_endian));
    SS_TRY(SS_QUERY(ctx, device->id, CL_DEVICE_OPENCL_C_VERSION, language));
    /* Mesa's Clover offers AMD cards at 1.1, and would outrank a driver that works. */
    const bool is_too_old = strstr(language, "C 1.0") || strstr(language, "C 1.1");
    device->is_usable = available && has_compiler && little_endian && !is_too_old;
    return SURFSIM_OK;
}

surfsim_status ss_offer_inspect(surfsim_context *ctx, cl_device_id id, ss_offer *out)
{
    cl_bool unified = CL_FALSE;
    cl_device_type type = 0;
    cl_uint units = 0, clock_mhz = 0, vendor = 0;
    surfsim_device_info *info = &out->info;
    *out = (ss_offer){.id = id};
    SS_TRY(ss_device_query(ctx, id, CL_DEVICE_PLATFORM, &out->platform, sizeof(cl_platform_id)));
    SS_TRY(SS_QUERY(ctx, id, CL_DEVICE_HOST_UNIFIED_MEMORY, unified));
    SS_TRY(SS_QUERY(ctx, id, CL_DEVICE_TYPE, type));
    SS_TRY(SS_QUERY(ctx, id, CL_DEVICE_VENDOR_ID, vendor));
    SS_TRY(SS_QUERY(ctx, id, CL_DEVICE_MAX_COMPUTE_UNITS, units));
    SS_TRY(SS_QUERY(ctx, id, CL_DEVICE_MAX_CLOCK_FREQUENCY, clock_mhz));
    SS_TRY(SS_QUERY(ctx, id, CL_DEVICE_GLOBAL_MEM_SIZE, info->memory_bytes));
    SS_TRY(query_text(ctx, id, CL_DEVICE_NAME, info->name, sizeof info->name));
    SS_TRY(query_text(ctx, id, CL_DRIVER_VERSION, info->driver, sizeof info->driver));
    SS_TRY(check_query(ctx, clGetPlatformInfo(out->platform, CL_PLATFORM_NAME,
                                              sizeof info->platform, info->platform, NULL)));
    out->is_gpu = !(type & CL_DEVICE_TYPE_CPU);
    info->compute_units = (int32_t)SS_MAX(units, 1);
    const bool is_intel_gpu = out->is_gpu && vendor == INTEL_VENDOR_ID;
    out->units = SS_MAX(is_intel_gpu ? units / INTEL_UNITS_AS_ONE : units, 1);
    info->shares_host_memory = unified || !out->is_gpu;
    /* Cards rank above integrated GPUs, and those above CPUs; then by units times clock. */
    const int rank = out->is_gpu ? (unified ? 1 : 2) : 0;
    out->merit = rank * 1e12 + (double)out->units * clock_mhz;
    return find_out_if_usable(ctx, out);
}

static void insert_by_merit(ss_offers *list, const ss_offer *device)
{
    size_t at = list->count++;
    for (; at > 0 && list->items[at - 1].merit < device->merit; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = *device;
}

static surfsim_status ask_driver(surfsim_context *ctx, cl_platform_id platform, ss_offers *list)
{
    cl_device_id ids[SS_MAX_DEVICES];
    cl_uint count = 0;
    const cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, SS_MAX_DEVICES, ids, &count);
    if (code == CL_DEVICE_NOT_FOUND)
        return SURFSIM_OK;
    SS_TRY(ss_cl_check(ctx, code, "listing devices"));
    for (cl_uint d = 0; d < SS_MIN(count, SS_MAX_DEVICES) && list->count < SS_MAX_DEVICES; d++) {
        ss_offer device;
        SS_TRY(ss_offer_inspect(ctx, ids[d], &device));
        if (device.is_usable)
            insert_by_merit(list, &device);
    }
    return SURFSIM_OK;
}

static surfsim_status ask_drivers(surfsim_context *ctx, ss_offers *list)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    const cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (code == CL_OUT_OF_HOST_MEMORY || code == CL_OUT_OF_RESOURCES)
        return ss_cl_check(ctx, code, "listing drivers");
    if (code != CL_SUCCESS || platform_count == 0)
        return ss_fail(ctx, SURFSIM_ERR_NO_DEVICE,
                       "no OpenCL driver is installed. Install your GPU maker's, or PoCL to run on "
                       "the CPU (Debian and Ubuntu: apt install pocl-opencl-icd)");
    /* One broken driver must not hide the others' devices. */
    surfsim_status failure = SURFSIM_OK;
    for (cl_uint p = 0; p < SS_MIN(platform_count, MAX_PLATFORMS); p++) {
        const surfsim_status status = ask_driver(ctx, platforms[p], list);
        failure = status == SURFSIM_OK ? failure : status;
    }
    if (list->count > 0)
        return SURFSIM_OK;
    SS_TRY(failure);
    return ss_fail(ctx, SURFSIM_ERR_NO_DEVICE,
                   "an OpenCL driver is installed but offers no device with OpenCL C 1.2. Install "
                   "PoCL to run on the CPU (Debian and Ubuntu: apt install pocl-opencl-icd); if it "
                   "is there, set POCL_CACHE_DIR to a folder that you can write to");
}

surfsim_status ss_offers_list(surfsim_context *ctx, ss_offers *list)
{
    list->count = 0;
    /* First, since a forked child may have inherited the lock held. */
    SS_TRY(ss_drivers_claim(ctx));
    pthread_mutex_lock(&one_listing_at_a_time);
    const surfsim_status status = ask_drivers(ctx, list);
    pthread_mutex_unlock(&one_listing_at_a_time);
    uint8_t seen[2] = {0, 0};
    for (size_t d = 0; d < list->count; d++) {
        ss_offer *device = &list->items[d];
        snprintf(device->info.id, sizeof device->info.id, "%s:%d", device->is_gpu ? "gpu" : "cpu",
                 seen[device->is_gpu]++);
    }
    return status;
}

surfsim_status surfsim_device_count(surfsim_context *ctx, size_t *count)
{
    if (!ctx || !count)
        return SURFSIM_ERR_ARGUMENT;
    ss_offers list;
    const surfsim_status status = ss_offers_list(ctx, &list);
    *count = list.count;
    return status;
}

surfsim_status surfsim_device_describe(surfsim_context *ctx, size_t index, surfsim_device_info *out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    ss_offers list;
    SS_TRY(ss_offers_list(ctx, &list));
    if (index >= list.count)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "device %zu was asked for, but there are %zu",
                       index, list.count);
    ss_struct_write(out, out->size, &list.items[index].info, sizeof(surfsim_device_info));
    return SURFSIM_OK;
}
