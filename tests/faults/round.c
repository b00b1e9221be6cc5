#include "faults/round.h"

#include <fcntl.h>
#include <stdio.h>

enum {
    MAX_OWNED = 32,
    WATCHED_DESCRIPTORS = 32
};

static const round_plan *plan;
static round_result result;
static jmp_buf early_end;
static struct {
    void *object;
    void (*destroy)(void *);
} owned[MAX_OWNED];
static size_t owned_count;
static bool cancels;
static _Atomic bool has_excused;
static struct {
    size_t number;
    const char *text;
    uint64_t digest_before;
} call;

__attribute__((format(printf, 1, 2))) static void find(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!*result.finding)
        vsnprintf(result.finding, sizeof result.finding, format, arguments);
    va_end(arguments);
}

void cancel_too(void)
{
    cancels = true;
}

bool round_goes_on(void *user, double fraction)
{
    (void)user, (void)fraction;
    return !cancels || !inject_fails(FAULT_CANCEL, "the progress callback");
}

/* The one piece of work that is optional: a finished etch is not thrown away for its sake. The
 * warning is heard here, since a fit drops those of its trials. */
WRAPPER(void, ss_warn, surfsim_context *context, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (strstr(text, "loose pieces were not looked for"))
        has_excused = true;
    real_ss_warn(context, "%s", text);
}

static void begin_try(void)
{
    const bool is_due = plan->target && plan->target->call == call.number && !result.fired.function;
    noted_digest = call.digest_before;
    rewind_kept();
    surfsim_context_report(ctx, SURFSIM_ERR_ARGUMENT, "");
    inject_begin((fault_order){.call = call.number,
                               .record = plan->record,
                               .target = is_due ? plan->target : NULL,
                               .lasts = plan->kind == ROUND_LASTS});
}

void round_begin_call(const char *text)
{
    trace_cut_here();
    call.number++;
    call.text = text;
    call.digest_before = noted_digest;
    begin_try();
}

static bool has_stopped(surfsim_status status)
{
    return status < 0 || status == SURFSIM_CANCELLED;
}

/* README.md gives the reasons. */
static bool is_tolerated(const fault_point *fault)
{
    return strcmp(fault->function, "clEnqueueUnmapMemObject") == 0 ||
           (strcmp(fault->function, "clFinish") == 0 && fault->precedes_release) ||
           strcmp(fault->function, SHRINKING) == 0 || has_excused;
}

static void check_status(surfsim_status status, const fault_point *fault)
{
    const char *message = surfsim_context_message(ctx);
    const bool is_cancel = fault->kind == FAULT_CANCEL;
    const bool names_cause = status == SURFSIM_ERR_MEMORY || status == SURFSIM_ERR_DEVICE ||
                             status == SURFSIM_ERR_IO || fault->kind == FAULT_RESOURCE;
    if (is_cancel != (status == SURFSIM_CANCELLED))
        find("status %d came %s a cancel", status, is_cancel ? "after" : "without");
    else if (status < 0 && !*message)
        find("status %d came without a message", status);
    else if (status < 0 && !names_cause)
        find("status %d blames something else: %s", status, message);
    else if (!has_stopped(status) && !is_tolerated(fault))
        find("a failed %s went unreported", fault->function);
}

static bool is_broken(void)
{
    return plan->kind == ROUND_LASTS && result.fired.function;
}

bool round_repeats_call(surfsim_status status)
{
    const fault_point *fault = inject_end();
    const bool was_broken = is_broken(), stopped = has_stopped(status);
    if (fault) {
        result.fired = *fault;
        result.call = call.text;
        result.is_harmless = !stopped;
        check_status(status, fault);
    } else if (stopped && !was_broken) {
        find("%s gave %d with no fault: %s", call.text, status, surfsim_context_message(ctx));
    }
    /* Under a lasting fault the call is tried once more, and then all is destroyed. */
    if (stopped && (*result.finding || was_broken || plan->kind == ROUND_STOPS))
        longjmp(early_end, 1);
    if (stopped)
        begin_try();
    else
        NOTE(status);
    return stopped;
}

void round_require(surfsim_status status, const char *text)
{
    rewind_kept();
    if (!has_stopped(status))
        return;
    if (!is_broken())
        find("%s gave %d with no fault: %s", text, status, surfsim_context_message(ctx));
    longjmp(early_end, 1);
}

void round_expect(bool holds, const char *text)
{
    if (!holds)
        find("%s does not hold", text);
}

void round_own(void *object, void (*destroy)(void *))
{
    assert_true(owned_count < MAX_OWNED);
    owned[owned_count].object = object;
    owned[owned_count++].destroy = destroy;
}

static int open_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < WATCHED_DESCRIPTORS; descriptor++)
        count += fcntl(descriptor, F_GETFD) != -1;
    return count;
}

static void find_leak(const holding *leak)
{
    if (!*result.finding && leak->origin)
        result.leak = *leak->origin;
    find("a %s leaked", leak->kind);
}

static void run_scenario(void)
{
    if (setjmp(early_end))
        return;
    surfsim_device_info device = {.size = sizeof device};
    cancels = false;
    has_excused = false;
    GIVEN(surfsim_context_create(&(surfsim_context_params){.size = sizeof(surfsim_context_params),
                                                           .progress = round_goes_on},
                                 &ctx));
    GIVEN(surfsim_context_device(ctx, &device));
    plan->subject->run();
    result.is_complete = true;
}

round_result run_round(const round_plan *given)
{
    plan = given;
    result = (round_result){.call = ""};
    call.number = 0;
    noted_digest = 0;
    inject_misuse = NULL;
    const int descriptors = open_descriptors();
    if (plan->kind == ROUND_FAILS_RELEASES)
        inject_fail_releases();
    run_scenario();
    result.digest = noted_digest;
    for (; owned_count > 0; owned_count--)
        owned[owned_count - 1].destroy(owned[owned_count - 1].object);
    surfsim_context_destroy(ctx);
    inject_heal();
    if (inject_misuse)
        snprintf(result.finding, sizeof result.finding, "%s", inject_misuse);
    ledger_close(find_leak);
    /* A driver may keep files open from its first use on. */
    if (inject_expects_known_programs && open_descriptors() > descriptors)
        find("a file descriptor leaked");
    plan = NULL;
    return result;
}
