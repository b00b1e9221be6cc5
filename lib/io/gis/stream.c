#include "io/gis/stream.h"

#include "io/file.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STORED_BYTES = 1 << 16,
    MOST_DEFLATE_RATIO = 1032,
    MOST_UTF16_BYTES = 1 << 30,
    GZIP_WINDOW = 16 + MAX_WBITS,
    GZIP_FIRST_BYTE = 0x1F
};

static surfsim_status fetch(ssio_stream *stream)
{
    size_t count;
    SS_TRY(ssio_input_read(&stream->input, stream->stored, STORED_BYTES, &count));
    stream->flow.next_in = stream->stored;
    stream->flow.avail_in = (uInt)count;
    stream->fetched_bytes += (double)count;
    stream->is_fetched = count < STORED_BYTES;
    return SURFSIM_OK;
}

static surfsim_status fail_to_unpack(const ssio_input *input, int code)
{
    if (code == Z_MEM_ERROR)
        return ssio_fail(input->ctx, SURFSIM_ERR_MEMORY, "out of memory in %s", input->path);
    return ssio_fail(input->ctx, SURFSIM_ERR_ARGUMENT,
                     "cannot read %s: its compressed data are damaged or cut off", input->path);
}

/* What PowerShell's redirection writes. It is rare, so it is decoded whole. */
static surfsim_status reread_as_utf16(ssio_stream *stream)
{
    char *text;
    SS_TRY(ssio_read_text(stream->input.ctx, stream->input.path, MOST_UTF16_BYTES, &text));
    free(stream->stored);
    stream->flow.next_in = stream->stored = (unsigned char *)text;
    stream->flow.avail_in = (uInt)strlen(text);
    stream->fetched_bytes = stream->input.bytes = stream->flow.avail_in;
    stream->is_fetched = true;
    return SURFSIM_OK;
}

surfsim_status ssio_stream_open(surfsim_context *ctx, const char *path, ssio_stream *stream)
{
    *stream = (ssio_stream){.stored = NULL};
    SS_TRY(ssio_input_open(ctx, path, &stream->input));
    SS_TRY(SSIO_ALLOC(ctx, stream->stored, STORED_BYTES));
    SS_TRY(fetch(stream));
    const unsigned char *start = stream->stored;
    stream->most_bytes = stream->input.bytes;
    if (start[0] == GZIP_FIRST_BYTE && start[1] == 0x8B) {
        const int code = inflateInit2(&stream->flow, GZIP_WINDOW);
        stream->is_gzipped = code == Z_OK;
        stream->most_bytes *= MOST_DEFLATE_RATIO;
        return code == Z_OK ? SURFSIM_OK : fail_to_unpack(&stream->input, code);
    }
    const bool is_utf16 = !start[0] != !start[1] || memcmp(start, "\xFF\xFE", 2) == 0 ||
                          memcmp(start, "\xFE\xFF", 2) == 0;
    return is_utf16 && isfinite(stream->input.bytes) && stream->flow.avail_in >= 4
               ? reread_as_utf16(stream)
               : SURFSIM_OK;
}

void ssio_stream_close(ssio_stream *stream)
{
    if (stream->is_gzipped)
        inflateEnd(&stream->flow);
    ssio_input_close(&stream->input);
    free(stream->stored);
}

static void copy_some(z_stream *flow)
{
    const uInt count = flow->avail_in < flow->avail_out ? flow->avail_in : flow->avail_out;
    memcpy(flow->next_out, flow->next_in, count);
    flow->next_in += count;
    flow->avail_in -= count;
    flow->next_out += count;
    flow->avail_out -= count;
}

static surfsim_status unpack_some(ssio_stream *stream)
{
    if (stream->is_between_members)
        inflateReset(&stream->flow);
    const int code = inflate(&stream->flow, Z_NO_FLUSH);
    stream->is_between_members = code == Z_STREAM_END;
    return code == Z_OK || code == Z_STREAM_END ? SURFSIM_OK : fail_to_unpack(&stream->input, code);
}

/* As for gzip, whatever follows the last member does not count. */
static bool has_ended(const ssio_stream *stream)
{
    if (!stream->is_gzipped)
        return stream->flow.avail_in == 0;
    return stream->is_between_members &&
           (stream->flow.avail_in == 0 || *stream->flow.next_in != GZIP_FIRST_BYTE);
}

surfsim_status ssio_stream_read(ssio_stream *stream, char *text, size_t room, size_t *count)
{
    z_stream *flow = &stream->flow;
    flow->next_out = (unsigned char *)text;
    for (flow->avail_out = (uInt)room; flow->avail_out > 0;) {
        if (flow->avail_in == 0 && !stream->is_fetched)
            SS_TRY(fetch(stream));
        if (has_ended(stream))
            break;
        if (stream->is_gzipped)
            SS_TRY(unpack_some(stream));
        else
            copy_some(flow);
        if (flow->avail_out == 0 || !stream->is_fetched)
            SS_TRY(ssio_read_progress(stream->input.ctx, stream->fetched_bytes - flow->avail_in,
                                      stream->input.bytes));
    }
    *count = room - flow->avail_out;
    return SURFSIM_OK;
}
