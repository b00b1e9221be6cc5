/* 64-bit digests that tell whether input has changed or a file is damaged. They are no defence
 * against forgery. Each call adds to the digest that it is given; start from 0. */
#ifndef SSIO_RUNNER_FINGERPRINT_H
#define SSIO_RUNNER_FINGERPRINT_H

#include "io/recipe/tree.h"

void ssio_fingerprint_bytes(uint64_t *digest, const void *data, size_t bytes);
/* NULL counts as empty. */
void ssio_fingerprint_text(uint64_t *digest, const char *text);
/* The keys and values under `node`, and every file beside `recipe_path` that a value names. */
surfsim_status ssio_fingerprint_tree(surfsim_context *ctx, uint64_t *digest,
                                     const char *recipe_path, const ssio_node *node);

#endif
