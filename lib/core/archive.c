#include "core/archive.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "saved state is little-endian, and is written straight from memory"
#endif

enum {
    /* Memory for more is asked for only once the stream has given a part of it. */
    TRUSTED_BYTES = 1 << 20,
    GROWTH = 8
};

static void make_crc_tables(uint32_t tables[4][256])
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 1; bit <= 32; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
            if (bit % 8 == 0)
                tables[bit / 8 - 1][byte] = crc;
        }
    }
}

static void add_to_crc(ss_archive *archive, const uint8_t *byte, size_t bytes)
{
    uint32_t(*tables)[256] = archive->crc_tables, crc = archive->crc;
    for (uint32_t word; bytes >= sizeof word; byte += sizeof word, bytes -= sizeof word) {
        memcpy(&word, byte, sizeof word);
        word ^= crc;
        crc = tables[3][word & 0xFF] ^ tables[2][word >> 8 & 0xFF] ^ tables[1][word >> 16 & 0xFF] ^
              tables[0][word >> 24];
    }
    for (; bytes > 0; byte++, bytes--)
        crc = tables[0][(crc ^ *byte) & 0xFF] ^ crc >> 8;
    archive->crc = crc;
}

void ss_archive_bytes(ss_archive *archive, void *data, size_t bytes)
{
    if (archive->status != SURFSIM_OK || bytes == 0)
        return;
    if (archive->write && !archive->write(archive->user, data, bytes))
        archive->status = ss_fail(archive->ctx, SURFSIM_ERR_IO, "the state could not be written");
    if (archive->read && !archive->read(archive->user, data, bytes))
        archive->status = ss_fail(archive->ctx, SURFSIM_ERR_ARGUMENT, "the saved state is cut off");
    if (archive->status == SURFSIM_OK)
        add_to_crc(archive, data, bytes);
}

bool ss_archive_require(ss_archive *archive, bool valid, const char *what)
{
    if (archive->status == SURFSIM_OK && !valid)
        archive->status = ss_fail(archive->ctx, SURFSIM_ERR_ARGUMENT,
                                  "the saved state is damaged: %s is wrong", what);
    return archive->status == SURFSIM_OK;
}

uint32_t ss_archive_begin(ss_archive *archive, const char *kind, uint32_t version)
{
    make_crc_tables(archive->crc_tables);
    archive->crc = UINT32_MAX;

    char found_kind[8];
    uint32_t found_version = version;
    memcpy(found_kind, kind, sizeof found_kind);
    SS_ARCHIVE(archive, found_kind);
    SS_ARCHIVE(archive, found_version);
    ss_archive_require(archive,
                       memcmp(found_kind, kind, sizeof found_kind) == 0 && found_version > 0,
                       "its signature");
    if (archive->status == SURFSIM_OK && found_version > version)
        archive->status = ss_fail(
            archive->ctx, SURFSIM_ERR_ARGUMENT,
            "the saved state has format %u, and this library reads up to %u; use a newer one",
            found_version, version);
    return found_version;
}

void ss_archive_checksum(ss_archive *archive)
{
    const uint32_t expected = ~archive->crc;
    uint32_t found = expected;
    SS_ARCHIVE(archive, found);
    ss_archive_require(archive, found == expected, "a checksum");
}

void ss_archive_size(ss_archive *archive, size_t *size)
{
    uint64_t wide = *size;
    SS_ARCHIVE(archive, wide);
    *size = (size_t)wide;
}

void ss_archive_flag(ss_archive *archive, bool *flag)
{
    uint8_t byte = *flag;
    SS_ARCHIVE(archive, byte);
    *flag = byte != 0;
}

/* The items that there is room for while item `index` is read. */
static size_t room_at(size_t index, size_t count, size_t item_bytes)
{
    size_t room = TRUSTED_BYTES / item_bytes + 1;
    while (room <= index && room < count)
        room = room > count / GROWTH ? count : room * GROWTH;
    return SS_MIN(room, count);
}

void *ss_archive_grow(ss_archive *archive, void *items, size_t index, size_t count,
                      size_t item_bytes)
{
    if (!archive->read || archive->status != SURFSIM_OK ||
        (index > 0 && index < room_at(index - 1, count, item_bytes)))
        return items;
    void *grown =
        ss_realloc(archive->ctx, items, SS_MAX(room_at(index, count, item_bytes), 1), item_bytes);
    archive->status = grown ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
    return grown ? grown : items;
}

void *ss_archive_array(ss_archive *archive, void *existing, size_t count, size_t item_bytes)
{
    char *items = archive->read ? NULL : existing;
    size_t done = 0;
    do {
        const size_t end = archive->read ? room_at(done, count, item_bytes) : count;
        items = ss_archive_grow(archive, items, done, count, item_bytes);
        if (archive->status == SURFSIM_OK && end > done)
            ss_archive_bytes(archive, items + done * item_bytes, (end - done) * item_bytes);
        done = end;
    } while (done < count && archive->status == SURFSIM_OK);
    return items;
}

void *ss_archive_room(ss_archive *archive, void *existing, size_t count, size_t item_bytes)
{
    if (!archive->read || archive->status != SURFSIM_OK)
        return existing;
    void *memory = ss_alloc(archive->ctx, count, item_bytes);
    archive->status = memory ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
    return memory;
}
