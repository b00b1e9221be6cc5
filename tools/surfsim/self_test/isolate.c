#include "isolate.h"

#include "core/clock.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    LOOK_MS = 20,
    /* A process that is stuck in a kernel's driver may outlast SIGKILL. */
    DYING_S = 5
};

/* Waits a moment for output, and keeps the last of it. False if none came. */
static bool take_output(int source, int wait_ms, isolated_end *end)
{
    char text[sizeof end->output / 4];
    if (poll(&(struct pollfd){.fd = source, .events = POLLIN}, 1, wait_ms) <= 0)
        return false;
    const ssize_t count = read(source, text, sizeof text - 1);
    if (count <= 0) {
        poll(NULL, 0, wait_ms);
        return false;
    }
    text[count] = 0;
    const size_t held = strlen(end->output);
    const size_t dropped = held + sizeof text > sizeof end->output ? sizeof text : 0;
    memmove(end->output, end->output + dropped, held - dropped);
    memcpy(end->output + held - dropped, text, (size_t)count + 1);
    return true;
}

static bool ends_within(pid_t child, double limit_s, int source, isolated_end *end, int *status)
{
    const double deadline_s = ss_clock_s() + limit_s;
    while (waitpid(child, status, WNOHANG) != child) {
        if (ss_clock_s() > deadline_s)
            return false;
        take_output(source, LOOK_MS, end);
    }
    while (take_output(source, 0, end) && ss_clock_s() < deadline_s) {
    }
    return true;
}

static void watch(pid_t child, int source, double limit_s, isolated_end *end)
{
    int status = 0;
    if (!ends_within(child, limit_s, source, end, &status)) {
        kill(child, SIGKILL);
        ends_within(child, DYING_S, source, end, &status);
        snprintf(end->mishap, sizeof end->mishap, "ran past the time limit of %g s", limit_s);
    } else if (WIFSIGNALED(status)) {
        snprintf(end->mishap, sizeof end->mishap, "crashed (%s)", strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != EXIT_SUCCESS) {
        snprintf(end->mishap, sizeof end->mishap, "exited with status %d", WEXITSTATUS(status));
    }
}

static void become_child(const int ends[2])
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    for (int i = 0; i < 2; i++)
        if (ends[i] > STDERR_FILENO)
            close(ends[i]);
}

isolated_end run_isolated(void (*work)(void *record), void *record, size_t bytes, double limit_s)
{
    isolated_end end = {0};
    /* An inherited SIG_IGN would leave nothing to wait for. */
    signal(SIGCHLD, SIG_DFL);
    fflush(stdout);
    int ends[2] = {-1, -1};
    pid_t child = -1;
    void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared != MAP_FAILED && pipe(ends) == 0) {
        memcpy(shared, record, bytes);
        child = fork();
    }
    if (child == 0) {
        become_child(ends);
        work(shared);
        /* Not _exit: a driver that crashes in its exit handlers would do so in every program. */
        exit(EXIT_SUCCESS);
    }
    if (child < 0)
        snprintf(end.mishap, sizeof end.mishap, "got no process (%s)", strerror(errno));
    close(ends[1]);
    if (child > 0) {
        watch(child, ends[0], limit_s, &end);
        memcpy(record, shared, bytes);
    }
    close(ends[0]);
    if (shared != MAP_FAILED)
        munmap(shared, bytes);
    return end;
}
