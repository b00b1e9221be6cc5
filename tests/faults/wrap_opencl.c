/* OpenCL's queries, queues, buffers and launches. */
#include "faults/wrap_opencl.h"

/* These allocate nothing that is ours to return. */
#define PASSES_ON(name, ...) (FAILS(name) ? opencl_error() : real_##name(__VA_ARGS__))
#define QUERY_PARAMETERS cl_uint key, size_t room, void *value, size_t *bytes
#define WRAP_QUERY(name, type)                                                                     \
    WRAPPER(cl_int, name, type object, QUERY_PARAMETERS)                                           \
    {                                                                                              \
        return PASSES_ON(name, object, key, room, value, bytes);                                   \
    }
#define EVENT_PARAMETERS cl_uint waits, const cl_event *wait_for, cl_event *event
#define EVENTS waits, wait_for, event

cl_int opencl_error(void)
{
    return inject_device_is_lost() ? CL_OUT_OF_RESOURCES : CL_OUT_OF_HOST_MEMORY;
}

void *opencl_refuse(cl_int *code)
{
    if (code)
        *code = opencl_error();
    return NULL;
}

bool opencl_return(const char *kind, const void *handle)
{
    const bool was_held = ledger_return(kind, handle, NULL);
    if (!was_held)
        inject_misuse = "an OpenCL object or mapping was released that was not held";
    return was_held;
}

WRAP_QUERY(clGetPlatformInfo, cl_platform_id)
WRAP_QUERY(clGetDeviceInfo, cl_device_id)
WRAP_QUERY(clGetContextInfo, cl_context)
WRAP_QUERY(clGetCommandQueueInfo, cl_command_queue)
WRAP_QUERY(clGetMemObjectInfo, cl_mem)

WRAP_RETAIN(clRetainCommandQueue, cl_command_queue)
WRAP_RETAIN(clRetainMemObject, cl_mem)
WRAP_RELEASE(clReleaseCommandQueue, cl_command_queue)
WRAP_RELEASE(clReleaseMemObject, cl_mem)

WRAPPER(cl_int, clGetPlatformIDs, cl_uint room, cl_platform_id *out, cl_uint *count)
{
    return PASSES_ON(clGetPlatformIDs, room, out, count);
}

WRAPPER(cl_int, clGetDeviceIDs, cl_platform_id platform, cl_device_type type, cl_uint room,
        cl_device_id *out, cl_uint *count)
{
    return PASSES_ON(clGetDeviceIDs, platform, type, room, out, count);
}

WRAPPER(cl_command_queue, clCreateCommandQueue, cl_context context, cl_device_id device,
        cl_command_queue_properties properties, cl_int *code)
{
    return CREATES(cl_command_queue, clCreateCommandQueue, context, device, properties, code);
}

WRAPPER(cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags, size_t bytes, void *host,
        cl_int *code)
{
    return CREATES(cl_mem, clCreateBuffer, context, flags, bytes, host, code);
}

/* The queue is emptied even so, or a round could end with kernels still running. */
WRAPPER(cl_int, clFinish, cl_command_queue queue)
{
    const cl_int code = real_clFinish(queue);
    return FAILS(clFinish) ? opencl_error() : code;
}

WRAPPER(cl_int, clFlush, cl_command_queue queue)
{
    return PASSES_ON(clFlush, queue);
}

WRAPPER(cl_int, clSetKernelArg, cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    return PASSES_ON(clSetKernelArg, kernel, index, bytes, value);
}

WRAPPER(cl_int, clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint axes,
        const size_t *offset, const size_t *items, const size_t *lanes, EVENT_PARAMETERS)
{
    return PASSES_ON(clEnqueueNDRangeKernel, queue, kernel, axes, offset, items, lanes, EVENTS);
}

WRAPPER(cl_int, clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
        size_t from_offset, size_t to_offset, size_t bytes, EVENT_PARAMETERS)
{
    return PASSES_ON(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, bytes, EVENTS);
}

WRAPPER(cl_int, clEnqueueFillBuffer, cl_command_queue queue, cl_mem buffer, const void *pattern,
        size_t pattern_bytes, size_t offset, size_t bytes, EVENT_PARAMETERS)
{
    return PASSES_ON(clEnqueueFillBuffer, queue, buffer, pattern, pattern_bytes, offset, bytes,
                     EVENTS);
}

WRAPPER(cl_int, clEnqueueReadBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
        size_t offset, size_t bytes, void *data, EVENT_PARAMETERS)
{
    return PASSES_ON(clEnqueueReadBuffer, queue, buffer, blocks, offset, bytes, data, EVENTS);
}

WRAPPER(cl_int, clEnqueueWriteBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
        size_t offset, size_t bytes, const void *data, EVENT_PARAMETERS)
{
    return PASSES_ON(clEnqueueWriteBuffer, queue, buffer, blocks, offset, bytes, data, EVENTS);
}

WRAPPER(void *, clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
        cl_map_flags flags, size_t offset, size_t bytes, EVENT_PARAMETERS, cl_int *code)
{
    return CREATES(mapping, clEnqueueMapBuffer, queue, buffer, blocks, flags, offset, bytes, EVENTS,
                   code);
}

/* After a passing fault the buffer is still mapped, and on a card it would lack what was written.
 * A lost device keeps no mappings. */
WRAPPER(cl_int, clEnqueueUnmapMemObject, cl_command_queue queue, cl_mem buffer, void *data,
        EVENT_PARAMETERS)
{
    if (!FAILS(clEnqueueUnmapMemObject))
        return opencl_return("mapping", data)
                   ? real_clEnqueueUnmapMemObject(queue, buffer, data, EVENTS)
                   : CL_INVALID_VALUE;
    if (inject_device_is_lost() && ledger_return("mapping", data, NULL))
        real_clEnqueueUnmapMemObject(queue, buffer, data, EVENTS);
    return opencl_error();
}
