/* All that a recipe gives a run, value by value, so that a resumed one can say what has changed. */
#ifndef SSIO_CHECKPOINT_INPUTS_H
#define SSIO_CHECKPOINT_INPUTS_H

#include "io/checkpoint/container.h"
#include "io/recipe/tree.h"

typedef struct ssio_given_value {
    char *key; /* as for --set */
    char *text;
    bool names_file;
    uint64_t file_bytes;
    uint32_t file_crc;
} ssio_given_value;

/* Starts zeroed, and is to be released even after a failure. */
typedef struct ssio_inputs {
    ssio_given_value *items;
    size_t count, capacity;
} ssio_inputs;

/* Adds the values under one of the root's keys, and digests every file that they name. */
surfsim_status ssio_inputs_add(surfsim_context *ctx, ssio_inputs *inputs, const char *recipe_path,
                               const ssio_node *node);
void ssio_inputs_store(ssio_container *file, ssio_inputs *inputs);
/* False if they agree; otherwise `text` names the first difference. A file may have moved. */
bool ssio_inputs_differ(const ssio_inputs *then, const ssio_inputs *now, char *text,
                        size_t capacity);
void ssio_inputs_release(ssio_inputs *inputs);

#endif
