/* Prints a hash of a tectonic run's whole state, which must not depend on threads or form. */
#include "rough.h"
#include "running.h"
#include "support/probes.h"

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    test_setup(NULL);
    model_case c;
    rough_case(&c, 8209);
    c.model.keeps_means = 1;
    surfsim_tectonics *run = start_case(&c);
    run_to(run, 25);
    uint64_t hash = 1;
    assert_ok(surfsim_tectonics_save(run, test_write_digest, &hash));
    printf("%016" PRIx64 "\n", hash);
    surfsim_tectonics_destroy(run);
    release_rough_case(&c);
    return test_teardown(NULL);
}
