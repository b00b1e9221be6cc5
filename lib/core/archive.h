/* A checksummed little-endian stream of saved state. One function describes a format for both
 * saving and loading, so the two cannot drift apart. After a failure every call does nothing. */
#ifndef SS_CORE_ARCHIVE_H
#define SS_CORE_ARCHIVE_H

#include "core/compute.h"

typedef struct ss_archive {
    surfsim_context *ctx;
    surfsim_read_fn *read; /* one of these two is NULL */
    surfsim_write_fn *write;
    void *user;
    surfsim_status status;
    uint32_t crc;
    uint32_t crc_tables[4][256]; /* for a byte that 0 to 3 others follow */
} ss_archive;

/* `kind` has 8 bytes. Gives the stream's version, which is refused if newer than `version`. */
uint32_t ss_archive_begin(ss_archive *archive, const char *kind, uint32_t version);
/* Writes or checks the CRC-32 of everything so far. Do so before trusting a size that was read. */
void ss_archive_checksum(ss_archive *archive);

void ss_archive_bytes(ss_archive *archive, void *data, size_t bytes);
/* For numbers of a fixed width and arrays of them; never for structs, whose layout may change. */
#define SS_ARCHIVE(archive, variable) ss_archive_bytes(archive, &(variable), sizeof(variable))
void ss_archive_size(ss_archive *archive, size_t *size);
void ss_archive_flag(ss_archive *archive, bool *flag);
/* When loading, memory for an array whose size has been checked; otherwise `existing`. */
void *ss_archive_room(ss_archive *archive, void *existing, size_t count, size_t item_bytes);
/* The same for a list that is read item by item, before item `index`. The memory grows as the items
 * come, so a count that the stream does not bear out costs nothing. It is not zeroed. */
void *ss_archive_grow(ss_archive *archive, void *items, size_t index, size_t count,
                      size_t item_bytes);
/* An array of numbers. Loading gives new memory, which grows likewise; free() releases it even
 * after a failure. */
void *ss_archive_array(ss_archive *archive, void *existing, size_t count, size_t item_bytes);

/* Fails the archive as damaged unless `valid`. True if all is still well. */
bool ss_archive_require(ss_archive *archive, bool valid, const char *what);

#endif
