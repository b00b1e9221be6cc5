/* One program for all the targets; tools/fuzz drives it.
 *   fuzz                    replays every target's seeds, in other locales too where it finds them
 *   fuzz --list             prints each target's name and its longest input
 *   fuzz --seeds NAME       prints the paths of its seeds
 *   fuzz NAME FILE...       replays files; the sanitized build takes libFuzzer's arguments
 * With FUZZ_MESSAGES set, it prints the message of each refusal. */
#include "fuzz.h"
#include "mutate.h"

#include <glob.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* meson.build defines FUZZ_TARGETS as X(ply) X(stl) and so on. */
#define X(name) extern const fuzz_target fuzz_##name;
FUZZ_TARGETS
#undef X

typedef struct named_target {
    const char *name;
    const fuzz_target *target;
} named_target;

#define X(name) {#name, &fuzz_##name},
static const named_target TARGETS[] = {FUZZ_TARGETS{NULL, NULL}};
#undef X

enum {
    DEFAULT_MOST_BYTES = 4096
};

static const named_target *chosen;
static const char *replayed_path = "";
static char last_message[512];

void fuzz_fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: ERROR: not true: %s\n%s\n", file, line, what, replayed_path);
    abort();
}

/* Reading the text lets the sanitizers check it. */
static void take_warning(void *user, const char *text)
{
    (void)user;
    FUZZ_REQUIRE(strlen(text) > 0);
}

static bool take_progress(void *user, double fraction)
{
    int *calls = user;
    FUZZ_REQUIRE(fraction >= 0 && fraction <= 1);
    return chosen->target->patience == 0 || ++*calls < chosen->target->patience;
}

static surfsim_status run_once(const uint8_t *data, size_t size)
{
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.warning = take_warning;
    params.progress = take_progress;
    int progress_calls = 0;
    params.user = &progress_calls;
    surfsim_context *ctx;
    FUZZ_REQUIRE(surfsim_context_create(&params, &ctx) == SURFSIM_OK);
    const surfsim_status status = chosen->target->run(ctx, data, size);
    FUZZ_REQUIRE(status >= 0 || strlen(surfsim_context_message(ctx)) > 0);
    if (status < 0 && getenv("FUZZ_MESSAGES"))
        fprintf(stderr, "%s\n", surfsim_context_message(ctx));
    snprintf(last_message, sizeof last_message, "%s",
             status < 0 ? surfsim_context_message(ctx) : "");
    surfsim_context_destroy(ctx);
    return status;
}

static surfsim_status replay(const char *path)
{
    replayed_path = path;
    FILE *file = fopen(path, "rb");
    FUZZ_REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    const size_t size = (size_t)ftell(file);
    rewind(file);
    uint8_t *data = malloc(size ? size : 1);
    FUZZ_REQUIRE(data && fread(data, 1, size, file) == size);
    fclose(file);
    const surfsim_status status = run_once(data, size);
    free(data);
    return status;
}

/* Turkish and German have a decimal comma, and in Turkish "I" is not the capital of "i". */
static surfsim_status replay_in_each_locale(const char *path)
{
    static const char *const locales[] = {"tr_TR.UTF-8", "de_DE.UTF-8"};
    const surfsim_status status = replay(path);
    /* The command never leaves the C locale. */
    if (strcmp(chosen->name, "arguments") == 0)
        return status;
    char message[sizeof last_message];
    memcpy(message, last_message, sizeof message);
    for (size_t i = 0; i < sizeof locales / sizeof *locales; i++)
        if (setlocale(LC_CTYPE, locales[i]) && setlocale(LC_NUMERIC, locales[i]))
            FUZZ_REQUIRE(replay(path) == status && strcmp(message, last_message) == 0);
    setlocale(LC_ALL, "C");
    return status;
}

static void find_seeds(glob_t *seeds)
{
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/tests/fuzz/seeds/%s/*", SOURCE_ROOT, chosen->name);
    glob(pattern, 0, NULL, seeds);
    for (const char *at = chosen->target->fixtures; at && *at; at += strspn(at, " ")) {
        const int length = (int)strcspn(at, " ");
        snprintf(pattern, sizeof pattern, "%s/%.*s", SOURCE_ROOT, length, at);
        replayed_path = pattern;
        FUZZ_REQUIRE(glob(pattern, GLOB_APPEND, NULL, seeds) == 0);
        replayed_path = "";
        at += length;
    }
}

static int replay_all_seeds(void)
{
    int failures = 0;
    for (chosen = TARGETS; chosen->name; chosen++) {
        glob_t seeds = {0};
        find_seeds(&seeds);
        size_t accepted = 0;
        for (size_t i = 0; i < seeds.gl_pathc; i++)
            accepted += replay_in_each_locale(seeds.gl_pathv[i]) == SURFSIM_OK;
        printf("%s: %zu of %zu seeds are accepted\n", chosen->name, accepted, seeds.gl_pathc);
        failures += accepted == 0;
        globfree(&seeds);
    }
    return failures > 0;
}

static int list_targets(void)
{
    for (const named_target *at = TARGETS; at->name; at++)
        printf("%s %zu\n", at->name,
               at->target->most_bytes ? at->target->most_bytes : DEFAULT_MOST_BYTES);
    return 0;
}

static int list_seeds(void)
{
    glob_t seeds = {0};
    find_seeds(&seeds);
    for (size_t i = 0; i < seeds.gl_pathc; i++)
        puts(seeds.gl_pathv[i]);
    globfree(&seeds);
    return 0;
}

/* Exits unless a target is to be run, whose name it then takes out of the arguments. */
static void choose_target(int *argc, char ***argv)
{
    char **words = *argv;
    if (*argc == 1)
        exit(replay_all_seeds());
    if (strcmp(words[1], "--list") == 0)
        exit(list_targets());
    const bool wants_seeds = *argc == 3 && strcmp(words[1], "--seeds") == 0;
    const char *name = words[wants_seeds ? 2 : 1];
    for (chosen = TARGETS; chosen->name && strcmp(chosen->name, name) != 0;)
        chosen++;
    if (!chosen->name) {
        fprintf(stderr, "there is no target \"%s\"; --list prints them\n", name);
        exit(2);
    }
    if (wants_seeds)
        exit(list_seeds());
    words[1] = words[0];
    --*argc;
    ++*argv;
}

#ifdef WITH_LIBFUZZER
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most_bytes, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most_bytes);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most_bytes, unsigned seed)
{
    const bool is_text = size > 0 && !memchr(data, 0, size);
    /* Most of libFuzzer's changes move what follows, which a long binary input seldom survives. */
    const unsigned own_eighths = !is_text && size > 3000 ? 7 : 4;
    if (size == 0 || seed % 8 >= own_eighths)
        return LLVMFuzzerMutate(data, size, most_bytes);
    return is_text ? fuzz_mutate_words(data, size, most_bytes, seed)
                   : fuzz_mutate_number(data, size, seed);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    choose_target(argc, argv);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_once(data, size);
    return 0;
}
#else
int main(int argc, char **argv)
{
    choose_target(&argc, &argv);
    for (int i = 1; i < argc; i++)
        printf("%s: status %d\n", argv[i], replay(argv[i]));
    return 0;
}
#endif
