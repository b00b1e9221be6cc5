#include "io/file.h"
#include "io/gds/gds.h"

#include <stdlib.h>

#define MOST_FILE_BYTES ((size_t)1 << 30)

static surfsim_status read_library(gds_library *library, const ssio_gds_choice *choice,
                                   ssio_shapes *out)
{
    gds_cell *top;
    SS_TRY(ssio_read_file(library->ctx, library->path, MOST_FILE_BYTES, &library->data,
                          &library->size));
    ssio_pace_stage(library->pace, 0.4, library->size);
    SS_TRY(ssio_gds_parse(library));
    ssio_pace_stage(library->pace, 0.5, 3 * SSIO_ITEM_STEPS * library->element_count);
    SS_TRY(ssio_gds_link(library));
    SS_TRY(ssio_gds_choose_cell(library, choice->cell, &top));
    SS_TRY(ssio_gds_keep_layer(library, top, choice));
    return ssio_gds_flatten(library, top, out);
}

surfsim_status ssio_read_gds(surfsim_context *ctx, const char *path, const ssio_gds_choice *choice,
                             ssio_shapes *out)
{
    *out = (ssio_shapes){0};
    gds_library library = {.ctx = ctx, .pace = &(ssio_pace){.ctx = ctx}, .path = path};
    const surfsim_status status = read_library(&library, choice, out);
    if (status != SURFSIM_OK)
        ssio_shapes_release(out);
    free(library.data);
    free(library.cells);
    free(library.elements);
    return status;
}
