#include "saved.h"

#include <surfsim/lava.h>

/* A flow that loads must be fit to go on, to be read and to be saved. */
static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    fuzz_stream stream = fuzz_stream_open(data, size);
    surfsim_lava *lava;
    const surfsim_status status =
        fuzz_report(ctx, surfsim_lava_load(fuzz_device(), fuzz_stream_read, &stream, &lava));
    if (status != SURFSIM_OK)
        return status;
    surfsim_lava_info info = {.size = sizeof info};
    FUZZ_REQUIRE(surfsim_lava_describe(lava, &info) == SURFSIM_OK);
    fuzz_cancel_at(3);
    fuzz_report(ctx, surfsim_lava_advance(lava, info.time_s + 1000));
    fuzz_device();
    surfsim_view view = {.size = sizeof view};
    if (fuzz_report(ctx, surfsim_lava_map(lava, "temperature", &view)) == SURFSIM_OK)
        surfsim_lava_unmap(lava, &view);
    fuzz_report(ctx, surfsim_lava_describe(lava, &info));
    fuzz_report(ctx, surfsim_lava_save(lava, fuzz_discard, NULL));
    surfsim_lava_destroy(lava);
    return SURFSIM_OK;
}

const fuzz_target fuzz_saved_lava = {
    .run = run, .fixtures = FUZZ_SAVED_FOLDER "lava.bin", .most_bytes = 1 << 15};
