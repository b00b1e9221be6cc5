#include "saved.h"

#include <limits.h>
#include <string.h>
#include <zlib.h>

enum {
    CONTAINER_HEAD_BYTES = 12
};

static surfsim_context *device;
static int patience;

static bool take_progress(void *user, double fraction)
{
    (void)user;
    (void)fraction;
    return --patience > 0;
}

surfsim_context *fuzz_device(void)
{
    const surfsim_context_params params = {sizeof params, .progress = take_progress};
    FUZZ_REQUIRE(device || surfsim_context_create(&params, &device) == SURFSIM_OK);
    patience = INT_MAX;
    return device;
}

void fuzz_cancel_at(int progress_call)
{
    patience = progress_call;
}

surfsim_status fuzz_report(surfsim_context *ctx, surfsim_status status)
{
    FUZZ_REQUIRE(status != SURFSIM_ERR_DEVICE);
    return status < 0 ? surfsim_context_report(ctx, status, surfsim_context_message(device))
                      : status;
}

fuzz_stream fuzz_stream_open(const uint8_t *data, size_t size)
{
    const size_t skipped = size < CONTAINER_HEAD_BYTES ? size : CONTAINER_HEAD_BYTES;
    return (fuzz_stream){data + skipped, size - skipped, 0};
}

/* The loader reads a checksum into a variable that holds the right one, which gives it away. */
bool fuzz_stream_read(void *stream, void *data, size_t bytes)
{
    fuzz_stream *in = stream;
    if (bytes > in->size)
        return false;
    if (bytes != sizeof in->crc || memcmp(data, &in->crc, bytes) != 0)
        memcpy(data, in->data, bytes);
    *in =
        (fuzz_stream){in->data + bytes, in->size - bytes, (uint32_t)crc32_z(in->crc, data, bytes)};
    return true;
}

bool fuzz_discard(void *user, const void *data, size_t bytes)
{
    (void)user;
    (void)data;
    (void)bytes;
    return true;
}

/* The drivers' compilers never free some of their memory. A stack may end in the C++ library,
 * which has no frame pointers and which no code of ours calls. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libLLVM\nleak:libclang\nleak:libpocl\nleak:libstdc++\n";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
