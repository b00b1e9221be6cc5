/* The host's own OpenCL buffers. */
#include "core/context.h"
#include "core/loans.h"
#include "core/params.h"
#include "core/types.h"

#include <surfsim/opencl.h>

enum {
    /* That of a double16. PoCL takes a host pointer as it is, and a vector load would crash. */
    VECTOR_ALIGNMENT_BYTES = 128
};

static surfsim_status ask(surfsim_context *ctx, cl_mem memory, cl_mem_info key, void *value,
                          size_t bytes)
{
    return ss_cl_check(ctx, clGetMemObjectInfo(memory, key, bytes, value, NULL),
                       "describing the host's buffer");
}

static surfsim_status inspect(surfsim_context *ctx, cl_mem memory, ss_buffer *out)
{
    cl_context owner;
    cl_mem_object_type type;
    if (!memory)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the host's buffer is NULL");
    SS_TRY(ss_device_open(ctx));
    SS_TRY(ask(ctx, memory, CL_MEM_CONTEXT, &owner, sizeof(cl_context)));
    SS_TRY(ask(ctx, memory, CL_MEM_TYPE, &type, sizeof type));
    if (owner != ctx->cl)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the buffer belongs to another cl_context; see surfsim_context_use_queue");
    if (type != CL_MEM_OBJECT_BUFFER)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "an image was given in place of a buffer");
    out->memory = memory;
    return ask(ctx, memory, CL_MEM_SIZE, &out->bytes, sizeof out->bytes);
}

surfsim_status ss_buffer_borrow(surfsim_context *ctx, void *memory, ss_buffer *out, bool *writable)
{
    cl_mem_flags flags;
    void *host_memory = NULL;
    SS_TRY(inspect(ctx, memory, out));
    SS_TRY(ask(ctx, memory, CL_MEM_FLAGS, &flags, sizeof flags));
    if (flags & CL_MEM_WRITE_ONLY)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the buffer is CL_MEM_WRITE_ONLY, and kernels must be able to read it");
    if (flags & CL_MEM_USE_HOST_PTR)
        SS_TRY(ask(ctx, memory, CL_MEM_HOST_PTR, &host_memory, sizeof host_memory));
    if ((uintptr_t)host_memory % VECTOR_ALIGNMENT_BYTES != 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the buffer's host pointer must be a multiple of %d bytes",
                       VECTOR_ALIGNMENT_BYTES);
    *writable = !(flags & CL_MEM_READ_ONLY);
    return SURFSIM_OK;
}

static size_t bytes_of(const surfsim_view *view)
{
    return (size_t)(view->shape[0] * view->shape[1] * view->shape[2] * view->components) *
           ss_type_bytes(view->type);
}

static surfsim_status find_and_copy(const surfsim_fields *fields, const char *name, ss_loan *field,
                                    const ss_buffer *to, size_t offset_bytes, surfsim_view *layout)
{
    surfsim_view view = {0};
    SS_TRY(fields->find(fields->owner, name, field, &view));
    view.components = SS_MAX(view.components, 1);
    ss_struct_write(layout, layout->size, &view, sizeof view);
    if (!to->memory)
        return SURFSIM_OK;
    const size_t bytes = bytes_of(&view);
    if (offset_bytes > to->bytes || bytes > to->bytes - offset_bytes)
        return ss_fail(fields->ctx, SURFSIM_ERR_TOO_LARGE,
                       "the field \"%s\" needs %zu bytes from offset %zu, and the buffer has %zu",
                       name, bytes, offset_bytes, to->bytes);
    return ss_buffer_copy(fields->ctx, &field->buffer, 0, bytes, to, offset_bytes);
}

surfsim_status surfsim_fields_copy(surfsim_fields *fields, const char *name, cl_mem to,
                                   size_t offset_bytes, surfsim_view *layout)
{
    if (!fields)
        return SURFSIM_ERR_ARGUMENT;
    if (!name || !layout)
        return ss_fail(fields->ctx, SURFSIM_ERR_ARGUMENT, "the field's name or layout is NULL");
    ss_buffer target = {0};
    if (to)
        SS_TRY(inspect(fields->ctx, to, &target));
    ss_loan field = {0};
    const surfsim_status status =
        find_and_copy(fields, name, &field, &target, offset_bytes, layout);
    ss_loan_end(fields->ctx, &field);
    return status;
}
