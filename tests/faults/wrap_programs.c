/* OpenCL's contexts, programs and kernels. Every round makes a new context and meets each kernel
 * for the first time, but the driver builds a program only once: our code gets a stand-in. */
#include "faults/wrap_opencl.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct program {
    struct program *next;
    cl_context context;
    char *source, *options;
    cl_program built;
} program;

static program *built_programs;
static cl_context shared_context;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

WRAP_RETAIN(clRetainContext, cl_context)
WRAP_RELEASE(clReleaseContext, cl_context)
WRAP_RELEASE(clReleaseKernel, cl_kernel)

typedef void context_notice_fn(const char *, const void *, size_t, void *);
typedef void build_notice_fn(cl_program, void *);

/* All contexts of a test are on one device. */
WRAPPER(cl_context, clCreateContext, const cl_context_properties *properties, cl_uint count,
        const cl_device_id *devices, context_notice_fn *notice, void *user, cl_int *code)
{
    if (FAILS(clCreateContext))
        return opencl_refuse(code);
    pthread_mutex_lock(&lock);
    if (!shared_context)
        shared_context = real_clCreateContext(properties, count, devices, notice, user, code);
    if (shared_context)
        *code = real_clRetainContext(shared_context);
    pthread_mutex_unlock(&lock);
    return ledger_hold("cl_context", shared_context, 0);
}

static char *copy_of(const char *text)
{
    const size_t bytes = strlen(text) + 1;
    return memcpy(real_calloc(bytes, 1), text, bytes);
}

WRAPPER(cl_program, clCreateProgramWithSource, cl_context context, cl_uint count,
        const char **texts, const size_t *lengths, cl_int *code)
{
    if (count != 1 || lengths)
        inject_misuse = "the wrapper takes a program as one string that ends in a zero";
    if (FAILS(clCreateProgramWithSource))
        return opencl_refuse(code);
    program *stand_in = real_calloc(1, sizeof *stand_in);
    *stand_in = (program){.context = context, .source = copy_of(*texts)};
    *code = CL_SUCCESS;
    return ledger_hold("cl_program", stand_in, 0);
}

static cl_program find_built(const program *wanted, const char *options)
{
    for (const program *known = built_programs; known; known = known->next)
        if (known->context == wanted->context && strcmp(known->options, options) == 0 &&
            strcmp(known->source, wanted->source) == 0)
            return known->built;
    return NULL;
}

static void keep_built(const program *stand_in, const char *options)
{
    program *known = real_calloc(1, sizeof *known);
    *known = (program){built_programs, stand_in->context, copy_of(stand_in->source),
                       copy_of(options), stand_in->built};
    built_programs = known;
}

WRAPPER(cl_int, clBuildProgram, cl_program handle, cl_uint count, const cl_device_id *devices,
        const char *options, build_notice_fn *notice, void *user)
{
    if (FAILS(clBuildProgram))
        return opencl_error();
    program *stand_in = (program *)handle;
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    stand_in->built = find_built(stand_in, options);
    if (!stand_in->built && inject_expects_known_programs) {
        inject_misuse = "a fault changed how a program is built";
        code = CL_BUILD_PROGRAM_FAILURE;
    } else if (!stand_in->built) {
        const char *source = stand_in->source;
        stand_in->built =
            real_clCreateProgramWithSource(stand_in->context, 1, &source, NULL, &code);
        code = real_clBuildProgram(stand_in->built, count, devices, options, notice, user);
        if (code == CL_SUCCESS)
            keep_built(stand_in, options);
    }
    pthread_mutex_unlock(&lock);
    return code;
}

WRAPPER(cl_int, clGetProgramBuildInfo, cl_program handle, cl_device_id device, cl_uint key,
        size_t room, void *value, size_t *bytes)
{
    cl_program built = ((program *)handle)->built;
    if (FAILS(clGetProgramBuildInfo) || !built)
        return opencl_error();
    return real_clGetProgramBuildInfo(built, device, key, room, value, bytes);
}

WRAPPER(cl_kernel, clCreateKernel, cl_program handle, const char *name, cl_int *code)
{
    return CREATES(cl_kernel, clCreateKernel, ((program *)handle)->built, name, code);
}

WRAPPER(cl_int, clReleaseProgram, cl_program handle)
{
    if (opencl_return("cl_program", handle)) {
        real_free(((program *)handle)->source);
        real_free(handle);
    }
    return inject_fails(FAULT_RELEASE, "clReleaseProgram") ? opencl_error() : CL_SUCCESS;
}
