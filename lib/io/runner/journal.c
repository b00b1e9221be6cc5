/* The file is a header and then entries, each a frame, its data and a checksum of both.
 * docs/checkpoints.md gives the bytes. */
#include "io/runner/journal.h"

#include "io/folder.h"
#include "io/runner/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAGIC "surfsim journal1"
#define NEW_NAME SSIO_JOURNAL_NAME ".part"
#define FINISHED UINT64_MAX

typedef struct header {
    char magic[sizeof MAGIC - 1];
    uint64_t fingerprint;
} header;

typedef struct frame {
    uint64_t number, bytes;
} frame;

enum {
    EMPTY_ENTRY_BYTES = sizeof(frame) + sizeof(uint64_t)
};

struct ssio_journal {
    surfsim_context *ctx;
    const char *folder;
    int folder_file, file;
    uint64_t fingerprint;
    uint64_t end;        /* of the entries that are skipped or written */
    uint64_t unread_end; /* of the file, until all is read; then 0 */
    ssio_journal_entry entry;
    void *data; /* of `entry`; NULL if none is held */
};

static surfsim_status fail_with_cause(const ssio_journal *journal, const char *action)
{
    char cause[128] = "unknown error";
    strerror_r(errno, cause, sizeof cause);
    return ssio_fail(journal->ctx, SURFSIM_ERR_IO, "cannot %s %s/" SSIO_JOURNAL_NAME ": %s", action,
                     journal->folder, cause);
}

static surfsim_status read_at(const ssio_journal *journal, uint64_t at, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        errno = EIO;
        const ssize_t got =
            pread(journal->file, (char *)data + done, bytes - done, (off_t)(at + done));
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return fail_with_cause(journal, "read");
    }
    return SURFSIM_OK;
}

static surfsim_status write_at(const ssio_journal *journal, uint64_t *at, const void *data,
                               size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t put =
            pwrite(journal->file, (const char *)data + done, bytes - done, (off_t)(*at + done));
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return fail_with_cause(journal, "write");
    }
    *at += bytes;
    return SURFSIM_OK;
}

/* Leaves `data` NULL unless a sound entry starts there. */
static surfsim_status read_entry(ssio_journal *journal, uint64_t at)
{
    frame start;
    if (journal->unread_end < at + EMPTY_ENTRY_BYTES)
        return SURFSIM_OK;
    SS_TRY(read_at(journal, at, &start, sizeof start));
    if (start.bytes > journal->unread_end - at - EMPTY_ENTRY_BYTES)
        return SURFSIM_OK;
    uint64_t checksum = journal->fingerprint;
    char *data;
    SS_TRY(SSIO_ALLOC(journal->ctx, data, start.bytes + sizeof checksum));
    const surfsim_status status =
        read_at(journal, at + sizeof start, data, start.bytes + sizeof checksum);
    ssio_fingerprint_bytes(&checksum, &start, sizeof start);
    ssio_fingerprint_bytes(&checksum, data, start.bytes);
    if (status == SURFSIM_OK && memcmp(&checksum, data + start.bytes, sizeof checksum) == 0) {
        journal->data = data;
        journal->entry = (ssio_journal_entry){start.number, data, start.bytes};
    } else {
        free(data);
    }
    return status;
}

static void drop_entry(ssio_journal *journal)
{
    free(journal->data);
    journal->data = NULL;
}

static surfsim_status write_entry(ssio_journal *journal, const ssio_journal_entry *entry,
                                  const void *more, size_t more_bytes)
{
    const frame start = {entry->number, entry->bytes + more_bytes};
    const struct {
        const void *data;
        size_t bytes;
    } parts[] = {{&start, sizeof start}, {entry->data, entry->bytes}, {more, more_bytes}};
    uint64_t at = journal->end, checksum = journal->fingerprint;
    for (size_t i = 0; i < SS_COUNT(parts); i++) {
        ssio_fingerprint_bytes(&checksum, parts[i].data, parts[i].bytes);
        SS_TRY(write_at(journal, &at, parts[i].data, parts[i].bytes));
    }
    SS_TRY(write_at(journal, &at, &checksum, sizeof checksum));
    journal->end = at;
    return SURFSIM_OK;
}

