/* "Who wrote this element, and from what?", answered by running a checked pass again with its
 * dataflow record filtered first by element and then by thread. */
#ifndef SSIO_PASS_ORIGINS_H
#define SSIO_PASS_ORIGINS_H

#include "io/pass/setup.h"

#include <stdio.h>

enum {
    SSIO_MAX_ORIGINS = 24,
    SSIO_SHOWN_WRITES = 8,
    SSIO_SHOWN_ACCESSES = 64
};

typedef struct ssio_access {
    int32_t kind; /* a surfsim_pass_event_kind */
    int32_t line, column;
    int64_t superstep, thread, index;
    char name[SSIO_PASS_NAME_BYTES];
    double values[SSIO_MAX_COMPONENTS];
    size_t value_count;
    /* Of a read: the number of the origin that explains it, or one of the three below. */
    int source;
} ssio_access;

enum {
    SSIO_NOT_FOLLOWED = -1,
    SSIO_FROM_INPUT = -2,
    SSIO_FROM_OWN_WRITE = -3
};

/* The latest of some accesses. */
typedef struct ssio_accesses {
    ssio_access items[SSIO_SHOWN_ACCESSES];
    size_t count;
    uint64_t total;
} ssio_accesses;

/* Where an element, or a thread's variable, had its value from. */
typedef struct ssio_origin {
    ssio_access read;      /* for the first, an imagined read after the last superstep */
    ssio_accesses writes;  /* of the element, before that read */
    ssio_accesses history; /* of the thread that wrote last, up to that write */
} ssio_origin;

/* Starts zeroed, and is to be released even after a failure. */
typedef struct ssio_origins {
    ssio_open_pass *open;
    const char *question;
    const ssio_pass_parameter *array;
    ssio_shape place;                 /* the indices that were asked for */
    char failure[SSIO_MESSAGE_BYTES]; /* set by the caller, if the pass fails */
    ssio_origin *items;
    size_t count;
} ssio_origins;

/* Checks a question such as "z[3,4]". */
surfsim_status ssio_origins_ask(ssio_open_pass *open, const char *question, ssio_origins *out);
/* Once the pass has run. */
surfsim_status ssio_origins_trace(ssio_origins *origins);
void ssio_origins_release(ssio_origins *origins);

/* An HTML page that needs no other file. */
surfsim_status ssio_print_origins_page(surfsim_context *ctx, FILE *file, const void *origins);

#endif
