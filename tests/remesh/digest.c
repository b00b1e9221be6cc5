/* Prints a hash of the whole state after some remeshes of each kind. */
#include "runs.h"

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    if (test_setup(NULL))
        return 1;
    uint64_t hash = 0xCBF29CE484222325U; /* FNV-1a */
    for (int is_box = 0; is_box < 2; is_box++) {
        const rift_case rift = restless_rift();
        surfsim_tectonics *run = start_rift(&rift, is_box);
        for (uint64_t step = 1; describe(run).remeshes < 2; step += rift.model.check_interval)
            run_to_step(run, step);
        const saved_state saved = save(run);
        for (size_t i = 0; i < saved.size; i++)
            hash = (hash ^ saved.bytes[i]) * 0x100000001B3U;
        test_free(saved.bytes);
        surfsim_tectonics_destroy(run);
    }
    printf("%016" PRIx64 "\n", hash);
    return test_teardown(NULL);
}
