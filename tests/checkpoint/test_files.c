/* Checkpoint files as a C program writes and reads them, and damaged ones. */
#include "runs.h"

#include "io/checkpoint/state.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

static const char *const KINDS[] = {FIXTURES "/wet.bin", FIXTURES "/bosch.bin",
                                    FIXTURES "/lava.bin", FIXTURES "/tectonics.bin"};
static const char LAVA[] = FIXTURES "/lava.bin";

static surfsim_checkpoint read_state(const char *path)
{
    surfsim_checkpoint state = {.size = sizeof state};
    assert_ok(surfsim_checkpoint_read(ctx, path, &state));
    return state;
}

static void destroy(const surfsim_checkpoint *state)
{
    surfsim_wafer_destroy(state->wafer);
    surfsim_lava_destroy(state->lava);
    surfsim_tectonics_destroy(state->tectonics);
}

static void assert_holds(const char *path, const char *bytes, size_t size)
{
    size_t found_size;
    char *found = read_whole(path, &found_size);
    assert_int_equal(found_size, size);
    assert_memory_equal(found, bytes, size);
    free(found);
}

static void each_simulator_comes_back_with_its_notes(void **unused)
{
    (void)unused;
    for (size_t kind = 0; kind < SS_COUNT(KINDS); kind++) {
        surfsim_checkpoint first = read_state(KINDS[kind]);
        assert_true(kind < 2 ? !!first.wafer : kind == 2 ? !!first.lava : !!first.tectonics);
        first.notes = "step 7";
        first.note_bytes = sizeof "step 7";
        assert_ok(surfsim_checkpoint_write(ctx, "first.bin", &first));
        char notes[16];
        surfsim_checkpoint second = {sizeof second, .notes = notes, .note_bytes = 6};
        assert_fails(surfsim_checkpoint_read(ctx, "first.bin", &second), SURFSIM_ERR_ARGUMENT,
                     "7 bytes of notes");
        second.note_bytes = sizeof notes;
        assert_ok(surfsim_checkpoint_read(ctx, "first.bin", &second));
        assert_string_equal(notes, "step 7");
        assert_ok(surfsim_checkpoint_write(ctx, "second.bin", &second));
        assert_among_results("first.bin", "second.bin");
        destroy(&first);
        destroy(&second);
    }
}

static void mistakes_are_named(void **unused)
{
    (void)unused;
    surfsim_checkpoint state = {0};
    assert_fails(surfsim_checkpoint_read(ctx, LAVA, &state), SURFSIM_ERR_ARGUMENT, "sizeof");
    state.size = sizeof state;
    assert_fails(surfsim_checkpoint_write(ctx, "a.bin", &state), SURFSIM_ERR_ARGUMENT,
                 "exactly one");
    assert_fails(surfsim_checkpoint_read(ctx, "a.bin", &state), SURFSIM_ERR_ARGUMENT, "No such");
    assert_fails(surfsim_checkpoint_read(ctx, ".", &state), SURFSIM_ERR_ARGUMENT, "no plain file");
    assert_fails(surfsim_checkpoint_read(ctx, FIXTURES "/lava.yaml", &state), SURFSIM_ERR_ARGUMENT,
                 "no checkpoint");
}

static void assert_refused(const char *path)
{
    surfsim_checkpoint state = {.size = sizeof state};
    assert_fails(surfsim_checkpoint_read(ctx, path, &state), SURFSIM_ERR_ARGUMENT, "damaged");
    assert_true(!state.wafer && !state.lava && !state.tectonics);
}

