/* Choosing and opening a context's device, or taking the host's queue. */
#include "core/ascii.h"
#include "core/clock.h"
#include "core/drivers.h"
#include "core/params.h"

#include <stdio.h>
#include <stdlib.h>
#include <surfsim/opencl.h>

enum {
    GPU_LANES = 64,
    /* Several groups to a unit even out unequal work on a CPU, and hide latency on a GPU. */
    CPU_GROUPS_PER_UNIT = 8,
    GPU_GROUPS_PER_UNIT = 16
};

static bool contains_ignoring_case(const char *text, const char *part)
{
    for (; *text; text++)
        if (ss_starts_alike(text, part))
            return true;
    return false;
}

static bool matches(const ss_offer *device, const char *wanted)
{
    if (ss_alike(wanted, "cpu") || ss_alike(wanted, "gpu"))
        return ss_starts_alike(device->info.id, wanted);
    return !*wanted || ss_alike(wanted, device->info.id) ||
           contains_ignoring_case(device->info.name, wanted) ||
           contains_ignoring_case(device->info.platform, wanted);
}

static surfsim_status choose(surfsim_context *ctx, ss_offer *out)
{
    ss_offers list;
    SS_TRY(ss_offers_list(ctx, &list));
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

static surfsim_status choose_lanes(surfsim_context *ctx, const ss_offer *chosen)
{
    ss_device *device = &ctx->device;
    const char *form = getenv("SURFSIM_KERNELS");
    if (!form || !*form)
        form = chosen->is_gpu ? "gpu" : "cpu";
    if (strcmp(form, "gpu") != 0 && strcmp(form, "cpu") != 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "SURFSIM_KERNELS is \"%s\"; use cpu or gpu",
                       form);
    device->gpu_form = strcmp(form, "gpu") == 0;

    size_t group_limit = 1, axis_limits[8] = {GPU_LANES};
    SS_TRY(SS_QUERY(ctx, chosen->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, group_limit));
    SS_TRY(SS_QUERY(ctx, chosen->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, axis_limits));
    device->lanes = device->gpu_form ? GPU_LANES : 1;
    while (device->lanes > 1 && device->lanes > SS_MIN(group_limit, axis_limits[0]))
        device->lanes /= 2;
    return SURFSIM_OK;
}

static surfsim_status learn_device(surfsim_context *ctx, const ss_offer *chosen)
{
    ss_device *device = &ctx->device;
    cl_device_fp_config floats = 0, doubles = 0;
    SS_TRY(choose_lanes(ctx, chosen));
    SS_TRY(SS_QUERY(ctx, chosen->id, CL_DEVICE_SINGLE_FP_CONFIG, floats));
    SS_TRY(SS_QUERY(ctx, chosen->id, CL_DEVICE_DOUBLE_FP_CONFIG, doubles));
    SS_TRY(SS_QUERY(ctx, chosen->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_buffer_bytes));
    device->units = chosen->units;
    device->max_groups =
        chosen->units * (chosen->is_gpu ? GPU_GROUPS_PER_UNIT : CPU_GROUPS_PER_UNIT);
    device->has_double = doubles != 0;
    device->memory_bytes = chosen->info.memory_bytes;
    ctx->rounds_division = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    ctx->cl_device = chosen->id;
    ctx->device_info = chosen->info;
    return SURFSIM_OK;
}

surfsim_status ss_queue_ready(surfsim_context *ctx)
{
    SS_TRY(ss_drivers_claim(ctx));
    return ss_cl_check(ctx, ctx->lost, "unmapping a buffer, so this context can do no more");
}

surfsim_status ss_device_open(surfsim_context *ctx)
{
    if (ctx->queue)
        return ss_queue_ready(ctx);
    const double start_s = ss_clock_s();
    ss_offer chosen;
    SS_TRY(choose(ctx, &chosen));
    SS_TRY(learn_device(ctx, &chosen));

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)chosen.platform, 0};
    cl_int code;
    ctx->cl = clCreateContext(properties, 1, &chosen.id, NULL, NULL, &code);
    SS_TRY(ss_cl_check(ctx, code, "opening the device"));
    ctx->queue = clCreateCommandQueue(ctx->cl, chosen.id, 0, &code);
    if (code != CL_SUCCESS)
        clReleaseContext(ctx->cl);
    SS_TRY(ss_cl_check(ctx, code, "making a command queue"));
    ctx->counters.compile_s += ss_clock_s() - start_s;
    return SURFSIM_OK;
}

static surfsim_status ask_queue(surfsim_context *ctx, cl_command_queue queue, cl_uint key,
                                void *value, size_t bytes)
{
    return ss_cl_check(ctx, clGetCommandQueueInfo(queue, key, bytes, value, NULL),
                       "describing the host's queue");
}

surfsim_status surfsim_context_use_queue(surfsim_context *ctx, cl_command_queue queue)
{
    if (!ctx)
        return SURFSIM_ERR_ARGUMENT;
    if (!queue || ctx->queue)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s",
                       queue ? "the context's device is open already; give it the queue first"
                             : "the queue is NULL");
    SS_TRY(ss_drivers_claim(ctx));
    cl_command_queue_properties properties;
    cl_device_id id;
    SS_TRY(ask_queue(ctx, queue, CL_QUEUE_PROPERTIES, &properties, sizeof properties));
    SS_TRY(ask_queue(ctx, queue, CL_QUEUE_DEVICE, &id, sizeof(cl_device_id)));
    SS_TRY(ask_queue(ctx, queue, CL_QUEUE_CONTEXT, &ctx->cl, sizeof(cl_context)));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the queue may run commands out of order; make one that keeps their order");
    ss_offer given;
    SS_TRY(ss_offer_inspect(ctx, id, &given));
    if (!given.is_usable)
        return ss_fail(ctx, SURFSIM_ERR_NO_DEVICE, "%s cannot compile and run OpenCL C 1.2",
                       given.info.name);
    snprintf(given.info.id, sizeof given.info.id, "%s", given.is_gpu ? "gpu" : "cpu");
    SS_TRY(learn_device(ctx, &given));

    SS_TRY(ss_cl_check(ctx, clRetainContext(ctx->cl), "taking the host's context"));
    const cl_int code = clRetainCommandQueue(queue);
    if (code != CL_SUCCESS)
        clReleaseContext(ctx->cl);
    SS_TRY(ss_cl_check(ctx, code, "taking the host's queue"));
    ctx->queue = queue;
    return SURFSIM_OK;
}

surfsim_status surfsim_context_queue(surfsim_context *ctx, cl_command_queue *out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_device_open(ctx));
    *out = ctx->queue;
    return SURFSIM_OK;
}

surfsim_status ss_device_wait(surfsim_context *ctx)
{
    SS_TRY(ss_device_open(ctx));
    return ss_cl_check(ctx, clFinish(ctx->queue), "running kernels");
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
