#include "io/input.h"

#include "core/memory.h"
#include "io/file.h"
#include "io/report.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WAIT_MS = 50,
    WAITS_FOR_A_WRITER = 10,
    FIRST_READ_BYTES = 1 << 16,
    PIECE_BYTES = 1 << 22
};

surfsim_status ssio_read_progress(surfsim_context *ctx, double done, double total)
{
    return surfsim_context_progress(ctx, done < total ? done / total : 1);
}

static surfsim_status fail_to_read(const ssio_input *input, int code)
{
    errno = code;
    return ssio_fail_with_errno(input->ctx, SURFSIM_ERR_ARGUMENT, "read", input->path);
}

/* The events of the descriptor, or 0 if none came. */
static int wait_briefly(const ssio_input *input)
{
    struct pollfd request = {.fd = input->descriptor, .events = POLLIN};
    return poll(&request, 1, WAIT_MS) > 0 ? request.revents : 0;
}

surfsim_status ssio_input_open(surfsim_context *ctx, const char *path, ssio_input *input)
{
    /* Without O_NONBLOCK, opening a named pipe waits for ever. */
    *input = (ssio_input){ctx, path, open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC),
                          .bytes = INFINITY};
    struct stat facts;
    if (input->descriptor < 0 || fstat(input->descriptor, &facts) != 0)
        return fail_to_read(input, errno);
    if (S_ISDIR(facts.st_mode))
        return fail_to_read(input, EISDIR);
    if (S_ISREG(facts.st_mode))
        input->bytes = (double)facts.st_size;
    if (!S_ISFIFO(facts.st_mode))
        return SURFSIM_OK;
    for (int waits = 0; waits < WAITS_FOR_A_WRITER; waits++) {
        if (wait_briefly(input))
            return SURFSIM_OK;
        SS_TRY(ssio_read_progress(ctx, 0, 1));
    }
    input->may_lack_writer = true;
    return SURFSIM_OK;
}

void ssio_input_close(ssio_input *input)
{
    if (input->descriptor >= 0)
        close(input->descriptor);
    input->descriptor = -1;
}

surfsim_status ssio_input_read(ssio_input *input, void *data, size_t room, size_t *count)
{
    for (*count = 0; *count < room; input->may_lack_writer = false) {
        const ssize_t bytes = read(input->descriptor, (char *)data + *count, room - *count);
        if (bytes == 0 && input->may_lack_writer)
            return ssio_fail(input->ctx, SURFSIM_ERR_ARGUMENT,
                             "cannot read %s: it is a pipe that no program writes to", input->path);
        if (bytes == 0)
            break;
        if (bytes < 0 && errno != EAGAIN && errno != EINTR)
            return fail_to_read(input, errno);
        if (bytes > 0) {
            *count += (size_t)bytes;
            continue;
        }
        SS_TRY(ssio_read_progress(input->ctx, 0, 1));
        wait_briefly(input);
    }
    return SURFSIM_OK;
}

static surfsim_status read_to_end(ssio_input *input, size_t limit_bytes, bool moves_progress,
                                  unsigned char **data, size_t *size)
{
    const bool is_plain = isfinite(input->bytes);
    size_t capacity = 0;
    while (*size <= limit_bytes && !(is_plain && input->bytes > (double)limit_bytes)) {
        if (*size == capacity) {
            capacity = capacity   ? 2 * capacity
                       : is_plain ? (size_t)input->bytes + 1
                                  : FIRST_READ_BYTES;
            SS_TRY(SS_RESIZE(input->ctx, *data, capacity));
        }
        const size_t room = capacity - *size < PIECE_BYTES ? capacity - *size : PIECE_BYTES;
        size_t count;
        SS_TRY(ssio_input_read(input, *data + *size, room, &count));
        *size += count;
        if (count < room && *size <= limit_bytes) {
            (*data)[*size] = 0;
            return SURFSIM_OK;
        }
        SS_TRY(ssio_read_progress(input->ctx, (double)*size,
                                  moves_progress ? input->bytes : INFINITY));
    }
    return ssio_fail(input->ctx, SURFSIM_ERR_ARGUMENT, "%s is larger than the limit of %.4g MiB",
                     input->path, (double)limit_bytes / (1 << 20));
}

static surfsim_status read_whole(surfsim_context *ctx, const char *path, size_t limit_bytes,
                                 bool moves_progress, unsigned char **data, size_t *size)
{
    *data = NULL;
    *size = 0;
    ssio_input input;
    surfsim_status status = ssio_input_open(ctx, path, &input);
    if (status == SURFSIM_OK)
        status = read_to_end(&input, limit_bytes, moves_progress, data, size);
    ssio_input_close(&input);
    if (status != SURFSIM_OK) {
        free(*data);
        *data = NULL;
        *size = 0;
    }
    return status;
}

surfsim_status ssio_input_read_whole(surfsim_context *ctx, const char *path, size_t limit_bytes,
                                     unsigned char **data, size_t *size)
{
    return read_whole(ctx, path, limit_bytes, true, data, size);
}

/* The progress stays at 0, since the parsing that follows starts from there. */
surfsim_status ssio_read_file(surfsim_context *ctx, const char *path, size_t limit_bytes,
                              unsigned char **data, size_t *size)
{
    return read_whole(ctx, path, limit_bytes, false, data, size);
}
