/* The texts of `surfsim pass`, one to a line: --why, then any number of --set. Those of
 * --array are split by the same code. */
#include "../recipe_input.h"
#include "io/pass/origins.h"

#include <stdlib.h>
#include <string.h>
#include <surfsim/pass_files.h>

static surfsim_status ask_why(surfsim_context *ctx, const char *question)
{
    ssio_pass_parameter parameters[] = {
        {.info = {.name = "z", .role = SURFSIM_PASS_ARRAY, .is_input = 1}},
        {.info = {.name = "sums", .role = SURFSIM_PASS_ARRAY, .is_output = 1}},
        {.info = {.name = "k", .role = SURFSIM_PASS_SCALAR, .is_input = 1}}};
    const ssio_pass_setup setup = {.path = "sum.pass", .name = "sum"};
    ssio_open_pass open = {ctx, &setup, .parameters = parameters,
                           .parameter_count = SS_COUNT(parameters)};
    ssio_origins origins = {0};
    const surfsim_status status = ssio_origins_ask(&open, question, &origins);
    for (size_t i = 0; status == SURFSIM_OK && i < origins.place.count; i++)
        FUZZ_REQUIRE(origins.array == &parameters[1] && origins.place.axes[i] >= 0);
    ssio_origins_release(&origins);
    return status;
}

/* The last value is a bad one, so that the call ends before it opens a device. */
static surfsim_status give(surfsim_context *ctx, char *lines)
{
    static const char pass[] = "pass p(int k) {}", last[] = "the end";
    const char *texts[8];
    size_t count = 0;
    for (char *line = lines; line && count + 1 < SS_COUNT(texts); line = fuzz_cut(line, "\n"))
        texts[count++] = line;
    texts[count] = last;
    surfsim_pass_files_params params;
    surfsim_pass_files_params_init(&params, sizeof params);
    params.values = texts;
    params.value_count = count + 1;
    const surfsim_status status =
        surfsim_pass_run_files(ctx, fuzz_file("p.pass", pass, strlen(pass)), &params, "none");
    FUZZ_REQUIRE(status == SURFSIM_ERR_ARGUMENT);
    return strstr(surfsim_context_message(ctx), last) ? SURFSIM_OK : status;
}

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    char *question = fuzz_text(data, size), *rest = fuzz_cut(question, "\n");
    surfsim_status status = ask_why(ctx, question);
    if (status == SURFSIM_OK)
        status = give(ctx, rest);
    free(question);
    return status;
}

const fuzz_target fuzz_pass_options = {.run = run, .most_bytes = 256};
