#include "fuzz.h"
#include "io/wafer/fit/depth_table.h"

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    ssio_depth_table table;
    const surfsim_status status =
        ssio_read_depth_table(ctx, fuzz_file("input.csv", data, size), &table);
    for (size_t i = 0; status == SURFSIM_OK && i < table.count; i++) {
        const ssio_depth_row *row = &table.rows[i];
        FUZZ_REQUIRE(row->width_um > 0 && (!row->is_fitted || row->depth_um > 0));
    }
    return status;
}

const fuzz_target fuzz_depths = {
    .run = run, .fixtures = "examples/fit/depths.csv", .most_bytes = 512};
