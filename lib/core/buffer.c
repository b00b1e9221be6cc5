/* Device buffers. Ordinary buffers that are mapped copy nothing where memory is shared, and unlike
 * CL_MEM_USE_HOST_PTR they cannot go stale. */
#include "core/drivers.h"

surfsim_status ss_buffer_create(surfsim_context *ctx, size_t bytes, ss_buffer *out)
{
    *out = (ss_buffer){0};
    SS_TRY(ss_device_open(ctx));
    if (bytes > ctx->device.max_buffer_bytes ||
        ctx->counters.device_bytes + bytes > ctx->device.memory_bytes)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "a buffer of %.3g GiB is needed beside the %.3g GiB in use, but %s has %.3g "
                       "GiB and allows %.3g GiB in one buffer; use a coarser resolution",
                       (double)bytes / (1 << 30), (double)ctx->counters.device_bytes / (1 << 30),
                       ctx->device_info.name, (double)ctx->device.memory_bytes / (1 << 30),
                       (double)ctx->device.max_buffer_bytes / (1 << 30));
    /* OpenCL has no empty buffers. */
    bytes = SS_MAX(bytes, sizeof(uint32_t));
    cl_int code;
    cl_mem memory = clCreateBuffer(ctx->cl, CL_MEM_READ_WRITE, bytes, NULL, &code);
    SS_TRY(ss_cl_check(ctx, code, "allocating a buffer"));
    *out = (ss_buffer){memory, bytes};
    ctx->counters.device_bytes += bytes;
    ctx->counters.peak_device_bytes =
        SS_MAX(ctx->counters.peak_device_bytes, ctx->counters.device_bytes);
    return SURFSIM_OK;
}

static surfsim_status release_on_failure(surfsim_context *ctx, surfsim_status status,
                                         ss_buffer *buffer)
{
    if (status != SURFSIM_OK)
        ss_buffer_release(ctx, buffer);
    return status;
}

surfsim_status ss_buffer_create_dense(surfsim_context *ctx, size_t bytes, ss_buffer *out)
{
    SS_TRY(ss_buffer_create(ctx, bytes, out));
    if (ctx->device.gpu_form || !ctx->device_info.shares_host_memory ||
        bytes < 2 * SS_HUGE_PAGE_BYTES)
        return SURFSIM_OK;
    void *memory;
    SS_TRY(release_on_failure(ctx, ss_buffer_map(ctx, out, SS_OVERWRITE, &memory), out));
    ss_prefer_huge_pages(memory, bytes);
    ss_buffer_unmap(ctx, out, memory);
    return SURFSIM_OK;
}

surfsim_status ss_buffer_create_zeroed(surfsim_context *ctx, size_t bytes, ss_buffer *out)
{
    SS_TRY(ss_buffer_create(ctx, (bytes + 3) / 4 * 4, out));
    return release_on_failure(ctx, ss_buffer_fill(ctx, out, 0, out->bytes, 0), out);
}

surfsim_status ss_buffer_create_from(surfsim_context *ctx, const void *data, size_t bytes,
                                     ss_buffer *out)
{
    SS_TRY(ss_buffer_create_dense(ctx, bytes, out));
    return release_on_failure(ctx, ss_buffer_write(ctx, out, 0, bytes, data), out);
}

void ss_buffer_release(surfsim_context *ctx, ss_buffer *buffer)
{
    if (!buffer->memory)
        return;
    if (!ss_drivers_are_inherited())
        clReleaseMemObject(buffer->memory);
    ctx->counters.device_bytes -= buffer->bytes;
    *buffer = (ss_buffer){0};
}

surfsim_status ss_buffer_grow(surfsim_context *ctx, ss_buffer *buffer, size_t bytes)
{
    if (buffer->memory && bytes <= buffer->bytes)
        return SURFSIM_OK;
    ss_buffer grown;
    SS_TRY(ss_buffer_create(ctx, bytes, &grown));
    if (buffer->memory) {
        surfsim_status status = ss_buffer_copy(ctx, buffer, 0, buffer->bytes, &grown, 0);
        /* Waiting frees the old memory now, so that several buffers never exist twice at once. */
        if (status == SURFSIM_OK)
            status = ss_cl_check(ctx, clFinish(ctx->queue), "growing a buffer");
        SS_TRY(release_on_failure(ctx, status, &grown));
    }
    ss_buffer_release(ctx, buffer);
    *buffer = grown;
    return SURFSIM_OK;
}

