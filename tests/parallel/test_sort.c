/* The radix sort and the segmented folds against serial loops. */
#include "parallel/segments.h"
#include "parallel/sort.h"
#include "support/support.h"

#include <stdlib.h>

static const uint32_t sizes[] = {0, 1, 63, 65, 1023, 1025, 2053, 70001, 1024 * 1024 + 1};

static size_t size_count(void)
{
    return SS_COUNT(sizes) - (test_is_simulated() ? 2 : 0);
}

static uint32_t *random_words(size_t count, uint32_t mask, uint64_t seed)
{
    uint32_t *words = calloc(count + 1, sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = ((uint32_t)(test_random(&seed) * 4294967296.0) & mask) | (0x5a5a5a5a & ~mask);
    return words;
}

static ss_buffer upload(const uint32_t *words, size_t count)
{
    ss_buffer buffer;
    assert_ok(ss_buffer_create_from(ctx, words, count * sizeof *words, &buffer));
    return buffer;
}

/* Releases the buffer. */
static uint32_t *download(ss_buffer *buffer, size_t count)
{
    uint32_t *words = calloc(count + 1, sizeof *words);
    assert_ok(ss_buffer_read(ctx, buffer, 0, count * sizeof *words, words));
    ss_buffer_release(ctx, buffer);
    return words;
}

/* Pairs that rise strictly, each of them one of the input's, are the stable sort of it. */
static void check_sort(uint32_t count, uint32_t mask)
{
    uint32_t *keys = random_words(count, mask, count);
    ss_buffer key_buffer = upload(keys, count), order_buffer;
    assert_ok(ss_sort_order(ctx, &key_buffer, count, &order_buffer));
    uint32_t *sorted = download(&key_buffer, count), *order = download(&order_buffer, count);
    for (uint32_t i = 0; i < count; i++) {
        assert_true(order[i] < count && sorted[i] == keys[order[i]]);
        assert_true(i == 0 || sorted[i - 1] < sorted[i] ||
                    (sorted[i - 1] == sorted[i] && order[i - 1] < order[i]));
    }
    free(keys);
    free(sorted);
    free(order);
}

static void sort_is_stable_at_every_size(void **state)
{
    (void)state;
    for (size_t s = 0; s < size_count(); s++)
        check_sort(sizes[s], sizes[s] == 1025 || sizes[s] == 70001 ? UINT32_MAX : 0x1ff0);
}

static uint64_t launches_to_sort(uint32_t mask)
{
    surfsim_counters before = {.size = sizeof before}, after = before;
    surfsim_context_counters(ctx, &before);
    check_sort(257, mask);
    surfsim_context_counters(ctx, &after);
    return after.kernel_launches - before.kernel_launches;
}

static void sort_skips_digits_on_which_keys_agree(void **state)
{
    (void)state;
    const uint64_t none = launches_to_sort(0), one_pass = launches_to_sort(0x80000000) - none;
    assert_true(one_pass > 0);
    assert_int_equal(launches_to_sort(0x0003f000) - none, one_pass);
    assert_int_equal(launches_to_sort(0xc0000003) - none, 2 * one_pass);
}

static void fold_serially(const uint32_t *starts, const ss_segments *segments, ss_reduction how,
                          uint32_t *values, uint32_t *totals)
{
    for (size_t total = 0; total < (size_t)segments->count * segments->columns; total++) {
        const size_t segment = total / segments->columns, column = total % segments->columns;
        uint32_t sum = how == SS_REDUCE_MIN ? UINT32_MAX : 0;
        for (size_t row = starts[segment]; row < starts[segment + 1]; row++) {
            const uint32_t value = values[row * segments->columns + column];
            values[row * segments->columns + column] = sum;
            sum = how == SS_REDUCE_SUM   ? sum + value
                  : how == SS_REDUCE_MIN ? SS_MIN(sum, value)
                                         : SS_MAX(sum, value);
        }
        totals[total] = sum;
    }
}

/* Segments of up to `longest` rows, many of them empty, the first and the last among those. */
static uint32_t *random_starts(ss_segments *segments, uint32_t longest)
{
    uint64_t seed = segments->length + longest;
    uint32_t *starts = calloc(8 * (size_t)segments->length + 64, sizeof *starts), count = 1;
    for (; starts[count] < segments->length; count++) {
        const uint32_t rows = (uint32_t)(test_random(&seed) * (longest + 1));
        starts[count + 1] = SS_MIN(segments->length, starts[count] + (count % 5 ? rows : 0));
    }
    starts[++count] = segments->length;
    segments->count = count;
    segments->starts = upload(starts, count + 1);
    return starts;
}

static void check_segments(uint32_t length, uint32_t columns, uint32_t longest, ss_reduction how)
{
    ss_segments segments = {.length = length, .columns = columns};
    uint32_t *starts = random_starts(&segments, longest);
    const size_t words = (size_t)length * columns, total_words = (size_t)segments.count * columns;
    uint32_t *values = random_words(words, UINT32_MAX, 1),
             *totals = random_words(total_words, 1, 2);
    ss_buffer buffers[] = {upload(totals, total_words), upload(totals, total_words),
                           upload(values, words)};
    assert_ok(ss_segments_reduce(ctx, &segments, &buffers[2], how, &buffers[0]));
    assert_ok(ss_segments_scan(ctx, &segments, &buffers[2], how, &buffers[1]));
    fold_serially(starts, &segments, how, values, totals);
    for (int b = 0; b < 3; b++) {
        const size_t count = b == 2 ? words : total_words;
        uint32_t *got = download(&buffers[b], count);
        assert_true(memcmp(got, b == 2 ? values : totals, count * sizeof *got) == 0);
        free(got);
    }
    ss_buffer_release(ctx, &segments.starts);
    free(starts);
    free(values);
    free(totals);
}

static void segments_fold_as_serial_loops_do(void **state)
{
    (void)state;
    for (size_t s = 0; s < size_count(); s++) {
        check_segments(sizes[s], 1, 2 * sizes[s] + 1, SS_REDUCE_SUM);
        if (sizes[s] > (test_is_simulated() ? 1023 : 70001))
            continue;
        check_segments(sizes[s], 2, 2, SS_REDUCE_SUM);
        check_segments(sizes[s], 3, 40, SS_REDUCE_MIN);
        check_segments(sizes[s], 1, sizes[s] / 3 + 1, SS_REDUCE_MAX);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sort_is_stable_at_every_size),
        cmocka_unit_test(sort_skips_digits_on_which_keys_agree),
        cmocka_unit_test(segments_fold_as_serial_loops_do),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
