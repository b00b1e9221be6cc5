/* Bounds on a reader's memory and work, and checks on its progress. Work is counted in calls of the
 * progress callback, each of which stands for about 2^18 steps. */
#ifndef TEST_MASKS_EFFORT_H
#define TEST_MASKS_EFFORT_H

#include "support/scratch.h"

#include <stdio.h>

/* Uses the file, and frees what it makes. */
typedef surfsim_status file_job(surfsim_context *own, const char *path);

/* The job fails with these words, within 200 MB and `most_reports` calls. */
void assert_refused_early(file_job *job, const char *path, const char *words, int most_reports);
/* The job reports rising fractions, at least `least_reports` times, and can be cancelled at the
 * first, the last and several between. */
void assert_answers_cancel(file_job *job, const char *path, int least_reports);

/* Opens a file for writing. */
FILE *start_file(const char *path);
/* Writes `format` for n from 0 to `count` - 1, with the arguments n and n + 1. To use one
 * twice, it names them %1$d and %2$d. */
void put_repeated(FILE *file, int count, const char *format);

#endif
