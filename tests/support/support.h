/* What every test program shares: a context, assertions and seeded random numbers. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>
#include <surfsim/surfsim.h>

/* Made by test_setup and destroyed by test_teardown, the group fixtures. */
extern surfsim_context *ctx;
int test_setup(void **state);
int test_teardown(void **state);

/* The warnings since the last call, one to a line. */
const char *test_take_warnings(void);
/* The progress callback cancels at its `calls`-th call from now; 0 turns that off. */
void test_cancel_after(int calls);
/* True under Oclgrind, which is thousands of times slower than a real device. */
bool test_is_simulated(void);
/* Uniform in [0, 1). */
double test_random(uint64_t *seed);

/* A state saved in memory, and the callbacks that write and read it. Release with test_free. */
typedef struct saved_state {
    unsigned char *bytes;
    size_t size, read;
} saved_state;
bool test_append(void *user, const void *data, size_t bytes);
bool test_take(void *user, void *data, size_t bytes);

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        const surfsim_status status_ = (call);                                                     \
        if (status_ != SURFSIM_OK)                                                                 \
            fail_msg("%s gave %d: %s", #call, status_, surfsim_context_message(ctx));              \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!strstr(text_, part))                                                                  \
            fail_msg("\"%s\" is not in \"%s\"", part, text_);                                      \
    } while (0)

#define assert_fails(call, status, part)                                                           \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_contains(surfsim_context_message(ctx), part);                                       \
    } while (0)

/* Fails on NaN too. */
#define assert_near(value, expected, allowance)                                                    \
    do {                                                                                           \
        const double value_ = (value), expected_ = (expected), allowance_ = (allowance);           \
        if (!(fabs(value_ - expected_) <= allowance_))                                             \
            fail_msg("%s is %.6g, not %.6g within %.3g", #value, value_, expected_, allowance_);   \
    } while (0)

#endif
