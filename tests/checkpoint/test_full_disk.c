/* Fills the disk at each write of a run in turn. The linker sends the library's calls here. */
#include "runs.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int writes_left; /* until the disk is full; 0: it never is */
static bool is_full;
static char events[4096]; /* syncs of a new (f)ile, a (r)esult, a fol(d)er; a (c)heckpoint named */

static bool has_no_room(void)
{
    is_full |= writes_left > 0 && --writes_left == 0;
    if (is_full)
        errno = ENOSPC;
    return is_full;
}

static void note(char event)
{
    const size_t length = strlen(events);
    if (length + 1 < sizeof events)
        memcpy(events + length, (char[]){event, '\0'}, 2);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
FILE *__real_fdopen(int file, const char *mode), *__wrap_fdopen(int file, const char *mode);
int __wrap_fsync(int file);
int __real_rename(const char *from, const char *to),
    __wrap_rename(const char *from, const char *to);
ssize_t __real_pwrite64(int file, const void *data, size_t bytes, off_t at);
ssize_t __wrap_pwrite64(int file, const void *data, size_t bytes, off_t at);

FILE *__wrap_fdopen(int file, const char *mode)
{
    if (has_no_room()) {
        const int full = open("/dev/full", O_WRONLY);
        assert_int_equal(dup2(full, file), file);
        close(full);
    }
    return __real_fdopen(file, mode);
}

/* Syncs of finished results would only repeat one case many times. */
int __wrap_fsync(int file)
{
    struct stat facts;
    const bool is_folder = fstat(file, &facts) == 0 && S_ISDIR(facts.st_mode);
    const bool is_new = (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
    note(is_folder ? 'd' : is_new ? 'f' : 'r');
    return (is_folder || is_new) && has_no_room() ? -1 : 0;
}

int __wrap_rename(const char *from, const char *to)
{
    if (strstr(to, "checkpoint.bin"))
        note('c');
    return has_no_room() ? -1 : __real_rename(from, to);
}

ssize_t __wrap_pwrite64(int file, const void *data, size_t bytes, off_t at)
{
    if (!has_no_room())
        return __real_pwrite64(file, data, bytes, at);
    if (bytes > 1)
        __real_pwrite64(file, data, bytes / 2, at);
    errno = ENOSPC;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static size_t count_matches(const char *folder, const char *pattern)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, pattern);
    glob_t found = {0};
    glob(path, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* False if the run needs fewer writes than that. */
static bool fails_at(test_run *run, const char *folder, int write)
{
    writes_left = write;
    const surfsim_status status = run_into(run, folder, 0);
    const bool has_filled = is_full;
    writes_left = 0;
    is_full = false;
    assert_int_equal(status, has_filled ? SURFSIM_ERR_IO : SURFSIM_OK);
    if (!has_filled)
        return false;
    assert_contains(surfsim_recipe_message(run->recipe), "No space left on device");
    assert_contains(surfsim_recipe_message(run->recipe), folder);
    assert_int_equal(count_matches(folder, "*.part") + count_matches(folder, "*/*.part"), 0);
    assert_int_equal(count_matches(folder, "summary.json"), 0);
    return true;
}

/* A cancel while the simulator is still being set up leaves nothing to go on from. */
static int calls_until_saved(test_run *run, const char *name, int calls)
{
    char folder[64];
    snprintf(folder, sizeof folder, "%s-first", name);
    for (;; calls++) {
        assert_int_equal(run_into(run, folder, calls), SURFSIM_CANCELLED);
        if (count_matches(folder, "*.bin") > 0)
            return calls;
    }
}

/* Each try starts from a run that was stopped after `calls` or more, and is then taken to its end.
 */
static void fill_at_each_write(const char *name, const char *const *overrides, int calls,
                               int usual_stride)
{
    test_run run;
    run_load(&run, name, INFINITY, overrides);
    run_to_end(&run, name);
    calls = calls_until_saved(&run, name, calls);
    const int stride = getenv("THOROUGH") ? 1 : usual_stride;
    int write = 1;
    for (;; write += stride) {
        char folder[64];
        snprintf(folder, sizeof folder, "%s-%d", name, write);
        assert_int_equal(run_into(&run, folder, calls), SURFSIM_CANCELLED);
        const size_t file_count = count_matches(folder, "*/*");
        if (!fails_at(&run, folder, write))
            break;
        assert_true(count_matches(folder, "*/*") >= file_count);
        if (strcmp(name, "tectonics") != 0) /* whose tables grow with each frame */
            assert_among_results(folder, name);
        run_to_end(&run, folder);
        assert_string_not_equal(run.resumed_at, "");
        assert_same_results(folder, name);
    }
    print_message("%s needs fewer than %d writes\n", name, write);
    assert_true(write > 10);
    surfsim_recipe_destroy(run.recipe);
}

static void lava_keeps_its_files(void **state)
{
    (void)state;
    fill_at_each_write("lava", (const char *const[]){"passes=", NULL}, 1, 1);
}

static void a_wafer_keeps_its_files(void **state)
{
    (void)state;
    fill_at_each_write("wet", (const char *const[]){"steps.2.passes=", NULL}, 2, 11);
}

static void a_tectonic_model_keeps_its_files(void **state)
{
    (void)state;
    fill_at_each_write(
        "tectonics", (const char *const[]){"passes=", "steps=200", "frames.every=100", NULL}, 4, 7);
}

static void a_journal_keeps_its_eruptions(void **state)
{
    (void)state;
    test_run run;
    run_load(&run, "hazard", 0, NULL);
    run_to_end(&run, "map");
    size_t size, other_size;
    char *whole = read_whole("map/probability.tif", &size);
    int write = 1;
    for (;; write += getenv("THOROUGH") ? 1 : 5) {
        char folder[32], path[64];
        snprintf(folder, sizeof folder, "map-%d", write);
        if (!fails_at(&run, folder, write))
            break;
        run_to_end(&run, folder);
        snprintf(path, sizeof path, "%s/probability.tif", folder);
        char *resumed = read_whole(path, &other_size);
        assert_int_equal(other_size, size);
        assert_memory_equal(resumed, whole, size);
        free(resumed);
    }
    assert_true(write > 20);
    free(whole);
    surfsim_recipe_destroy(run.recipe);
}

static void a_failed_checkpoint_leaves_the_last(void **state)
{
    (void)state;
    test_run run;
    run_load(&run, "lava", 1e-9, (const char *const[]){"passes=", "snapshots=", NULL});
    assert_int_equal(run_into(&run, "timed", 1), SURFSIM_CANCELLED);
    size_t size, later_size;
    char *before = read_whole("timed/checkpoint.bin", &size);
    /* The folder's sync, the file's bytes, its sync and its name. */
    for (int write = 1; write <= 4; write++) {
        assert_true(fails_at(&run, "timed", write));
        char *later = read_whole("timed/checkpoint.bin", &later_size);
        assert_int_equal(later_size, size);
        assert_memory_equal(later, before, size);
        free(later);
    }
    free(before);
    surfsim_recipe_destroy(run.recipe);
}

static void only_checkpoints_wait_for_the_disk_and_results_come_first(void **state)
{
    (void)state;
    const char *const plain[] = {"passes=", "snapshots=4h", NULL};
    test_run run;
    run_load(&run, "lava", 600, plain);
    events[0] = '\0';
    run_to_end(&run, "short");
    assert_string_equal(events, "");
    surfsim_recipe_destroy(run.recipe);
    run_load(&run, "lava", 1e-9, plain);
    run_to_end(&run, "long");
    assert_memory_equal(events, "dfcd", 4);
    assert_contains(events, "rrrd"); /* a snapshot's three files, and their folder */
    assert_string_equal(events + strlen(events) - 4, "dfcd");
    assert_same_results("long", "short");
    surfsim_recipe_destroy(run.recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lava_keeps_its_files),
        cmocka_unit_test(a_wafer_keeps_its_files),
        cmocka_unit_test(a_tectonic_model_keeps_its_files),
        cmocka_unit_test(a_journal_keeps_its_eruptions),
        cmocka_unit_test(a_failed_checkpoint_leaves_the_last),
        cmocka_unit_test(only_checkpoints_wait_for_the_disk_and_results_come_first),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
