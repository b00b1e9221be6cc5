#include "saved.h"

#include <surfsim/tectonics.h>

/* A model that loads must be fit to go on, to be measured and to be saved. The fixture stands just
 * before a test of its mesh. */
static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    fuzz_stream stream = fuzz_stream_open(data, size);
    surfsim_tectonics *model;
    const surfsim_status status =
        fuzz_report(ctx, surfsim_tectonics_load(fuzz_device(), fuzz_stream_read, &stream, &model));
    if (status != SURFSIM_OK)
        return status;
    surfsim_tectonics_info info = {.size = sizeof info};
    FUZZ_REQUIRE(surfsim_tectonics_describe(model, &info) == SURFSIM_OK);
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_steps = info.time_steps + 2;
    fuzz_cancel_at(200);
    fuzz_report(ctx, surfsim_tectonics_advance_to(model, &goal));
    fuzz_device();
    surfsim_tectonics_totals totals = {.size = sizeof totals};
    fuzz_report(ctx, surfsim_tectonics_measure(model, &totals));
    fuzz_report(ctx, surfsim_tectonics_save(model, fuzz_discard, NULL));
    surfsim_tectonics_destroy(model);
    return SURFSIM_OK;
}

const fuzz_target fuzz_saved_tectonics = {
    .run = run, .fixtures = FUZZ_SAVED_FOLDER "tectonics.bin", .most_bytes = 1 << 15};