surfsim_status ss_buffer_reserve(surfsim_context *ctx, ss_buffer *buffer, size_t bytes)
{
    if (buffer->memory && bytes <= buffer->bytes)
        return SURFSIM_OK;
    SS_TRY(ss_device_open(ctx));
    /* Queued kernels hold the old memory until they have run. */
    if (buffer->memory)
        SS_TRY(ss_cl_check(ctx, clFinish(ctx->queue), "running kernels"));
    ss_buffer_release(ctx, buffer);
    const size_t spare = SS_MIN(SS_MAX(bytes / 8, SS_MIN(bytes, 1 << 20)), 1 << 26);
    const bool fits = bytes + spare <= ctx->device.max_buffer_bytes &&
                      ctx->counters.device_bytes + bytes + spare <= ctx->device.memory_bytes;
    return ss_buffer_create(ctx, fits ? bytes + spare : bytes, buffer);
}

surfsim_status ss_buffer_copy(surfsim_context *ctx, const ss_buffer *from, size_t from_offset,
                              size_t bytes, const ss_buffer *to, size_t to_offset)
{
    if (bytes == 0)
        return SURFSIM_OK;
    SS_TRY(ss_queue_ready(ctx));
    const cl_int code = clEnqueueCopyBuffer(ctx->queue, from->memory, to->memory, from_offset,
                                            to_offset, bytes, 0, NULL, NULL);
    return ss_cl_check(ctx, code, "copying a buffer");
}

surfsim_status ss_buffer_clone(surfsim_context *ctx, const ss_buffer *from, size_t bytes,
                               ss_buffer *out)
{
    SS_TRY(ss_buffer_create(ctx, bytes, out));
    return release_on_failure(ctx, ss_buffer_copy(ctx, from, 0, bytes, out, 0), out);
}

surfsim_status ss_buffer_fill(surfsim_context *ctx, const ss_buffer *buffer, size_t offset,
                              size_t bytes, uint32_t word)
{
    if (bytes == 0)
        return SURFSIM_OK;
    SS_TRY(ss_queue_ready(ctx));
    const cl_int code = clEnqueueFillBuffer(ctx->queue, buffer->memory, &word, sizeof word, offset,
                                            bytes, 0, NULL, NULL);
    return ss_cl_check(ctx, code, "filling a buffer");
}

surfsim_status ss_buffer_read(surfsim_context *ctx, const ss_buffer *buffer, size_t offset,
                              size_t bytes, void *data)
{
    if (bytes == 0)
        return SURFSIM_OK;
    SS_TRY(ss_queue_ready(ctx));
    ctx->counters.bytes_copied += bytes;
    const cl_int code = clEnqueueReadBuffer(ctx->queue, buffer->memory, CL_TRUE, offset, bytes,
                                            data, 0, NULL, NULL);
    return ss_cl_check(ctx, code, "reading a buffer");
}

surfsim_status ss_buffer_write(surfsim_context *ctx, const ss_buffer *buffer, size_t offset,
                               size_t bytes, const void *data)
{
    if (bytes == 0)
        return SURFSIM_OK;
    SS_TRY(ss_queue_ready(ctx));
    ctx->counters.bytes_copied += bytes;
    const cl_int code = clEnqueueWriteBuffer(ctx->queue, buffer->memory, CL_TRUE, offset, bytes,
                                             data, 0, NULL, NULL);
    return ss_cl_check(ctx, code, "writing a buffer");
}

surfsim_status ss_buffer_map(surfsim_context *ctx, const ss_buffer *buffer, ss_access access,
                             void **data)
{
    const cl_map_flags flags = access == SS_READ ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    cl_int code;
    *data = NULL;
    SS_TRY(ss_queue_ready(ctx));
    *data = clEnqueueMapBuffer(ctx->queue, buffer->memory, CL_TRUE, flags, 0, buffer->bytes, 0,
                               NULL, NULL, &code);
    SS_TRY(ss_cl_check(ctx, code, "mapping a buffer"));
    if (!ctx->device_info.shares_host_memory)
        ctx->counters.bytes_copied += buffer->bytes;
    return SURFSIM_OK;
}

void ss_buffer_unmap(surfsim_context *ctx, const ss_buffer *buffer, const void *data)
{
    if (!data || ss_drivers_are_inherited())
        return;
    cl_int code = clEnqueueUnmapMemObject(ctx->queue, buffer->memory, (void *)data, 0, NULL, NULL);
    /* An empty queue frees what the driver may have been short of. */
    if (code != CL_SUCCESS) {
        clFinish(ctx->queue);
        code = clEnqueueUnmapMemObject(ctx->queue, buffer->memory, (void *)data, 0, NULL, NULL);
    }
    /* What the host wrote may never reach the device, so nothing computed later can be trusted. */
    if (code != CL_SUCCESS)
        ctx->lost = code;
}
