/* The bytes of a text file or a pipe, unpacked if they are gzipped and decoded if UTF-16. */
#ifndef SSIO_GIS_STREAM_H
#define SSIO_GIS_STREAM_H

#include "io/input.h"

#include <zlib.h>

typedef struct ssio_stream {
    ssio_input input;
    double most_bytes; /* that the text can have, to judge by the file's size */
    unsigned char *stored;
    z_stream flow; /* its input is what is left of `stored`, whether gzipped or not */
    double fetched_bytes;
    bool is_fetched, is_gzipped, is_between_members;
} ssio_stream;

/* Close the stream even after a failure. */
surfsim_status ssio_stream_open(surfsim_context *ctx, const char *path, ssio_stream *stream);
void ssio_stream_close(ssio_stream *stream);
/* Gives fewer than `room` bytes only at the end. Reports progress. */
surfsim_status ssio_stream_read(ssio_stream *stream, char *text, size_t room, size_t *count);

#endif
