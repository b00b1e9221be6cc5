#include "core/archive.h"

#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "saved state is little-endian, and is written straight from memory"
#endif

void ss_archive_bytes(ss_archive *archive, void *data, size_t bytes)
{
    if (archive->status != SURFSIM_OK || bytes == 0)
        return;
    if (archive->write && !archive->write(archive->user, data, bytes))
        archive->status = ss_fail(archive->ctx, SURFSIM_ERR_IO, "the state could not be written");
    if (archive->read && !archive->read(archive->user, data, bytes))
        archive->status = ss_fail(archive->ctx, SURFSIM_ERR_ARGUMENT, "the saved state is cut off");
    const uint8_t *byte = data;
    uint32_t crc = archive->crc;
    for (size_t at = 0; at < bytes && archive->status == SURFSIM_OK; at++)
        crc = archive->crc_table[(crc ^ byte[at]) & 0xFF] ^ crc >> 8;
    archive->crc = crc;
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
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
        archive->crc_table[byte] = crc;
    }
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

void ss_archive_buffer(ss_archive *archive, ss_buffer *buffer, size_t bytes)
{
    void *data = NULL;
    if (archive->status == SURFSIM_OK && archive->read)
        archive->status = ss_buffer_create(archive->ctx, bytes, buffer);
    if (archive->status == SURFSIM_OK)
        archive->status =
            ss_buffer_map(archive->ctx, buffer, archive->read ? SS_OVERWRITE : SS_READ, &data);
    if (data)
        ss_archive_bytes(archive, data, bytes);
    ss_buffer_unmap(archive->ctx, buffer, data);
}

void *ss_archive_room(ss_archive *archive, void *existing, size_t count, size_t item_bytes)
{
    if (!archive->read || archive->status != SURFSIM_OK)
        return existing;
    void *memory = ss_alloc(archive->ctx, count, item_bytes);
    archive->status = memory ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
    return memory;
}
