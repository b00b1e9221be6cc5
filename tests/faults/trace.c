#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr
#include "faults/trace.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_DEPTH = 256
};

static _Thread_local int outer_frames;

void trace_cut_here(void)
{
    void *frames[MAX_DEPTH];
    outer_frames = backtrace(frames, MAX_DEPTH) - 2;
}

void trace_take(trace *out)
{
    void *frames[MAX_DEPTH];
    const int room = sizeof out->frames / sizeof *out->frames;
    const int depth = backtrace(frames, MAX_DEPTH);
    const int inner = depth > outer_frames ? depth - outer_frames : depth;
    out->count = inner < room ? inner : room;
    memcpy(out->frames, frames, (size_t)out->count * sizeof *frames);
}

uint64_t trace_hash(const trace *chain)
{
    return hash_bytes(0, chain->frames, (size_t)chain->count * sizeof *chain->frames);
}

void trace_print(const trace *chain)
{
    char command[2048];
    Dl_info program, frame;
    dladdr((void *)trace_print, &program);
    int used = snprintf(command, sizeof command, "addr2line -fipe /proc/%d/exe", (int)getpid());
    for (int f = 0; f < chain->count; f++)
        if (dladdr(chain->frames[f], &frame) && frame.dli_fbase == program.dli_fbase)
            used += snprintf(command + used, sizeof command - (size_t)used, " %tx",
                             (char *)chain->frames[f] - (char *)program.dli_fbase - 1);
    snprintf(command + used, sizeof command - (size_t)used, " </dev/null | %s >&2",
             "sed -E '/faults.(trace|ledger|inject|wrap_)/d; s/ .inlined by. //;"
             "s/ .discrim.*//; s, at .*/(lib|tests)/, \\1/,; s/^/        /'");
    if (system(command) != 0) // NOLINT(cert-env33-c)
        fprintf(stderr, "        %s\n", command);
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof hash) {
        uint64_t word = 0;
        if (bytes - at >= sizeof word)
            memcpy(&word, (const char *)data + at, sizeof word);
        else
            memcpy(&word, (const char *)data + at, bytes - at);
        hash = (hash + word + 1) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash;
}
