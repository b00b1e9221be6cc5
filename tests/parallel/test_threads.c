/* Contexts on different threads at once, from the driver's very first call. */
#include "parallel/parallel.h"
#include "support/support.h"

#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 4,
    ROUNDS = 50,
    /* Each round takes this many more values, so that launches of many widths overlap. */
    GROWTH = 10000
};

typedef struct job {
    pthread_t thread;
    uint32_t value;
    uint64_t sum;
    char failure[256];
} job;

static surfsim_status add_up(surfsim_context *own, ss_buffer *values, job *work)
{
    SS_TRY(ss_buffer_create(own, ROUNDS * GROWTH * sizeof(uint32_t), values));
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        uint32_t total;
        SS_TRY(ss_buffer_fill(own, values, 0, values->bytes, work->value));
        SS_TRY(ss_scan(own, values, round * GROWTH, &total));
        work->sum += total;
    }
    return SURFSIM_OK;
}

static void *run_job(void *argument)
{
    job *work = argument;
    surfsim_context *own;
    ss_buffer values = {0};
    if (surfsim_context_create(NULL, &own) != SURFSIM_OK ||
        add_up(own, &values, work) != SURFSIM_OK)
        snprintf(work->failure, sizeof work->failure, "%s", surfsim_context_message(own));
    ss_buffer_release(own, &values);
    surfsim_context_destroy(own);
    return NULL;
}

static void each_thread_gets_its_own_answer(void **state)
{
    (void)state;
    job jobs[THREADS];
    for (uint32_t t = 0; t < THREADS; t++) {
        jobs[t] = (job){.value = t + 1};
        assert_int_equal(pthread_create(&jobs[t].thread, NULL, run_job, &jobs[t]), 0);
    }
    for (uint32_t t = 0; t < THREADS; t++)
        assert_int_equal(pthread_join(jobs[t].thread, NULL), 0);
    for (uint32_t t = 0; t < THREADS; t++) {
        assert_string_equal(jobs[t].failure, "");
        assert_int_equal(jobs[t].sum, (t + 1) * GROWTH * (ROUNDS * (ROUNDS + 1) / 2));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_thread_gets_its_own_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
