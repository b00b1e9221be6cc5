/* Files for the scenarios of libsurfsim-io. They run inside a scratch folder. */
#ifndef TEST_FAULTS_FOLDER_H
#define TEST_FAULTS_FOLDER_H

#include "faults/models.h"
#include "support/scratch.h"

/* Group fixtures. */
int folder_setup(void **state);
int folder_teardown(void **state);

extern const bool has_tiff_reader;

/* The full name of a file of the source tree; valid until the next call. */
const char *in_source(const char *name);
/* Makes the folder "out", which the end of the round removes. */
void make_out(void);
/* Notes the names in "out", so that a stray file shows, and the contents of those that do not
 * hold timings or the order of jobs. */
void note_out(void);

/* Writes valley.asc, the grid of slope_params(), and its valley.prj. */
void write_valley(void);
extern const char valley_shapes[]; /* GeoJSON: one polygon on it */

#endif
