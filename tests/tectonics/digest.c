/* Prints a hash of a tectonic run's whole state, which must not depend on threads or form. */
#include "rough.h"
#include "running.h"

#include <inttypes.h>
#include <stdio.h>

static bool hash_bytes(void *user, const void *data, size_t bytes)
{
    uint64_t *hash = user;
    for (size_t at = 0; at < bytes; at++)
        *hash = (*hash ^ ((const unsigned char *)data)[at]) * 0x100000001B3U;
    return true;
}

int main(void)
{
    test_setup(NULL);
    model_case c;
    rough_case(&c, 8209);
    c.model.keeps_means = 1;
    surfsim_tectonics *run = start_case(&c);
    run_to(run, 25);
    uint64_t hash = 1;
    assert_ok(surfsim_tectonics_save(run, hash_bytes, &hash));
    printf("%016" PRIx64 "\n", hash);
    surfsim_tectonics_destroy(run);
    release_rough_case(&c);
    return test_teardown(NULL);
}
