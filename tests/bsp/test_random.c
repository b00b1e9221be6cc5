/* Random passes give the same results with and without optimisation, and in checked mode, which
 * reports nothing. PASS_RANDOM_COUNT asks for more of them, up to 100. */
#include "bsp/harness.h"

#include <stdlib.h>

enum {
    THREADS = 37,
    MOST_RESULTS = 1 << 14,
    MOST_PASSES = 100
};

static int run(surfsim_module *module, size_t number, int *result)
{
    int data[THREADS];
    uint64_t seed = number;
    for (int i = 0; i < THREADS; i++)
        data[i] = random_below(&seed, 1000);
    surfsim_pass *pass = open_pass(module, surfsim_module_pass_name(module, number));
    bind_row(pass, "data", SURFSIM_INT32, data, THREADS);
    assert_ok(surfsim_pass_run(pass, NULL));
    const int total = (int)scalar_of(pass, "total");
    assert_in_range(total, 0, MOST_RESULTS);
    read_array(pass, "result", result, total);
    surfsim_pass_destroy(pass);
    return total;
}

static void optimisation_changes_nothing(void **state)
{
    (void)state;
    static char text[MOST_PASSES * RANDOM_PASS_BYTES];
    static int plain[MOST_RESULTS], other[MOST_RESULTS];
    /* PoCL takes far longer to compile each kernel than Oclgrind takes to simulate it. */
    const char *wanted = getenv("PASS_RANDOM_COUNT");
    const size_t count = wanted ? strtoul(wanted, NULL, 10) : test_is_simulated() ? 16 : 8;
    assert_in_range(count, 1, MOST_PASSES);
    char *end = text;
    for (size_t number = 0; number < count; number++)
        end = write_random_pass(end, 1000003 * number + 1);
    surfsim_module *modules[] = {compile_text(text, false, true), compile_text(text, false, false),
                                 test_is_simulated() ? compile_text(text, true, false) : NULL};
    size_t varied = 0;
    for (size_t number = 0; number < count; number++) {
        const int total = run(modules[0], number, plain);
        varied += total > 2 && (plain[0] != plain[1] || plain[0] != plain[total - 1]);
        for (int m = 1; m < 3 && modules[m]; m++) {
            assert_int_equal(run(modules[m], number, other), total);
            assert_memory_equal(other, plain, (size_t)total * sizeof *plain);
        }
    }
    assert_true(2 * varied >= count);
    for (int m = 0; m < 3; m++)
        surfsim_module_destroy(modules[m]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(optimisation_changes_nothing)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
