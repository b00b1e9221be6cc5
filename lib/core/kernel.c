/* Programs built at first use, their kernels, and launches. */
#include "core/clock.h"
#include "core/drivers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_BYTES = 192
};

struct ss_kernel {
    ss_kernel *next;
    cl_kernel cl;
    bool launched;
    char name[64];
};

struct ss_built_program {
    ss_built_program *next;
    const ss_program *program;
    char options[OPTION_BYTES];
    cl_program cl;
    ss_kernel *kernels;
};

static surfsim_status fail_with_build_log(surfsim_context *ctx, const ss_built_program *built,
                                          cl_int code)
{
    size_t bytes = 0;
    clGetProgramBuildInfo(built->cl, ctx->cl_device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = ss_alloc(ctx, bytes + 1, 1);
    if (!log)
        return SURFSIM_ERR_MEMORY;
    clGetProgramBuildInfo(built->cl, ctx->cl_device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    ss_set_message(ctx, "%s could not compile the %s kernels (OpenCL error %d):\n%s",
                   ctx->device_info.name, built->program->name, code, log);
    free(log);
    return SURFSIM_ERR_DEVICE;
}

static surfsim_status compile(surfsim_context *ctx, ss_built_program *built)
{
    /* Without -w, PoCL prints a count of warnings on the host's standard error. */
    char options[OPTION_BYTES + 96];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DLANES=%u %s %s", ctx->device.lanes,
             ctx->rounds_division ? "-cl-fp32-correctly-rounded-divide-sqrt" : "", built->options);
    const char *source = built->program->source;
    cl_int code;
    built->cl = clCreateProgramWithSource(ctx->cl, 1, &source, NULL, &code);
    SS_TRY(ss_cl_check(ctx, code, "loading kernels"));
    code = clBuildProgram(built->cl, 1, &ctx->cl_device, options, NULL, NULL);
    if (code == CL_SUCCESS)
        return SURFSIM_OK;
    const surfsim_status status = code == CL_OUT_OF_HOST_MEMORY
                                      ? ss_cl_check(ctx, code, "compiling kernels")
                                      : fail_with_build_log(ctx, built, code);
    clReleaseProgram(built->cl);
    return status;
}

static surfsim_status get_program(surfsim_context *ctx, const ss_program *program,
                                  const char *options, ss_built_program **out)
{
    for (*out = ctx->programs; *out; *out = (*out)->next)
        if ((*out)->program == program && strcmp((*out)->options, options) == 0)
            return SURFSIM_OK;

    /* Work already queued must not be counted as compiling. */
    SS_TRY(ss_cl_check(ctx, clFinish(ctx->queue), "running kernels"));
    ss_built_program *built;
    SS_TRY(SS_ALLOC(ctx, built, 1));
    built->program = program;
    snprintf(built->options, sizeof built->options, "%s", options);
    const double start_s = ss_clock_s();
    const surfsim_status status = compile(ctx, built);
    ctx->counters.compile_s += ss_clock_s() - start_s;
    if (status != SURFSIM_OK) {
        free(built);
        return status;
    }
    built->next = ctx->programs;
    *out = ctx->programs = built;
    return SURFSIM_OK;
}

surfsim_status ss_kernel_get(surfsim_context *ctx, const ss_program *program, const char *options,
                             const char *name, ss_kernel **out)
{
    SS_TRY(ss_device_open(ctx));
    ss_built_program *built;
    SS_TRY(get_program(ctx, program, options, &built));
    for (*out = built->kernels; *out; *out = (*out)->next)
        if (strcmp((*out)->name, name) == 0)
            return SURFSIM_OK;

    ss_kernel *kernel;
    SS_TRY(SS_ALLOC(ctx, kernel, 1));
    cl_int code;
    kernel->cl = clCreateKernel(built->cl, name, &code);
    if (code != CL_SUCCESS) {
        free(kernel);
        return ss_fail(ctx, SURFSIM_ERR_DEVICE, "the driver gave no kernel %s (OpenCL error %d)",
                       name, code);
    }
    snprintf(kernel->name, sizeof kernel->name, "%s", name);
    kernel->next = built->kernels;
    *out = built->kernels = kernel;
    return SURFSIM_OK;
}

static surfsim_status check_launch(surfsim_context *ctx, const ss_kernel *kernel, cl_int code)
{
    if (code == CL_SUCCESS)
        return SURFSIM_OK;
    char doing[sizeof kernel->name + 32];
    snprintf(doing, sizeof doing, "running the kernel %s", kernel->name);
    return ss_cl_check(ctx, code, doing);
}

static surfsim_status enqueue(surfsim_context *ctx, const ss_kernel *kernel, uint32_t count)
{
    const size_t lanes = ctx->device.lanes;
    /* The empty first launch is the widest. PoCL 3.1 loads a kernel again for each wider launch,
     * and can then abort if two contexts run it at once. */
    const uint32_t max_groups = ctx->device.max_groups;
    const size_t work_items = lanes * (count == 0 ? max_groups : SS_MIN(count, max_groups));
    SS_TRY(check_launch(ctx, kernel, clSetKernelArg(kernel->cl, 0, sizeof count, &count)));
    return check_launch(ctx, kernel,
                        clEnqueueNDRangeKernel(ctx->queue, kernel->cl, 1, NULL, &work_items, &lanes,
                                               0, NULL, NULL));
}

static surfsim_status finish_compiling(surfsim_context *ctx, ss_kernel *kernel)
{
    SS_TRY(ss_cl_check(ctx, clFinish(ctx->queue), "running kernels"));
    const double start_s = ss_clock_s();
    SS_TRY(enqueue(ctx, kernel, 0));
    SS_TRY(check_launch(ctx, kernel, clFinish(ctx->queue)));
    ctx->counters.compile_s += ss_clock_s() - start_s;
    kernel->launched = true;
    return SURFSIM_OK;
}

surfsim_status ss_launch(surfsim_context *ctx, ss_kernel *kernel, uint32_t count,
                         const ss_argument *arguments, size_t argument_count)
{
    if (count == 0)
        return SURFSIM_OK;
    SS_TRY(ss_queue_ready(ctx));
    for (cl_uint a = 0; a < argument_count; a++)
        SS_TRY(check_launch(
            ctx, kernel,
            clSetKernelArg(kernel->cl, a + 1, arguments[a].bytes, arguments[a].value)));
    if (!kernel->launched)
        SS_TRY(finish_compiling(ctx, kernel));
    ctx->counters.kernel_launches++;
    return enqueue(ctx, kernel, count);
}

surfsim_status ss_run(surfsim_context *ctx, const ss_program *program, const char *name,
                      uint32_t count, const ss_argument *arguments, size_t argument_count)
{
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(ctx, program, "", name, &kernel));
    return ss_launch(ctx, kernel, count, arguments, argument_count);
}

surfsim_status ss_program_build(surfsim_context *ctx, const ss_program *program,
                                const char *options)
{
    SS_TRY(ss_device_open(ctx));
    ss_built_program *built;
    return get_program(ctx, program, options, &built);
}

static void release_built(surfsim_context *ctx, ss_built_program **link)
{
    const bool has_driver = !ss_drivers_are_inherited();
    ss_built_program *built = *link;
    *link = built->next;
    if (has_driver)
        clFinish(ctx->queue);
    while (built->kernels) {
        ss_kernel *kernel = built->kernels;
        built->kernels = kernel->next;
        if (has_driver)
            clReleaseKernel(kernel->cl);
        free(kernel);
    }
    if (has_driver)
        clReleaseProgram(built->cl);
    free(built);
}

void ss_program_release(surfsim_context *ctx, const ss_program *program)
{
    for (ss_built_program **link = &ctx->programs; *link;) {
        if ((*link)->program == program)
            release_built(ctx, link);
        else
            link = &(*link)->next;
    }
}

void ss_programs_release(surfsim_context *ctx)
{
    while (ctx->programs)
        release_built(ctx, &ctx->programs);
}
