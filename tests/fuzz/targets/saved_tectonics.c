#include "saved.h"
#include "tectonics/state.h"

#include <math.h>

/* A small state may rightly ask for a new mesh of gigabytes, which would only slow the search. */
static bool asks_for_large_mesh(const ss_tectonic_setting *setting, double volume_m3)
{
    const double own_m = setting->remeshing.resolution_m, box_m = setting->box.resolution_m;
    const double edge_m = setting->is_box ? fmin(own_m, box_m) : own_m;
    return volume_m3 > 2000 * edge_m * edge_m * edge_m;
}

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
    surfsim_tectonics_totals totals = {.size = sizeof totals};
    fuzz_report(ctx, surfsim_tectonics_measure(model, &totals));
    fuzz_cancel_at(200);
    if (!asks_for_large_mesh(&model->setting, totals.volume_m3))
        fuzz_report(ctx, surfsim_tectonics_advance_to(model, &goal));
    fuzz_device();
    fuzz_report(ctx, surfsim_tectonics_save(model, fuzz_discard, NULL));
    surfsim_tectonics_destroy(model);
    return SURFSIM_OK;
}

const fuzz_target fuzz_saved_tectonics = {
    .run = run, .fixtures = FUZZ_SAVED_FOLDER "tectonics.bin", .most_bytes = 1 << 15};
