#include "bsp/compiler.h"
#include "fuzz.h"

#include <string.h>
#include <surfsim/pass.h>

/* From text to OpenCL C. The length picks the mode. */
static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    surfsim_module_params params;
    surfsim_module_params_init(&params, sizeof params);
    params.checked = size % 2 == 0;
    surfsim_module *module;
    const surfsim_status status =
        ss_module_create(ctx, &params, (const char *)data, size, size % 5 != 0, &module);
    if (status == SURFSIM_OK)
        FUZZ_REQUIRE(surfsim_module_pass_name(module, 0) &&
                     strlen(surfsim_module_plan(module)) > 0 &&
                     strlen(surfsim_module_source(module)) > 0);
    else
        FUZZ_REQUIRE(!module && strncmp(surfsim_context_message(ctx), "pass:", 5) == 0);
    surfsim_module_destroy(module);
    return status;
}

const fuzz_target fuzz_pass = {.run = run, .fixtures = "tests/bsp/*.pass examples/passes/*.pass"};
