#include "../recipe_input.h"
#include "bsp/compiler.h"

#include <stdlib.h>
#include <string.h>
#include <surfsim/pass.h>

#define LOG_MARK "\n---\n"

/* What follows the mark is taken for the log of a driver that refuses the generated source. */
static void explain_log(const surfsim_module *module, const char *log)
{
    surfsim_context_report(module->ctx, SURFSIM_ERR_DEVICE, log);
    FUZZ_REQUIRE(ss_bsp_explain_log(module, SURFSIM_ERR_DEVICE) < 0);
}

/* From text to OpenCL C. The length picks the mode. */
static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    surfsim_module_params params;
    surfsim_module_params_init(&params, sizeof params);
    params.checked = size % 2 == 0;
    char *text = fuzz_text(data, size);
    const char *log = strstr(text, LOG_MARK);
    const size_t length = log ? (size_t)(log - text) : size;
    surfsim_module *module;
    const surfsim_status status =
        ss_module_create(ctx, &params, (const char *)data, length, size % 5 != 0, &module);
    if (status == SURFSIM_OK)
        FUZZ_REQUIRE(surfsim_module_pass_name(module, 0) &&
                     strlen(surfsim_module_plan(module)) > 0 &&
                     strlen(surfsim_module_source(module)) > 0);
    else
        FUZZ_REQUIRE(!module && strncmp(surfsim_context_message(ctx), "pass:", 5) == 0);
    if (module && log)
        explain_log(module, log);
    surfsim_module_destroy(module);
    free(text);
    return status;
}

const fuzz_target fuzz_pass = {.run = run, .fixtures = "tests/bsp/*.pass examples/passes/*.pass"};
