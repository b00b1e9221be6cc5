/* The chain of calls that led to a wrapper. */
#ifndef TEST_FAULTS_TRACE_H
#define TEST_FAULTS_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct trace {
    void *frames[48];
    int count;
} trace;

/* This thread's later traces leave out the caller of the caller, and all above it. */
void trace_cut_here(void);
void trace_take(trace *out);
uint64_t trace_hash(const trace *chain);
/* With names and lines, where addr2line is installed. */
void trace_print(const trace *chain);

/* Goes on from `hash`. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes);

#endif
