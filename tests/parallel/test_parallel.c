/* Scan and compaction against plain loops. */
#include "parallel/parallel.h"
#include "support/support.h"

#include <stdlib.h>

/* Around a group, a tile and a part of each form; a prime; and more than the parts can cover. */
static const uint32_t counts[] = {0,    1,    2,    63,   64,    65,    255,   256,    257,
                                  1009, 2047, 2048, 2049, 65535, 65536, 65537, 1000003};
static const uint32_t most_when_simulated = 2049;

typedef struct sample {
    uint32_t count;
    uint32_t *values;
    ss_buffer buffer;
} sample;

static sample make_sample(uint32_t count, uint32_t least, uint32_t greatest)
{
    uint64_t seed = count;
    sample made = {.count = count, .values = calloc(count + 1, sizeof(uint32_t))};
    assert_non_null(made.values);
    for (uint32_t i = 0; i < count; i++)
        made.values[i] = least + (uint32_t)(test_random(&seed) * (1.0 + greatest - least));
    assert_ok(ss_buffer_create_from(ctx, made.values, count * sizeof(uint32_t), &made.buffer));
    return made;
}

static void release_sample(sample *made)
{
    ss_buffer_release(ctx, &made->buffer);
    free(made->values);
}

static void for_each_count(void (*check)(const sample *), uint32_t least, uint32_t greatest)
{
    for (size_t c = 0; c < SS_COUNT(counts); c++) {
        if (test_is_simulated() && counts[c] > most_when_simulated)
            break;
        sample made = make_sample(counts[c], least, greatest);
        check(&made);
        release_sample(&made);
    }
}

static void check_scan(const sample *input)
{
    uint32_t total = 1, sum = 0;
    void *mapped;
    assert_ok(ss_scan(ctx, &input->buffer, input->count, &total));
    assert_ok(ss_buffer_map(ctx, &input->buffer, SS_READ, &mapped));
    const uint32_t *sums = mapped;
    for (uint32_t i = 0; i < input->count; i++) {
        assert_int_equal(sums[i], sum);
        sum += input->values[i];
    }
    assert_int_equal(total, sum);
    ss_buffer_unmap(ctx, &input->buffer, mapped);
}

static void scan_gives_the_sums_before(void **state)
{
    (void)state;
    for_each_count(check_scan, 0, 4000);
}

static void scan_leaves_what_lies_past_the_count(void **state)
{
    (void)state;
    sample input = make_sample(5, 7, 7);
    uint32_t total, after[5];
    assert_ok(ss_scan(ctx, &input.buffer, 3, &total));
    assert_ok(ss_buffer_read(ctx, &input.buffer, 0, sizeof after, after));
    assert_memory_equal(after, ((uint32_t[]){0, 7, 14, 7, 7}), sizeof after);
    release_sample(&input);
}

static void scan_refuses_only_a_total_that_overflows(void **state)
{
    (void)state;
    sample input = make_sample(4, UINT32_MAX / 3, UINT32_MAX / 3);
    uint32_t total, after[4];
    assert_fails(ss_scan(ctx, &input.buffer, 4, &total), SURFSIM_ERR_TOO_LARGE, "5.73e+09 items");
    assert_ok(ss_buffer_read(ctx, &input.buffer, 0, sizeof after, after));
    assert_memory_equal(after, input.values, sizeof after);
    assert_ok(ss_scan(ctx, &input.buffer, 3, &total));
    assert_int_equal(total, UINT32_MAX);
    release_sample(&input);
}

static void check_compaction_of_zeros(const sample *input)
{
    ss_buffer buffer;
    uint32_t found = 1, expected = 0;
    void *mapped;
    assert_ok(ss_compact(ctx, &input->buffer, input->count, 0, &buffer, &found));
    assert_ok(ss_buffer_map(ctx, &buffer, SS_READ, &mapped));
    const uint32_t *indices = mapped;
    for (uint32_t i = 0; i < input->count; i++) {
        if (input->values[i] != 0)
            continue;
        assert_true(expected < found);
        assert_int_equal(indices[expected++], i);
    }
    assert_int_equal(found, expected);
    ss_buffer_unmap(ctx, &buffer, mapped);
    ss_buffer_release(ctx, &buffer);
}

static void compaction_keeps_all_some_few_or_none(void **state)
{
    (void)state;
    for_each_count(check_compaction_of_zeros, 0, 0);
    for_each_count(check_compaction_of_zeros, 0, 3);
    for_each_count(check_compaction_of_zeros, 0, 50000);
    for_each_count(check_compaction_of_zeros, 1, 3);
}

static void compaction_finds_the_value_asked_for(void **state)
{
    (void)state;
    const uint32_t values[] = {UINT32_MAX, 0, 1, UINT32_MAX, 5};
    ss_buffer input, buffer;
    uint32_t found, indices[2];
    assert_ok(ss_buffer_create_from(ctx, values, sizeof values, &input));
    assert_ok(ss_compact(ctx, &input, SS_COUNT(values), UINT32_MAX, &buffer, &found));
    assert_int_equal(found, 2);
    assert_ok(ss_buffer_read(ctx, &buffer, 0, sizeof indices, indices));
    assert_memory_equal(indices, ((uint32_t[]){0, 3}), sizeof indices);
    ss_buffer_release(ctx, &buffer);
    ss_buffer_release(ctx, &input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scan_gives_the_sums_before),
        cmocka_unit_test(scan_leaves_what_lies_past_the_count),
        cmocka_unit_test(scan_refuses_only_a_total_that_overflows),
        cmocka_unit_test(compaction_keeps_all_some_few_or_none),
        cmocka_unit_test(compaction_finds_the_value_asked_for),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
