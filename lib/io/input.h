/* Files and pipes being read, in pieces between which the host may cancel. */
#ifndef SSIO_INPUT_H
#define SSIO_INPUT_H

#include <surfsim/context.h>

/* Tells the host how far a long read has come, and yields SURFSIM_CANCELLED if it says so. */
surfsim_status ssio_read_progress(surfsim_context *ctx, double done, double total);

/* The same for a loop over small items, at every 4096th. */
static inline surfsim_status ssio_item_progress(surfsim_context *ctx, size_t index, size_t count)
{
    return index % 4096 == 4095 ? ssio_read_progress(ctx, (double)index, (double)count)
                                : SURFSIM_OK;
}

/* And for one over the cells of a grid. */
static inline surfsim_status ssio_cell_progress(surfsim_context *ctx, size_t cell, size_t count)
{
    return cell % (1 << 20) == (1 << 20) - 1 ? ssio_read_progress(ctx, (double)cell, (double)count)
                                             : SURFSIM_OK;
}

typedef struct ssio_input {
    surfsim_context *ctx;
    const char *path;
    int descriptor;
    double bytes; /* of a plain file; otherwise INFINITY */
    bool may_lack_writer;
} ssio_input;

/* Refuses a folder, and waits half a second for a named pipe to get a writer. Close the input
 * even after a failure. */
surfsim_status ssio_input_open(surfsim_context *ctx, const char *path, ssio_input *input);
void ssio_input_close(ssio_input *input);
/* Gives fewer than `room` bytes only at the end. */
surfsim_status ssio_input_read(ssio_input *input, void *data, size_t room, size_t *count);

/* All of a file of at most `limit_bytes`, and a zero byte. free() releases `*data`. */
surfsim_status ssio_input_read_whole(surfsim_context *ctx, const char *path, size_t limit_bytes,
                                     unsigned char **data, size_t *size);

#endif
