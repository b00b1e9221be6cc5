#include "support/scratch.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[4096];

int scratch_setup(void **state)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/surfsim-test-XXXXXX", parent ? parent : "/tmp");
    return !mkdtemp(folder) || chdir(folder) != 0 ? -1 : test_setup(state);
}

static void remove_tree(const char *path)
{
    DIR *listing = opendir(path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char inner[8192];
        snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name);
        if (entry->d_name[0] != '.')
            remove_tree(inner);
    }
    if (listing)
        closedir(listing);
    remove(path);
}

int scratch_teardown(void **state)
{
    remove_tree(folder);
    return test_teardown(state);
}

const char *scratch_bytes(const char *name, const void *data, size_t size)
{
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return name;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_bytes(name, text, strlen(text));
}

int scratch_count(const char *part)
{
    DIR *listing = opendir(".");
    int count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += strstr(entry->d_name, part) != NULL;
    if (listing)
        closedir(listing);
    return count;
}
