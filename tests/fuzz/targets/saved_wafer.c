#include "saved.h"

#include <surfsim/wafer.h>

/* A wafer that loads must be fit to go on, to be read and to be saved. */
static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    fuzz_stream stream = fuzz_stream_open(data, size);
    surfsim_wafer *wafer;
    const surfsim_status status =
        fuzz_report(ctx, surfsim_wafer_load(fuzz_device(), fuzz_stream_read, &stream, &wafer));
    if (status != SURFSIM_OK)
        return status;
    fuzz_cancel_at(6);
    fuzz_report(ctx, surfsim_wafer_resume(wafer));
    fuzz_device();
    surfsim_view height = {.size = sizeof height};
    if (fuzz_report(ctx, surfsim_wafer_map(wafer, "height", &height)) == SURFSIM_OK)
        surfsim_wafer_unmap(wafer, &height);
    fuzz_report(ctx, surfsim_wafer_save(wafer, fuzz_discard, NULL));
    surfsim_wafer_destroy(wafer);
    return SURFSIM_OK;
}

const fuzz_target fuzz_saved_wafer = {.run = run,
                                      .fixtures = FUZZ_SAVED_FOLDER "wet.bin " FUZZ_SAVED_FOLDER
                                                                    "bosch.bin",
                                      .most_bytes = 1 << 17};
