#include "io/file.h"

#include "core/c_locale.h"
#include "io/folder.h"
#include "io/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TEMPORARY_SUFFIX_BYTES = 48,
    TEMPORARY_NAME_TRIES = 100
};

void ssio_set_errno_message(surfsim_context *ctx, const char *action, const char *path)
{
    char cause[128] = "unknown error";
    strerror_r(errno, cause, sizeof cause);
    ssio_set_message(ctx, "cannot %s %s: %s", action, path, cause);
}

typedef struct writing {
    const char *path;
    ssio_writer_fn *writer;
    const void *content;
    bool is_durable;
} writing;

/* Exclusive creation keeps two writers of one path apart, and unlike mkstemp honours the umask. The
 * lock tells it from what a killed process has left. */
static int open_temporary(const char *path, char *name, size_t capacity)
{
    int file = -1;
    errno = EEXIST;
    for (int attempt = 0; attempt < TEMPORARY_NAME_TRIES && file < 0 && errno == EEXIST;
         attempt++) {
        snprintf(name, capacity, "%s.%ld-%d" SSIO_TEMPORARY_SUFFIX, path, (long)getpid(), attempt);
        file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (file >= 0)
        flock(file, LOCK_EX | LOCK_NB);
    return file;
}

/* Takes over `descriptor`, which is negative if it could not be had. */
static surfsim_status write_and_close(surfsim_context *ctx, int descriptor, const writing *wanted)
{
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file) {
        ssio_set_errno_message(ctx, "write", wanted->path);
        if (descriptor >= 0)
            close(descriptor);
        return SURFSIM_ERR_IO;
    }
    const locale_t host_locale = ss_c_locale_enter();
    const surfsim_status status = wanted->writer(ctx, file, wanted->content);
    ss_c_locale_leave(host_locale);
    const bool write_failed = ferror(file) != 0;
    if ((fclose(file) != 0 || write_failed) && status == SURFSIM_OK)
        return ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "write", wanted->path);
    return status;
}

static surfsim_status sync_name(surfsim_context *ctx, const char *path)
{
    char *name = ssio_path_beside(ctx, path, ".");
    if (!name)
        return SURFSIM_ERR_MEMORY;
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const surfsim_status status = folder < 0 || ssio_sync(folder)
                                      ? SURFSIM_OK
                                      : ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "write", path);
    if (folder >= 0)
        close(folder);
    free(name);
    return status;
}

static surfsim_status fill_and_rename(surfsim_context *ctx, int file, const char *temporary,
                                      const writing *wanted)
{
    SS_TRY(write_and_close(ctx, fcntl(file, F_DUPFD_CLOEXEC, 0), wanted));
    if ((wanted->is_durable && !ssio_sync(file)) || rename(temporary, wanted->path) != 0)
        return ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "write", wanted->path);
    return wanted->is_durable ? sync_name(ctx, wanted->path) : SURFSIM_OK;
}

static surfsim_status write_file(surfsim_context *ctx, const writing *wanted)
{
    const char *path = wanted->path;
    struct stat facts;
    /* Renaming would put a plain file in the place of a pipe or a terminal. */
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return write_and_close(ctx, open(path, O_WRONLY | O_CLOEXEC), wanted);
    const size_t capacity = strlen(path) + TEMPORARY_SUFFIX_BYTES;
    char *temporary;
    SS_TRY(SSIO_ALLOC(ctx, temporary, capacity));
    const int file = open_temporary(path, temporary, capacity);
    const surfsim_status status = file < 0
                                      ? ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "write", path)
                                      : fill_and_rename(ctx, file, temporary, wanted);
    if (status != SURFSIM_OK && file >= 0)
        unlink(temporary);
    if (file >= 0)
        close(file);
    free(temporary);
    return status;
}

surfsim_status ssio_write_file(surfsim_context *ctx, const char *path, ssio_writer_fn *writer,
                               const void *content)
{
    return write_file(ctx, &(writing){path, writer, content, false});
}

surfsim_status ssio_write_file_durably(surfsim_context *ctx, const char *path,
                                       ssio_writer_fn *writer, const void *content)
{
    return write_file(ctx, &(writing){path, writer, content, true});
}

surfsim_status ssio_make_folder(surfsim_context *ctx, const char *path)
{
    char *above = ssio_copy_text(ctx, path, strlen(path));
    if (!above)
        return SURFSIM_ERR_MEMORY;
    /* A failure above shows in the last mkdir, which names the cause. */
    for (char *slash = strchr(above, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(above, 0777);
        *slash = '/';
    }
    free(above);
    struct stat facts;
    if (mkdir(path, 0777) == 0 ||
        (errno == EEXIST && stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)))
        return SURFSIM_OK;
    return ssio_fail_with_errno(ctx, SURFSIM_ERR_IO, "make the folder", path);
}

char *ssio_path_beside(surfsim_context *ctx, const char *file, const char *name)
{
    const char *slash = strrchr(file, '/');
    const size_t folder_length = slash && name[0] != '/' ? (size_t)(slash - file) + 1 : 0;
    const size_t name_bytes = strlen(name) + 1;
    char *path = ssio_alloc(ctx, folder_length + name_bytes, 1);
    if (path) {
        memcpy(path, file, folder_length);
        memcpy(path + folder_length, name, name_bytes);
    }
    return path;
}
