#include "shapes.h"

#include <string.h>

/* The input is a .node file, the character @ and an .ele file. */
static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    const uint8_t *mark = memchr(data, '@', size);
    const size_t node_bytes = mark ? (size_t)(mark - data) : size, start = node_bytes + !!mark;
    fuzz_file("input.ele", data + start, size - start);
    return fuzz_read_tetrahedra(ctx, fuzz_file("input.node", data, node_bytes));
}

const fuzz_target fuzz_tetgen = {.run = run, .most_bytes = 1024, .patience = FUZZ_PATIENCE};
