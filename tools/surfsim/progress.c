#include "progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Atomic, since a signal may arrive on one of the driver's threads. */
static atomic_bool is_interrupted;

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    is_interrupted = true;
}

/* A signal that the shell has turned off, as for a background job, stays off. */
static void catch_once(int signal_number)
{
    struct sigaction before, action = {.sa_handler = note_interrupt};
    action.sa_flags = (int)(SA_RESETHAND | SA_RESTART);
    sigemptyset(&action.sa_mask);
    if (sigaction(signal_number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(signal_number, &action, NULL);
}

progress_display progress_start(void)
{
    catch_once(SIGINT);
    catch_once(SIGTERM);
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
