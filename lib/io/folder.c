#include "io/folder.h"

#include "core/path.h"
#include "io/file.h"
#include "io/report.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RESULT_DEPTH = 2, /* passes/NAME/ARRAY.npy */
    CLOCK_SLACK_S = 5 /* a file's time may be coarser than the clock's */
};

/* Gets each file, and last the name "." for the folder. False, with errno set, ends the walk. */
typedef bool visit_fn(int folder, const char *name, const struct stat *facts, const void *user);

/* The user may keep other things in the folder, even a whole home. */
static bool is_folder_of_results(const char *name)
{
    static const char *const names[] = {"frames", "passes", "series", "snapshots", "turntable"};
    for (size_t i = 0; i < SS_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool walk(int parent, const char *name, int depth, visit_fn *visit, const void *user)
{
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (!listing) {
        const bool is_private = errno == EACCES;
        if (folder >= 0)
            close(folder);
        return is_private;
    }
    bool goes_on = true;
    struct stat facts;
    for (const struct dirent *entry; goes_on && (entry = readdir(listing));) {
        const char *child = entry->d_name;
        if (fstatat(folder, child, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (S_ISREG(facts.st_mode))
            goes_on = visit(folder, child, &facts, user);
        else if (S_ISDIR(facts.st_mode) && depth > 0 && child[0] != '.' &&
                 (depth < RESULT_DEPTH || is_folder_of_results(child)))
            goes_on = walk(folder, child, depth - 1, visit, user);
    }
    goes_on = goes_on && fstat(folder, &facts) == 0 && visit(folder, ".", &facts, user);
    const int cause = errno;
    closedir(listing);
    errno = cause;
    return goes_on;
}

/* The length of NAME in "NAME.PID-N.part", or 0 for any other name. */
static size_t length_before_suffix(const char *name)
{
    const size_t suffix_length = strlen(SSIO_TEMPORARY_SUFFIX);
    size_t length = strlen(name);
    if (length <= suffix_length ||
        strcmp(name + length - suffix_length, SSIO_TEMPORARY_SUFFIX) != 0)
        return 0;
    length -= suffix_length;
    for (const char *joint = "-."; *joint; joint++) {
        const size_t end = length;
        while (length > 0 && name[length - 1] >= '0' && name[length - 1] <= '9')
            length--;
        if (length == end || length == 0 || name[--length] != *joint)
            return 0;
    }
    return length;
}

static bool is_locked_by_another(int file)
{
    return flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/* A living writer holds a lock on its temporary file. `only` is NULL, or the one NAME wanted. */
static bool remove_if_stale(int folder, const char *name, const struct stat *facts,
                            const void *only)
{
    (void)facts;
    const size_t length = length_before_suffix(name);
    if (length == 0 || (only && (strlen(only) != length || strncmp(name, only, length) != 0)))
        return true;
    const int file = openat(folder, name, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return true;
    if (!is_locked_by_another(file))
        unlinkat(folder, name, 0);
    close(file);
    return true;
}

surfsim_status ssio_remove_temporaries_of(surfsim_context *ctx, const char *path)
{
    char *folder = ssio_path_beside(ctx, path, ".");
    if (!folder)
        return SURFSIM_ERR_MEMORY;
    walk(AT_FDCWD, folder, 0, remove_if_stale, ss_file_name(path));
    free(folder);
    return SURFSIM_OK;
}

/* Some network file systems have no locks. */
surfsim_status ssio_folder_lock(surfsim_context *ctx, const char *folder, int *lock)
{
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "open the folder", folder);
    if (is_locked_by_another(*lock)) {
        close(*lock);
        *lock = -1;
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "another run is working in %s", folder);
    }
    walk(*lock, ".", RESULT_DEPTH, remove_if_stale, NULL);
    return SURFSIM_OK;
}

/* Closing is not enough if the host has forked meanwhile. */
void ssio_folder_unlock(int lock)
{
    if (lock < 0)
        return;
    flock(lock, LOCK_UN);
    close(lock);
}

bool ssio_sync(int file)
{
    return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP;
}

static bool sync_if_new(int folder, const char *name, const struct stat *facts, const void *since)
{
    if (facts->st_mtime + CLOCK_SLACK_S < *(const time_t *)since)
        return true;
    const int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT || errno == EACCES;
    const bool is_synced = ssio_sync(file);
    const int cause = errno;
    close(file);
    errno = cause;
    return is_synced;
}

surfsim_status ssio_folder_sync(surfsim_context *ctx, const char *folder, time_t since)
{
    return walk(AT_FDCWD, folder, RESULT_DEPTH, sync_if_new, &since)
               ? SURFSIM_OK
               : ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "write the results in", folder);
}
