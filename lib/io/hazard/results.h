/* The files of a hazard map, and its part of the summary. */
#ifndef SSIO_HAZARD_RESULTS_H
#define SSIO_HAZARD_RESULTS_H

#include "io/hazard/tally.h"

surfsim_status ssio_hazard_write_results(ssio_job *job, const ssio_hazard_tally *tally);

#endif