/* The container alone refuses them, so one kind stands for all unless THOROUGH is set. */
static void every_cut_and_every_altered_byte_is_refused(void **unused)
{
    (void)unused;
    uint64_t seed = 1;
    for (size_t kind = 0; kind < SS_COUNT(KINDS); kind++) {
        const size_t stride = getenv("THOROUGH") || kind == 2 ? 1 : 97;
        size_t size;
        char *bytes = read_whole(KINDS[kind], &size);
        const int file = open(scratch_bytes("bad.bin", bytes, size), O_WRONLY);
        for (size_t at = 0; at < size; at += stride) {
            const char altered = (char)(bytes[at] ^ (1 + (int)(255 * test_random(&seed))));
            assert_int_equal(pwrite(file, &altered, 1, (off_t)at), 1);
            assert_refused("bad.bin");
            assert_int_equal(pwrite(file, bytes + at, 1, (off_t)at), 1);
        }
        assert_holds("bad.bin", bytes, size);
        assert_int_equal(pwrite(file, "", 1, (off_t)size), 1);
        assert_refused("bad.bin");
        for (size_t cut = 1; cut <= size; cut += stride) {
            assert_int_equal(ftruncate(file, (off_t)(size - cut)), 0);
            assert_refused("bad.bin");
        }
        close(file);
        free(bytes);
    }
}

static void fill_as_a_later_release(ssio_container *file, const void *content)
{
    surfsim_checkpoint state = *(const surfsim_checkpoint *)content;
    ssio_container_section(file, "NEW!");
    SSIO_STORE(file, (double){1});
    ssio_store_simulator(file, &state);
    SSIO_STORE(file, (double){2});
}

static void additions_are_passed_over_and_a_newer_format_is_refused(void **unused)
{
    (void)unused;
    surfsim_checkpoint state = read_state(LAVA);
    assert_ok(ssio_container_write(ctx, "later.bin", fill_as_a_later_release, &state));
    destroy(&state);
    state = read_state("later.bin");
    destroy(&state);
    size_t size;
    char *bytes = read_whole("later.bin", &size);
    bytes[8] = 2;
    const uint32_t crc = (uint32_t)crc32_z(0, (const Bytef *)bytes, size - sizeof crc);
    memcpy(bytes + size - sizeof crc, &crc, sizeof crc);
    assert_fails(surfsim_checkpoint_read(ctx, scratch_bytes("later.bin", bytes, size), &state),
                 SURFSIM_ERR_ARGUMENT, "has format 2");
    free(bytes);
}

static void a_write_that_is_cut_short_leaves_the_earlier_file(void **unused)
{
    (void)unused;
    const surfsim_checkpoint state = read_state(LAVA);
    assert_ok(surfsim_checkpoint_write(ctx, "kept.bin", &state));
    size_t size;
    char *bytes = read_whole("kept.bin", &size);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t missing = 1; missing <= size; missing += 499) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){size - missing, before.rlim_max});
        const surfsim_status status = surfsim_checkpoint_write(ctx, "kept.bin", &state);
        setrlimit(RLIMIT_FSIZE, &before);
        assert_fails(status, SURFSIM_ERR_IO, "cannot write kept.bin: File too large");
        assert_holds("kept.bin", bytes, size);
        assert_int_equal(scratch_count("kept.bin"), 1);
    }
    free(bytes);
    destroy(&state);
}

static void only_the_temporaries_of_dead_writers_are_cleared(void **unused)
{
    (void)unused;
    const char *const kept[] = {"own.bin.7-1.part", "own.bin.part", "own.bin.x-0.part",
                                "other.bin.7-0.part"};
    for (size_t i = 0; i < SS_COUNT(kept); i++)
        scratch_text(kept[i], "x");
    scratch_text("own.bin.7-0.part", "x");
    const int living = open(kept[0], O_WRONLY);
    assert_int_equal(flock(living, LOCK_EX), 0);
    const surfsim_checkpoint state = read_state(LAVA);
    assert_ok(surfsim_checkpoint_write(ctx, "own.bin", &state));
    assert_int_equal(scratch_count("own.bin.7-0.part"), 0);
    assert_int_equal(scratch_count(".part"), SS_COUNT(kept));
    close(living);
    destroy(&state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_simulator_comes_back_with_its_notes),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(every_cut_and_every_altered_byte_is_refused),
        cmocka_unit_test(additions_are_passed_over_and_a_newer_format_is_refused),
        cmocka_unit_test(a_write_that_is_cut_short_leaves_the_earlier_file),
        cmocka_unit_test(only_the_temporaries_of_dead_writers_are_cleared),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
