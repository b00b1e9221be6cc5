/* The device as the rest of the library sees it: buffers and kernels, without OpenCL's types. */
#ifndef SS_CORE_COMPUTE_H
#define SS_CORE_COMPUTE_H

#include "core/error.h"

typedef struct ss_device {
    bool gpu_form; /* kernels run in their GPU form */
    bool has_double;
    uint32_t lanes;      /* work-items in a group: LANES in cl/core/lanes.h */
    uint32_t units;      /* compute units: on a CPU, the driver's threads */
    uint32_t max_groups; /* enough groups to fill the device; ss_launch starts no more */
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
} ss_device;

/* Opens the context's device, unless it is open already. */
surfsim_status ss_device_open(surfsim_context *ctx);
/* Waits until all that has been queued is done. */
surfsim_status ss_device_wait(surfsim_context *ctx);
/* Valid once the device is open. */
const ss_device *ss_device_of(const surfsim_context *ctx);

/* A zeroed struct is an empty buffer, which may be released or passed to a kernel as NULL. */
typedef struct ss_buffer {
    void *memory;
    size_t bytes;
} ss_buffer;

static inline void ss_buffer_swap(ss_buffer *one, ss_buffer *other)
{
    const ss_buffer held = *one;
    *one = *other;
    *other = held;
}

typedef enum ss_access {
    SS_READ,
    SS_OVERWRITE
} ss_access;

/* The contents start undefined. */
surfsim_status ss_buffer_create(surfsim_context *ctx, size_t bytes, ss_buffer *out);
/* The same for one that will be written whole, which a CPU then keeps in huge pages. */
surfsim_status ss_buffer_create_dense(surfsim_context *ctx, size_t bytes, ss_buffer *out);
surfsim_status ss_buffer_create_zeroed(surfsim_context *ctx, size_t bytes, ss_buffer *out);
surfsim_status ss_buffer_create_from(surfsim_context *ctx, const void *data, size_t bytes,
                                     ss_buffer *out);
void ss_buffer_release(surfsim_context *ctx, ss_buffer *buffer);
/* Keeps the contents; the new part is undefined. Does nothing if the buffer is large enough. */
surfsim_status ss_buffer_grow(surfsim_context *ctx, ss_buffer *buffer, size_t bytes);
/* For scratch space: a buffer that is too small is replaced, contents and all, with room to spare.
 */
surfsim_status ss_buffer_reserve(surfsim_context *ctx, ss_buffer *buffer, size_t bytes);
/* Both copy on the device; a clone has the first `bytes`. */
surfsim_status ss_buffer_copy(surfsim_context *ctx, const ss_buffer *from, size_t from_offset,
                              size_t bytes, const ss_buffer *to, size_t to_offset);
surfsim_status ss_buffer_clone(surfsim_context *ctx, const ss_buffer *from, size_t bytes,
                               ss_buffer *out);
/* Offsets and sizes are multiples of 4. */
surfsim_status ss_buffer_fill(surfsim_context *ctx, const ss_buffer *buffer, size_t offset,
                              size_t bytes, uint32_t word);
/* These three follow the kernels launched before them. A write need not wait for them. */
surfsim_status ss_buffer_read(surfsim_context *ctx, const ss_buffer *buffer, size_t offset,
                              size_t bytes, void *data);
surfsim_status ss_buffer_write(surfsim_context *ctx, const ss_buffer *buffer, size_t offset,
                               size_t bytes, const void *data);
surfsim_status ss_buffer_map(surfsim_context *ctx, const ss_buffer *buffer, ss_access access,
                             void **data);
/* Accepts NULL data. */
void ss_buffer_unmap(surfsim_context *ctx, const ss_buffer *buffer, const void *data);

/* Checks the host's own cl_mem, which must belong to the context's cl_context. Never release `out`.
 */
surfsim_status ss_buffer_borrow(surfsim_context *ctx, void *memory, ss_buffer *out, bool *writable);

/* The text of cl/DIR/NAME.cl with its includes, embedded as ss_program_NAME. */
typedef struct ss_program {
    const char *name;
    const char *source;
} ss_program;

/* Owned by the context. */
typedef struct ss_kernel ss_kernel;

typedef struct ss_argument {
    const void *value;
    size_t bytes;
} ss_argument;

/* Builds the program at first use. `options` holds -D definitions, or is "". */
surfsim_status ss_kernel_get(surfsim_context *ctx, const ss_program *program, const char *options,
                             const char *name, ss_kernel **out);

/* For a program whose source is made at run time. Releasing it ends its kernels too. */
surfsim_status ss_program_build(surfsim_context *ctx, const ss_program *program,
                                const char *options);
void ss_program_release(surfsim_context *ctx, const ss_program *program);

/* Queues a kernel whose first parameter is `uint count`, on min(count, max_groups) groups. With a
 * count of 0 a kernel must do nothing: drivers that finish compiling at the first launch are given
 * such a launch, so that compiling is timed apart from work. */
surfsim_status ss_launch(surfsim_context *ctx, ss_kernel *kernel, uint32_t count,
                         const ss_argument *arguments, size_t argument_count);
surfsim_status ss_run(surfsim_context *ctx, const ss_program *program, const char *name,
                      uint32_t count, const ss_argument *arguments, size_t argument_count);

#define SS_BUFFER(buffer) ((ss_argument){&(buffer).memory, sizeof(void *)})
#define SS_VALUE(variable) ((ss_argument){&(variable), sizeof(variable)})
#define SS_UINT(value) ((ss_argument){&(uint32_t){value}, sizeof(uint32_t)})
#define SS_INT(value) ((ss_argument){&(int32_t){value}, sizeof(int32_t)})
#define SS_FLOAT(value) ((ss_argument){&(float){value}, sizeof(float)})
#define SS_ARGUMENTS(...)                                                                          \
    (const ss_argument[]){__VA_ARGS__}, SS_COUNT(((const ss_argument[]){__VA_ARGS__}))

/* Gets and launches in one: SS_RUN(ctx, &ss_program_scan, "sum", n, SS_BUFFER(in), SS_UINT(3)). */
#define SS_RUN(ctx, program, name, count, ...)                                                     \
    ss_run(ctx, program, name, count, SS_ARGUMENTS(__VA_ARGS__))

#endif
