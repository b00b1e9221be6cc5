#include "fuzz.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_FILES = 64
};

static char folder[PATH_MAX / 2];
static struct {
    char path[PATH_MAX];
    int descriptor;
} files[MOST_FILES];
static size_t file_count;

static void remove_files(void)
{
    for (size_t i = 0; i < file_count; i++)
        unlink(files[i].path);
    rmdir(folder);
}

static void make_folder(void)
{
    const char *parent = getenv("FUZZ_SCRATCH");
    if (!parent)
        parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp";
    snprintf(folder, sizeof folder, "%s/fuzz-XXXXXX", parent);
    FUZZ_REQUIRE(mkdtemp(folder));
    atexit(remove_files);
}

const char *fuzz_file(const char *name, const void *data, size_t size)
{
    if (!folder[0])
        make_folder();
    size_t i = 0;
    while (i < file_count && strcmp(files[i].path + strlen(folder) + 1, name) != 0)
        i++;
    if (i == file_count) {
        FUZZ_REQUIRE(file_count++ < MOST_FILES);
        snprintf(files[i].path, sizeof files[i].path, "%s/%s", folder, name);
        files[i].descriptor = open(files[i].path, O_WRONLY | O_CREAT, 0600);
    }
    FUZZ_REQUIRE(size == 0 || pwrite(files[i].descriptor, data, size, 0) == (ssize_t)size);
    FUZZ_REQUIRE(ftruncate(files[i].descriptor, (off_t)size) == 0);
    return files[i].path;
}
