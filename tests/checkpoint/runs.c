#include "runs.h"

#include "io/file.h"

#include <dirent.h>
#include <stdlib.h>

static bool count_down(void *user, double fraction)
{
    (void)fraction;
    test_run *run = user;
    if (run->calls_left > 1) {
        run->calls_left--;
        return true;
    }
    return run->calls_left == 0;
}

static void note_stage(void *user, const char *name)
{
    test_run *run = user;
    if (strstr(name, "resuming at ") == name)
        snprintf(run->resumed_at, sizeof run->resumed_at, "%s", name + strlen("resuming at "));
}

void run_load(test_run *run, const char *name, double checkpoint_every_s,
              const char *const *overrides)
{
    *run = (test_run){0};
    surfsim_context_params context;
    surfsim_context_params_init(&context, sizeof context);
    context.progress = count_down;
    context.user = run;
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.context = &context;
    params.stage = note_stage;
    params.resume = params.allow_passes = 1;
    params.checkpoint_every_s = checkpoint_every_s;
    params.overrides = overrides;
    while (overrides && overrides[params.override_count])
        params.override_count++;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.yaml", FIXTURES, name);
    if (surfsim_recipe_load(path, &params, &run->recipe) != SURFSIM_OK)
        fail_msg("%s", surfsim_recipe_message(run->recipe));
}

surfsim_status run_into(test_run *run, const char *folder, int calls)
{
    run->calls_left = calls;
    run->resumed_at[0] = '\0';
    return surfsim_recipe_run(run->recipe, folder);
}

void run_to_end(test_run *run, const char *folder)
{
    if (run_into(run, folder, 0) != SURFSIM_OK)
        fail_msg("%s", surfsim_recipe_message(run->recipe));
}

char *read_whole(const char *path, size_t *size)
{
    unsigned char *bytes;
    assert_ok(ssio_read_file(ctx, path, 1 << 30, &bytes, size));
    return (char *)bytes;
}

static void drop_timings(char *summary, size_t *size)
{
    static const char *const keys[] = {"\"total\"",    "\"read\"",    "\"compile\"",
                                       "\"simulate\"", "\"resumes\"", "\"peak_device_bytes\""};
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        char *start = strstr(summary, keys[i]);
        const char *next = start ? strchr(start, '\n') : NULL;
        if (next) {
            next += strspn(next, "\n ");
            memmove(start, next, strlen(next) + 1);
        }
    }
    *size = strlen(summary);
}

static void assert_same_file(const char *path, const char *other)
{
    size_t size, other_size;
    char *bytes = read_whole(path, &size), *other_bytes = read_whole(other, &other_size);
    if (strstr(path, "summary.json")) {
        drop_timings(bytes, &size);
        drop_timings(other_bytes, &other_size);
        assert_string_equal(bytes, other_bytes);
    }
    if (size != other_size || memcmp(bytes, other_bytes, size) != 0)
        fail_msg("%s differs from %s", path, other);
    free(bytes);
    free(other_bytes);
}

size_t assert_among_results(const char *part, const char *whole)
{
    DIR *listing = opendir(part);
    if (!listing) {
        assert_same_file(part, whole);
        return 1;
    }
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        char inner[1024], other[1024];
        snprintf(inner, sizeof inner, "%s/%s", part, name);
        snprintf(other, sizeof other, "%s/%s", whole, name);
        if (name[0] != '.' && strcmp(name, "checkpoint.bin") != 0)
            count += assert_among_results(inner, other);
    }
    closedir(listing);
    return count;
}

void assert_same_results(const char *folder, const char *other)
{
    assert_true(assert_among_results(folder, other) > 2);
    assert_among_results(other, folder);
}