static surfsim_status fill_new_file(ssio_journal *journal, const ssio_journal_entry *entry,
                                    const void *more, size_t more_bytes)
{
    const header start = {MAGIC, journal->fingerprint};
    const int folder = journal->folder_file;
    journal->file = openat(folder, NEW_NAME, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (journal->file < 0)
        return fail_with_cause(journal, "write");
    SS_TRY(write_at(journal, &journal->end, &start, sizeof start));
    if (entry)
        SS_TRY(write_entry(journal, entry, more, more_bytes));
    /* Without the sync, a power cut could leave the new name on an empty file. */
    if ((entry && !ssio_sync(journal->file)) ||
        renameat(folder, NEW_NAME, folder, SSIO_JOURNAL_NAME) != 0)
        return fail_with_cause(journal, "write");
    return SURFSIM_OK;
}

surfsim_status ssio_journal_replace(ssio_journal *journal, const ssio_journal_entry *entry,
                                    const void *more, size_t more_bytes)
{
    ssio_journal fresh = *journal;
    fresh.end = fresh.unread_end = 0;
    const surfsim_status status = fill_new_file(&fresh, entry, more, more_bytes);
    const int spare = status == SURFSIM_OK ? journal->file : fresh.file;
    if (spare >= 0)
        close(spare);
    if (status == SURFSIM_OK)
        *journal = fresh;
    else
        unlinkat(journal->folder_file, NEW_NAME, 0);
    return status;
}

/* Takes on the fingerprint of the file, unless that holds no entries. */
static surfsim_status read_header(ssio_journal *journal, bool *has_entries)
{
    const off_t size = lseek(journal->file, 0, SEEK_END);
    if (size < 0)
        return fail_with_cause(journal, "read");
    header start;
    const size_t bytes = (size_t)size < sizeof start ? (size_t)size : sizeof start;
    SS_TRY(read_at(journal, 0, &start, bytes));
    if (memcmp(start.magic, MAGIC, bytes < sizeof start.magic ? bytes : sizeof start.magic) != 0)
        return ssio_fail(journal->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s/" SSIO_JOURNAL_NAME " is not a journal that this version can read; "
                         "remove it or choose another folder",
                         journal->folder);
    *has_entries = (size_t)size > sizeof start;
    if (*has_entries) {
        journal->fingerprint = start.fingerprint;
        journal->end = sizeof start;
        journal->unread_end = (uint64_t)size;
    }
    return SURFSIM_OK;
}

static surfsim_status refuse_unless_finished(ssio_journal *journal)
{
    SS_TRY(read_entry(journal, journal->unread_end - EMPTY_ENTRY_BYTES));
    const bool is_finished = journal->data && journal->entry.number == FINISHED;
    drop_entry(journal);
    if (is_finished)
        return SURFSIM_OK;
    return ssio_fail(journal->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s holds an unfinished run: go on with --resume, or remove "
                     "%s/" SSIO_JOURNAL_NAME " to start again",
                     journal->folder, journal->folder);
}

surfsim_status ssio_journal_open(surfsim_context *ctx, const char *folder, uint64_t fingerprint,
                                 bool resume, ssio_journal **out)
{
    SS_TRY(SSIO_ALLOC(ctx, *out, 1));
    ssio_journal *journal = *out;
    *journal = (ssio_journal){.ctx = ctx, .folder = folder, .folder_file = -1, .file = -1};
    SS_TRY(ssio_folder_lock(ctx, folder, &journal->folder_file));
    unlinkat(journal->folder_file, NEW_NAME, 0);
    journal->file = openat(journal->folder_file, SSIO_JOURNAL_NAME, O_RDWR | O_CLOEXEC);
    if (journal->file < 0 && errno != ENOENT)
        return fail_with_cause(journal, "open");
    bool has_entries = false;
    if (journal->file >= 0)
        SS_TRY(read_header(journal, &has_entries));
    if (has_entries && resume && journal->fingerprint != fingerprint)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "cannot resume: the recipe, a file that it names or an option "
                         "has changed since %s/" SSIO_JOURNAL_NAME " was begun; undo the change, "
                         "or remove the journal to start again",
                         folder);
    if (has_entries && resume)
        return SURFSIM_OK;
    if (has_entries)
        SS_TRY(refuse_unless_finished(journal));
    journal->fingerprint = fingerprint;
    return ssio_journal_replace(journal, NULL, NULL, 0);
}

void ssio_journal_close(ssio_journal *journal)
{
    if (!journal)
        return;
    if (journal->file >= 0)
        close(journal->file);
    ssio_folder_unlock(journal->folder_file);
    free(journal->data);
    free(journal);
}

static surfsim_status end_reading(ssio_journal *journal)
{
    if (!journal->data && journal->end < journal->unread_end)
        ssio_warn(journal->ctx,
                  "the last %.0f bytes of %s/" SSIO_JOURNAL_NAME " are cut short or damaged; their "
                  "work is done again",
                  (double)(journal->unread_end - journal->end), journal->folder);
    drop_entry(journal);
    journal->unread_end = 0;
    return ftruncate(journal->file, (off_t)journal->end) == 0 ? SURFSIM_OK
                                                              : fail_with_cause(journal, "write");
}

surfsim_status ssio_journal_peek(ssio_journal *journal, const ssio_journal_entry **entry)
{
    *entry = NULL;
    if (journal->unread_end == 0)
        return SURFSIM_OK;
    if (!journal->data)
        SS_TRY(read_entry(journal, journal->end));
    if (!journal->data || journal->entry.number == FINISHED)
        return end_reading(journal);
    *entry = &journal->entry;
    return SURFSIM_OK;
}

void ssio_journal_skip(ssio_journal *journal)
{
    journal->end += EMPTY_ENTRY_BYTES + journal->entry.bytes;
    drop_entry(journal);
}

surfsim_status ssio_journal_append(ssio_journal *journal, const ssio_journal_entry *entry)
{
    return write_entry(journal, entry, NULL, 0);
}

surfsim_status ssio_journal_finish(ssio_journal *journal)
{
    for (const ssio_journal_entry *entry;; ssio_journal_skip(journal)) {
        SS_TRY(ssio_journal_peek(journal, &entry));
        if (!entry)
            return ssio_journal_append(journal, &(ssio_journal_entry){FINISHED, NULL, 0});
    }
}

uint64_t ssio_journal_bytes(const ssio_journal *journal)
{
    return journal->end;
}
