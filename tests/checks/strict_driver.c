/* Preloaded, this makes a CPU's driver as unforgiving as a graphics card's may be. A new buffer
 * holds rubbish. A mapping is a copy, which ends with its unmapping; one for overwriting starts as
 * rubbish and spoils the buffer meanwhile. A blocking write returns before the commands ahead of it
 * have run. What the specification leaves undefined aborts. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

typedef struct mapping {
    struct mapping *next;
    cl_mem buffer;
    void *real, *copy;
    size_t bytes;
    bool writes;
} mapping;

static mapping *mappings;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void require(bool holds, const char *fault)
{
    if (holds)
        return;
    fprintf(stderr, "strict driver: %s\n", fault);
    abort();
}

/* NaN as a float or a double, and far too large as an index. */
static void *spoil(void *memory, size_t bytes)
{
    const uint32_t rubbish = 0x7FF7A5A5;
    require(memory, "out of memory");
    for (size_t at = 0; at + sizeof rubbish <= bytes; at += sizeof rubbish)
        memcpy((char *)memory + at, &rubbish, sizeof rubbish);
    return memory;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *code)
{
    /* Larger ones come from tests of limits, which never touch them. */
    if (host || bytes > (size_t)1 << 28)
        return REAL(clCreateBuffer)(context, flags, bytes, host, code);
    void *rubbish = spoil(malloc(bytes), bytes);
    cl_mem buffer =
        REAL(clCreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, bytes, rubbish, code);
    free(rubbish);
    return buffer;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, cl_uint waits, const cl_event *wait_for,
                         cl_event *event, cl_int *code)
{
    require(blocks, "only blocking maps are imitated");
    void *real = REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, bytes, waits,
                                          wait_for, event, code);
    if (!real)
        return NULL;
    mapping *made = spoil(malloc(sizeof *made), 0);
    void *copy = spoil(malloc(bytes), bytes);
    *made = (mapping){NULL, buffer, real, copy, bytes, flags != CL_MAP_READ};
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
        memcpy(copy, real, bytes);
    if (made->writes)
        spoil(real, bytes);
    pthread_mutex_lock(&lock);
    for (const mapping *other = mappings; other; other = other->next)
        require(other->buffer != buffer || !(other->writes || made->writes),
                "a buffer is mapped twice, and once for writing");
    made->next = mappings;
    mappings = made;
    pthread_mutex_unlock(&lock);
    return copy;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *copy, cl_uint waits,
                               const cl_event *wait_for, cl_event *event)
{
    pthread_mutex_lock(&lock);
    mapping **link = &mappings;
    while (*link && ((*link)->copy != copy || (*link)->buffer != buffer))
        link = &(*link)->next;
    mapping *ended = *link;
    require(ended, "what is unmapped is no mapping of that buffer");
    *link = ended->next;
    pthread_mutex_unlock(&lock);

    void *real = ended->real;
    clFinish(queue);
    if (ended->writes)
        memcpy(real, copy, ended->bytes);
    else
        require(memcmp(real, copy, ended->bytes) == 0,
                "a buffer was written while it was mapped for reading");
    free(spoil(copy, ended->bytes));
    free(ended);
    return REAL(clEnqueueUnmapMemObject)(queue, buffer, real, waits, wait_for, event);
}

static void CL_CALLBACK free_when_written(cl_event event, cl_int status, void *copy)
{
    (void)status;
    clReleaseEvent(event);
    free(copy);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *data, cl_uint waits, const cl_event *wait_for,
                            cl_event *event)
{
    require(blocks && !event, "only blocking writes without an event are imitated");
    void *copy = memcpy(spoil(malloc(bytes), 0), data, bytes);
    cl_event written;
    const cl_int code = REAL(clEnqueueWriteBuffer)(queue, buffer, CL_FALSE, offset, bytes, copy,
                                                   waits, wait_for, &written);
    if (code == CL_SUCCESS)
        return clSetEventCallback(written, CL_COMPLETE, free_when_written, copy);
    free(copy);
    return code;
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    pthread_mutex_lock(&lock);
    for (const mapping *open = mappings; open; open = open->next)
        require(open->buffer != buffer, "a buffer is released while it is mapped");
    pthread_mutex_unlock(&lock);
    return REAL(clReleaseMemObject)(buffer);
}
