/* Progress and warnings on standard error, and Ctrl-C. */
#ifndef SURFSIM_TOOL_PROGRESS_H
#define SURFSIM_TOOL_PROGRESS_H

#include <surfsim/context.h>

/* A bar on a terminal, and elsewhere one line for each stage. */
typedef struct progress_display {
    bool is_terminal;
    int shown_percent; /* -1 while no bar is on the screen */
    char stage[48];
} progress_display;

/* From here on SIGINT or SIGTERM cancels, and a later SIGINT ends the process at once.
 * Call it once, before any thread is started. */
progress_display progress_start(void);
void progress_clear(progress_display *display);

/* For a context that reports to this display. */
surfsim_context_params progress_context_params(progress_display *display, const char *device);

/* The library's callbacks; `user` is the display. */
void progress_stage(void *user, const char *name);
bool progress_update(void *user, double fraction);
void progress_warning(void *user, const char *text);

#endif
