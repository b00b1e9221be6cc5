/* Linked into a copy of the tool, this stands between the library and the driver, and plays the
 * fault that DRIVER_FAULT names. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static bool plays(const char *fault)
{
    const char *wanted = getenv("DRIVER_FAULT");
    return wanted && strcmp(wanted, fault) == 0;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t bytes, void *value,
                       size_t *needed)
{
    if (plays("crash-in-search"))
        raise(SIGKILL);
    const cl_int code = REAL(clGetDeviceInfo)(device, key, bytes, value, needed);
    if (plays("no-double") && key == CL_DEVICE_DOUBLE_FP_CONFIG && value)
        memset(value, 0, bytes);
    return code;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code)
{
    if (plays("crash")) {
        for (int line = 0; line < 5000; line++)
            fprintf(stderr, "chatter %d\n", line);
        fputs("the driver's last words\n", stderr);
        raise(SIGKILL);
    }
    if (plays("exit"))
        exit(EXIT_SUCCESS);
    while (plays("hang"))
        pause();
    if (plays("refuse"))
        return REAL(clCreateProgramWithSource)(context, 1, (const char *[]){"#error not today\n"},
                                               NULL, code);
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, code);
}

/* Buffers start clear, or what comes of dropped work would depend on the rubbish in them. */
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *code)
{
    void *zeros = host ? NULL : calloc(bytes, 1);
    cl_mem buffer = REAL(clCreateBuffer)(context, zeros ? flags | CL_MEM_COPY_HOST_PTR : flags,
                                         bytes, zeros ? zeros : host, code);
    free(zeros);
    return buffer;
}

cl_int clReleaseContext(cl_context context)
{
    if (plays("crash-in-closing"))
        raise(SIGKILL);
    return REAL(clReleaseContext)(context);
}

/* Two faults in the wet etch's height map: one value creeps in its last bits, or rows are lost. */
void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, cl_uint wait_count, const cl_event *waits,
                         cl_event *event, cl_int *code)
{
    static unsigned maps;
    cl_uint *words = REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, bytes,
                                              wait_count, waits, event, code);
    if (bytes == sizeof(float) * 64 * 64 && plays("unsteady"))
        words[32 * 64 + 30] += maps++;
    if (bytes == sizeof(float) * 64 * 64 && plays("lost-rows"))
        memset(words, 0, bytes / 4);
    return words;
}

/* The kernel that the fault names does half of its items, which its first argument counts. */
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    char name[128] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (index > 0 || !plays(name))
        return REAL(clSetKernelArg)(kernel, index, bytes, value);
    const cl_uint fewer = *(const cl_uint *)value / 2;
    return REAL(clSetKernelArg)(kernel, index, bytes, &fewer);
}
