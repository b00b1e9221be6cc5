/* An input is the file of rates, a line "---", and the .cfg file. */
#include "../recipe_input.h"

#include <stdlib.h>
#include <string.h>

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    char *rates = fuzz_text(data, size), *cfg = fuzz_cut(rates, "\n---\n");
    fuzz_file("run_000000000100_EmissionRate.txt", rates, strlen(rates));
    const surfsim_status status = fuzz_check_recipe(ctx, "run_000000000100.cfg", cfg ? cfg : rates);
    free(rates);
    return status;
}

const fuzz_target fuzz_sciara = {.run = run, .most_bytes = 768};
