/* The lists of --vary, one to a line; then a line "---" and the figures of a case, as the
 * journal keeps them. */
#include "../recipe_input.h"
#include "io/sweep/axes.h"
#include "io/sweep/flatten.h"

#include <stdlib.h>
#include <string.h>

static surfsim_status take_figure(void *end, const char *name, const char *value, size_t length)
{
    FUZZ_REQUIRE(strlen(name) < 256 && value + length <= (const char *)end);
    return SURFSIM_OK;
}

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size), *figures = fuzz_cut(text, "\n---\n");
    if (figures)
        ssio_flatten_json(figures, take_figure, figures + strlen(figures));
    const char *requests[SSIO_MAX_AXES + 1];
    size_t count = 0;
    for (char *line = text; line && *line && count <= SSIO_MAX_AXES; line = fuzz_cut(line, "\n"))
        requests[count++] = line;
    ssio_axes axes = {0};
    const surfsim_status status = ssio_axes_read(ctx, requests, count, &axes);
    for (size_t axis = 0; status == SURFSIM_OK && axis < count; axis++) {
        FUZZ_REQUIRE(axes.case_count >= 1 && axes.case_count <= SSIO_MAX_CASES);
        FUZZ_REQUIRE(strchr(ssio_axes_value(&axes, axes.case_count - 1, axis)->assignment, '='));
    }
    ssio_axes_release(&axes);
    free(text);
    return status;
}

const fuzz_target fuzz_sweep = {.run = run, .most_bytes = 256};
