/* YAML recipes of every model, with overrides. */
#include "../recipe_input.h"

#include <stdlib.h>

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    const surfsim_status status = fuzz_check_recipe(ctx, "input.yaml", text);
    free(text);
    return status;
}

const fuzz_target fuzz_recipe = {.run = run, .most_bytes = 1536};
