/* The file that holds a checkpoint: tagged sections under one checksum. docs/checkpoints.md gives
 * the bytes. One function describes a section for both writing and reading, so the two cannot
 * drift apart. After a failure every call does nothing. */
#ifndef SSIO_CHECKPOINT_CONTAINER_H
#define SSIO_CHECKPOINT_CONTAINER_H

#include "io/json.h"
#include "io/report.h"

#include <stdio.h>

enum {
    SSIO_TAG_BYTES = 4,
    SSIO_MAX_SECTIONS = 64
};

typedef struct ssio_section {
    char tag[SSIO_TAG_BYTES];
    uint64_t start, bytes;
} ssio_section;

typedef struct ssio_container {
    surfsim_context *ctx;
    const char *path;
    FILE *file;
    bool is_reading;
    surfsim_status status;
    uint32_t crc;
    uint64_t left; /* of the section being read */
    ssio_section sections[SSIO_MAX_SECTIONS];
    uint32_t section_count;
} ssio_container;

/* Has `fill` write the sections, and replaces `path` for good or not at all. */
typedef void ssio_fill_fn(ssio_container *file, const void *content);
surfsim_status ssio_container_write(surfsim_context *ctx, const char *path, ssio_fill_fn *fill,
                                    const void *content);

/* Checks all of the file before any of it is believed. Close it even if this fails. `path` must
 * outlive it. */
surfsim_status ssio_container_open(surfsim_context *ctx, const char *path, ssio_container *out);
void ssio_container_close(ssio_container *file);
bool ssio_container_has(const ssio_container *file, const char *tag);

/* Starts a section, or goes to it. What a later release has added at its end is passed over. */
void ssio_container_section(ssio_container *file, const char *tag);
void ssio_container_bytes(ssio_container *file, void *data, size_t bytes);
/* For numbers of a fixed width and arrays of them; never for structs, whose layout may change. */
#define SSIO_STORE(file, variable) ssio_container_bytes(file, &(variable), sizeof(variable))
void ssio_container_flag(ssio_container *file, bool *flag);
void ssio_container_size(ssio_container *file, size_t *size);
/* A count of items that each take at least `stored_bytes` of what follows. Reading refuses more
 * than fit, and gives zeroed memory for them and one more; otherwise this gives `items`. */
void *ssio_container_list(ssio_container *file, void *items, size_t *count, size_t item_bytes,
                          size_t stored_bytes);
/* A count and that many items as they lie in memory. Gives what the above does. */
void *ssio_container_array(ssio_container *file, void *items, size_t *count, size_t item_bytes);
/* Reading allocates `*text`; free() releases it, even after a failure. */
void ssio_container_text(ssio_container *file, char **text);
/* Reading replaces `*json` by one with `depth` brackets open. */
void ssio_container_json(ssio_container *file, ssio_json *json, int depth);

/* Fails the file as damaged unless `valid`. True if all is still well. */
bool ssio_container_require(ssio_container *file, bool valid, const char *what);

#endif
