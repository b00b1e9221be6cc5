#include "io/file.h"

#include "io/c_locale.h"
#include "io/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_READ_BYTES = 1 << 16,
    TEMPORARY_SUFFIX_BYTES = 48,
    TEMPORARY_NAME_TRIES = 100
};

static surfsim_status fail_with_errno(surfsim_context *ctx, surfsim_status status,
                                      const char *action, const char *path)
{
    char cause[128] = "unknown error";
    strerror_r(errno, cause, sizeof cause);
    return ssio_fail(ctx, status, "cannot %s %s: %s", action, path, cause);
}

static surfsim_status fail_too_large(surfsim_context *ctx, const char *path, size_t limit_bytes)
{
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is larger than the limit of %.4g MiB", path,
                     (double)limit_bytes / (1 << 20));
}

static surfsim_status read_stream(surfsim_context *ctx, FILE *file, const char *path,
                                  size_t limit_bytes, unsigned char **data, size_t *size)
{
    struct stat facts;
    size_t capacity = FIRST_READ_BYTES;
    if (fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode)) {
        if ((uintmax_t)facts.st_size > limit_bytes)
            return fail_too_large(ctx, path, limit_bytes);
        capacity = (size_t)facts.st_size + 1;
    }
    for (;; capacity *= 2) {
        unsigned char *grown = ssio_realloc(ctx, *data, capacity, 1);
        if (!grown)
            return SURFSIM_ERR_MEMORY;
        *data = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        if (ferror(file))
            return fail_with_errno(ctx, SURFSIM_ERR_ARGUMENT, "read", path);
        if (*size > limit_bytes)
            return fail_too_large(ctx, path, limit_bytes);
        if (*size < capacity) {
            grown[*size] = 0;
            return SURFSIM_OK;
        }
    }
}

surfsim_status ssio_read_file(surfsim_context *ctx, const char *path, size_t limit_bytes,
                              unsigned char **data, size_t *size)
{
    *data = NULL;
    *size = 0;
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_with_errno(ctx, SURFSIM_ERR_ARGUMENT, "read", path);
    const surfsim_status status = read_stream(ctx, file, path, limit_bytes, data, size);
    fclose(file);
    if (status != SURFSIM_OK) {
        free(*data);
        *data = NULL;
        *size = 0;
    }
    return status;
}

/* Exclusive creation keeps two writers of one path apart, and unlike mkstemp honours the umask. */
static FILE *open_temporary(const char *path, char *name, size_t capacity)
{
    for (int attempt = 0; attempt < TEMPORARY_NAME_TRIES; attempt++) {
        snprintf(name, capacity, "%s.%ld-%d.part", path, (long)getpid(), attempt);
        FILE *file = fopen(name, "wbx");
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

static surfsim_status write_and_close(surfsim_context *ctx, FILE *file, const char *path,
                                      ssio_writer_fn *writer, const void *content)
{
    const locale_t host_locale = ssio_c_locale_enter();
    const surfsim_status status = writer(ctx, file, content);
    ssio_c_locale_leave(host_locale);
    const bool write_failed = ferror(file) != 0;
    if ((fclose(file) != 0 || write_failed) && status == SURFSIM_OK)
        return fail_with_errno(ctx, SURFSIM_ERR_IO, "write", path);
    return status;
}

static surfsim_status write_and_rename(surfsim_context *ctx, const char *path,
                                       ssio_writer_fn *writer, const void *content)
{
    const size_t capacity = strlen(path) + TEMPORARY_SUFFIX_BYTES;
    char *temporary;
    SSIO_TRY(SSIO_ALLOC(ctx, temporary, capacity));
    FILE *file = open_temporary(path, temporary, capacity);
    surfsim_status status = file ? write_and_close(ctx, file, path, writer, content)
                                 : fail_with_errno(ctx, SURFSIM_ERR_IO, "write", path);
    if (status == SURFSIM_OK && rename(temporary, path) != 0)
        status = fail_with_errno(ctx, SURFSIM_ERR_IO, "write", path);
    if (status != SURFSIM_OK && file)
        remove(temporary);
    free(temporary);
    return status;
}

surfsim_status ssio_write_file(surfsim_context *ctx, const char *path, ssio_writer_fn *writer,
                               const void *content)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || S_ISREG(facts.st_mode))
        return write_and_rename(ctx, path, writer, content);
    /* Renaming would put a plain file in the place of a pipe or a terminal. */
    FILE *file = fopen(path, "wb");
    if (!file)
        return fail_with_errno(ctx, SURFSIM_ERR_IO, "write", path);
    return write_and_close(ctx, file, path, writer, content);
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
    return fail_with_errno(ctx, SURFSIM_ERR_IO, "make the folder", path);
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
