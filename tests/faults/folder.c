#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for nftw
#include "faults/folder.h"

#include "faults/ledger.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_OPEN_FOLDERS = 8
};

#ifdef HAS_TIFF
const bool has_tiff_reader = true;
#else
const bool has_tiff_reader = false;
#endif

/* Each round has a context of its own, in place of the fixtures'. */
int folder_setup(void **state)
{
    const int result = scratch_setup(state);
    surfsim_context_destroy(ctx);
    return result;
}

int folder_teardown(void **state)
{
    return test_setup(state) || scratch_teardown(state);
}

const char *in_source(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", SOURCE_ROOT, name);
    return path;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(const char *path)
{
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void make_out(void)
{
    EXPECT(mkdir("out", 0777) == 0);
    OWN("out", remove_folder);
}

static uint64_t folder_digest;

/* A sum, since entries come in any order. */
static int add_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    /* Only a run that was stopped need have one, and it holds timings. */
    if (strcmp(path, "out/checkpoint.bin") == 0)
        return 0;
    uint64_t digest = hash_bytes(0, path, strlen(path));
    const char *name = path + place->base;
    if (kind == FTW_F && strcmp(name, "summary.json") != 0 && strcmp(name, "journal.bin") != 0) {
        const int file = open(path, O_RDONLY);
        char block[1 << 16];
        for (ssize_t bytes; (bytes = read(file, block, sizeof block)) > 0;)
            digest = hash_bytes(digest, block, (size_t)bytes);
        close(file);
    }
    folder_digest += digest;
    return 0;
}

void note_out(void)
{
    folder_digest = 0;
    EXPECT(nftw("out", add_entry, MAX_OPEN_FOLDERS, FTW_PHYS) == 0);
    NOTE(folder_digest);
}

void write_valley(void)
{
    const surfsim_terrain terrain = slope_params().terrain;
    FILE *file = fopen("valley.asc", "w");
    fprintf(file, "ncols %d\nnrows %d\nxllcorner 0\nyllcorner 0\ncellsize 10\n", SLOPE_COLUMNS,
            SLOPE_ROWS);
    for (int cell = 1; cell <= SLOPE_COLUMNS * SLOPE_ROWS; cell++)
        fprintf(file, "%g%c", terrain.height_m[cell - 1], cell % SLOPE_COLUMNS ? ' ' : '\n');
    fclose(file);
    scratch_text("valley.prj", "PROJCS[\"WGS 84 / UTM zone 33N\",GEOGCS[\"WGS 84\"],"
                               "UNIT[\"metre\",1],AUTHORITY[\"EPSG\",\"32633\"]]");
}

const char valley_shapes[] =
    "{\"type\": \"FeatureCollection\", \"crs\": {\"type\": \"name\", \"properties\": {\"name\": "
    "\"EPSG:32633\"}}, \"features\": [{\"type\": \"Feature\", \"properties\": {\"height\": 5}, "
    "\"geometry\": {\"type\": \"Polygon\", \"coordinates\": [[[40, 90], [200, 90], [200, 150], "
    "[40, 150], [40, 90]], [[100, 110], [120, 110], [120, 130], [100, 110]]]}}]}";
