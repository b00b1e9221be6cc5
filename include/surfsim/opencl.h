/* For a host that uses OpenCL itself: sharing its queue and its buffers.
 *
 * The handles are cl_command_queue and cl_mem, spelled out so that OpenCL's headers are not needed.
 * The queue keeps its order, so the host's commands on it need no events to follow ours. */
#ifndef SURFSIM_OPENCL_H
#define SURFSIM_OPENCL_H

#include <surfsim/field.h>

#ifdef __cplusplus
extern "C" {
#endif

struct _cl_command_queue; /* NOLINT(bugprone-reserved-identifier): Khronos's name */
struct _cl_mem;           /* NOLINT(bugprone-reserved-identifier): likewise */
struct surfsim_pass;

/** Makes a context whose device is not yet open work on the host's in-order queue, and so on its
 * device and in its cl_context. Both are retained until the context is destroyed. */
SURFSIM_API surfsim_status surfsim_context_use_queue(surfsim_context *ctx,
                                                     struct _cl_command_queue *queue);
/** The other way round: opens the device if need be, and lends the context's queue. */
SURFSIM_API surfsim_status surfsim_context_queue(surfsim_context *ctx,
                                                 struct _cl_command_queue **out);

/** Queues a copy of a simulator's field into the host's buffer, on the device. `layout` describes
 * it, with `data` NULL, even if the buffer is too small. With `to` NULL nothing is copied. */
SURFSIM_API surfsim_status surfsim_fields_copy(surfsim_fields *fields, const char *name,
                                               struct _cl_mem *to, size_t offset_bytes,
                                               surfsim_view *layout);

/** As surfsim_pass_bind_array, but the pass works on the host's buffer in place, and `layout->data`
 * is unused. The buffer must outlive the binding, and overlap no other that is bound. */
SURFSIM_API surfsim_status surfsim_pass_bind_buffer(struct surfsim_pass *pass, const char *name,
                                                    struct _cl_mem *buffer,
                                                    const surfsim_view *layout);

#ifdef __cplusplus
}
#endif
#endif
