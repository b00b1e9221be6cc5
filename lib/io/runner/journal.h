/* A file of numbered entries that is only appended to, or replaced whole. Each entry has a
 * checksum, so that what a kill has cut short is found and dropped. */
#ifndef SSIO_RUNNER_JOURNAL_H
#define SSIO_RUNNER_JOURNAL_H

#include <surfsim/context.h>

typedef struct ssio_journal ssio_journal;

typedef struct ssio_journal_entry {
    uint64_t number; /* below UINT64_MAX */
    const void *data;
    size_t bytes;
} ssio_journal_entry;

/* Locks the folder. With `resume`, the journal that is there must have this fingerprint. Without,
 * it is replaced, unless it holds unfinished work. `*out` is to be closed even if this fails. */
surfsim_status ssio_journal_open(surfsim_context *ctx, const char *folder, uint64_t fingerprint,
                                 bool resume, ssio_journal **out);
void ssio_journal_close(ssio_journal *journal);

/* The first of the earlier runs' entries that has not been skipped, or NULL. Nothing may be
 * written before this has given NULL. */
surfsim_status ssio_journal_peek(ssio_journal *journal, const ssio_journal_entry **entry);
void ssio_journal_skip(ssio_journal *journal);

surfsim_status ssio_journal_append(ssio_journal *journal, const ssio_journal_entry *entry);
/* Puts one entry, its data followed by `more`, in the place of all. A kill leaves either. */
surfsim_status ssio_journal_replace(ssio_journal *journal, const ssio_journal_entry *entry,
                                    const void *more, size_t more_bytes);
/* Skips what is left, and marks the work as finished. */
surfsim_status ssio_journal_finish(ssio_journal *journal);

uint64_t ssio_journal_bytes(const ssio_journal *journal);

#endif
