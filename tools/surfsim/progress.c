#include "progress.h"

#include "core/clock.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One signal often comes twice at once: to the process, and to its group. */
static const double ECHO_S = 0.3;

static atomic_bool is_interrupted;
static sigset_t interrupts;

/* A scheduler may repeat SIGTERM while a checkpoint is written, and has SIGKILL to follow. */
static void *wait_for_interrupts(void *unused)
{
    int number = 0;
    sigwait(&interrupts, &number);
    is_interrupted = true;
    const double first_s = ss_clock_s();
    do
        sigwait(&interrupts, &number);
    while (number != SIGINT || ss_clock_s() - first_s < ECHO_S);
    signal(SIGINT, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &interrupts, NULL);
    raise(SIGINT);
    return unused;
}

/* A signal that the shell has turned off, as for a background job, stays off. */
static void add_unless_ignored(int number)
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaddset(&interrupts, number);
}

/* No handler would do: LLVM, inside the driver, puts its own in front, which deletes the files of a
 * kernel that is being compiled. The driver's threads and linker inherit the mask. */
static void take_signals(void)
{
    sigemptyset(&interrupts);
    add_unless_ignored(SIGINT);
    add_unless_ignored(SIGTERM);
    /* Neither the end of a `tee` nor a limit on a file's size may kill a run that can still save.
     */
    sigset_t blocked = interrupts;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    pthread_t waiter;
    if (pthread_create(&waiter, NULL, wait_for_interrupts, NULL) == 0)
        pthread_detach(waiter);
    else
        pthread_sigmask(SIG_UNBLOCK, &interrupts, NULL);
}

progress_display progress_start(void)
{
    take_signals();
    const char *terminal = getenv("TERM");
    const bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    return (progress_display){
        .is_terminal = isatty(STDERR_FILENO) && !is_dumb, .shown_percent = -1, .stage = "reading"};
}

void progress_clear(progress_display *display)
{
    if (display->shown_percent >= 0)
        fputs("\r\033[K", stderr);
    display->shown_percent = -1;
}

void progress_stage(void *user, const char *name)
{
    progress_display *display = user;
    progress_clear(display);
    snprintf(display->stage, sizeof display->stage, "%s", name);
    if (!display->is_terminal)
        fprintf(stderr, "surfsim: %s\n", name);
}

bool progress_update(void *user, double fraction)
{
    static const char full[] = "##############################";
    const int width = (int)sizeof full - 1, percent = (int)(100 * fraction);
    progress_display *display = user;
    if (display->is_terminal && percent != display->shown_percent) {
        fprintf(stderr, "\r[%-*.*s] %3d %%  %s", width, width * percent / 100, full, percent,
                display->stage);
        display->shown_percent = percent;
    }
    return !is_interrupted;
}

void progress_warning(void *user, const char *text)
{
    progress_clear(user);
    fprintf(stderr, "surfsim: warning: %s\n", text);
}

surfsim_context_params progress_context_params(progress_display *display, const char *device)
{
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.device = device;
    params.progress = progress_update;
    params.warning = progress_warning;
    params.user = display;
    return params;
}
