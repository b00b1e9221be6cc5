/* What the targets for saved states share. Unlike the others, they run kernels. */
#ifndef FUZZ_SAVED_H
#define FUZZ_SAVED_H

#include "fuzz.h"

#define FUZZ_SAVED_FOLDER "tests/checkpoint/format-1/"

/* One context for all inputs, so that kernels are compiled once. */
surfsim_context *fuzz_device(void);
/* Has its progress callback cancel at that call from now, until fuzz_device is next called. */
void fuzz_cancel_at(int progress_call);
/* Yields `status`, and moves a failure's message from that context to `ctx`. */
surfsim_status fuzz_report(surfsim_context *ctx, surfsim_status status);

/* The simulator's state in a checkpoint file, where it is the first section. */
typedef struct fuzz_stream {
    const uint8_t *data;
    size_t size;
    uint32_t crc;
} fuzz_stream;

fuzz_stream fuzz_stream_open(const uint8_t *data, size_t size);
/* A surfsim_read_fn under which every checksum is right. */
bool fuzz_stream_read(void *stream, void *data, size_t bytes);
/* A surfsim_write_fn that drops everything. */
bool fuzz_discard(void *user, const void *data, size_t bytes);

#endif
