#include "shapes.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_FRAME_BYTES = 12, /* length, type and checksum */
    STORED_HEAD_BYTES = 7   /* of a zlib stream whose one block is not compressed */
};

static void put_word(uint8_t *at, uLong word)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(word >> (24 - 8 * i));
}

/* Otherwise nearly every change would be refused for its checksum. */
static void mend_checksums(uint8_t *data, size_t size)
{
    for (size_t at = SIGNATURE_BYTES, length; at + CHUNK_FRAME_BYTES <= size;
         at += CHUNK_FRAME_BYTES + length) {
        uint8_t *type = data + at + 4, *body = type + 4;
        length = (size_t)data[at + 2] << 8 | data[at + 3];
        if (length > size - at - CHUNK_FRAME_BYTES)
            return;
        if (memcmp(type, "IDAT", 4) == 0 && length >= STORED_HEAD_BYTES + 4 && body[2] == 1)
            put_word(body + length - 4,
                     adler32(1, body + STORED_HEAD_BYTES, (uInt)length - STORED_HEAD_BYTES - 4));
        put_word(body + length, crc32(0, type, (uInt)length + 4));
    }
}

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size + 1);
    FUZZ_REQUIRE(copy);
    mend_checksums(memcpy(copy, data, size), size);
    const char *path = fuzz_file("input.png", copy, size);
    free(copy);
    return fuzz_read_mask(ctx, path);
}

const fuzz_target fuzz_png_mask = {.run = run, .most_bytes = 1024, .patience = FUZZ_PATIENCE};
