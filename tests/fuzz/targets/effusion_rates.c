#include "fuzz.h"
#include "io/lava/keys.h"

#include <math.h>

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    const char *path = fuzz_file("input.csv", data, size);
    const char *column = size > 0 && data[size - 1] == '#' ? "east" : NULL;
    ssio_lava_rates rates = {0};
    const surfsim_status status = ssio_lava_read_rates_file(ctx, path, column, &rates);
    for (size_t i = 0; status == SURFSIM_OK && i < rates.count; i++) {
        FUZZ_REQUIRE(isfinite(rates.times_s[i]) && isfinite(rates.rates_m3_per_s[i]));
        FUZZ_REQUIRE(rates.times_s[i] >= (i ? rates.times_s[i - 1] : 0));
        FUZZ_REQUIRE(rates.rates_m3_per_s[i] >= 0);
    }
    ssio_lava_rates_release(&rates);
    return status;
}

const fuzz_target fuzz_effusion_rates = {.run = run, .most_bytes = 512};
