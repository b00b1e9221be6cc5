#include "fuzz.h"
#include "io/pass/array.h"

#include <stdlib.h>

/* The numbers are then converted to every type that a pass can ask for. */
static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    static const int32_t types[] = {SURFSIM_INT8,    SURFSIM_UINT8,  SURFSIM_INT16, SURFSIM_UINT16,
                                    SURFSIM_INT32,   SURFSIM_UINT32, SURFSIM_INT64, SURFSIM_UINT64,
                                    SURFSIM_FLOAT32, SURFSIM_FLOAT64};
    ssio_array array;
    void *memory;
    const surfsim_status status =
        ssio_npy_read(ctx, fuzz_file("input.npy", data, size), &array, &memory);
    for (size_t t = 0; status == SURFSIM_OK && t < SS_COUNT(types); t++) {
        const size_t count = ssio_shape_size(&array.shape);
        FUZZ_REQUIRE(count <= size);
        void *converted = ssio_alloc(ctx, count, ssio_type_bytes(types[t]));
        FUZZ_REQUIRE(converted);
        const size_t held = ssio_array_convert(&array, types[t], converted);
        FUZZ_REQUIRE(held == count || (types[t] != array.type && types[t] != SURFSIM_FLOAT64));
        free(converted);
    }
    free(memory);
    return status;
}

const fuzz_target fuzz_npy = {.run = run, .most_bytes = 512};
