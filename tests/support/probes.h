/* What tests compare between runs: the context's counters, and digests of bytes. */
#ifndef TEST_PROBES_H
#define TEST_PROBES_H

#include "support/support.h"

static inline surfsim_counters test_counters(void)
{
    surfsim_counters now = {.size = sizeof now};
    surfsim_context_counters(ctx, &now);
    return now;
}

/* FNV-1a. */
static inline uint64_t test_digest(uint64_t digest, const void *data, size_t bytes)
{
    for (size_t at = 0; at < bytes; at++)
        digest = (digest ^ ((const uint8_t *)data)[at]) * 0x100000001B3U;
    return digest;
}

/* A callback for saving; `user` is the digest. */
static inline bool test_write_digest(void *user, const void *data, size_t bytes)
{
    uint64_t *digest = user;
    *digest = test_digest(*digest, data, bytes);
    return true;
}

#endif
