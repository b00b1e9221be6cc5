/* Etchants in files: measured plane rates (CSV) and calibrated etchants (YAML).
 * These calls are in libsurfsim-io. docs/formats.md describes both formats. */
#ifndef SURFSIM_CALIBRATION_H
#define SURFSIM_CALIBRATION_H

#include <surfsim/etchant.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Fits an etchant to the columns `plane` and `rate` of a CSV file, and names it after the file. */
SURFSIM_API surfsim_status surfsim_etchant_calibrate(surfsim_context *ctx, const char *csv_path,
                                                     surfsim_etchant **out);

/** Writes any etchant, as adjusted, to a YAML file that every later release will read. */
SURFSIM_API surfsim_status surfsim_etchant_write(surfsim_context *ctx,
                                                 const surfsim_etchant *etchant, const char *path);

/** Of `adjustments`, which may be NULL, `rate_100_um_per_min`, `corner_undercut` and
 * `oxide_selectivity` apply. A concentration or temperature must not contradict the file's. */
SURFSIM_API surfsim_status surfsim_etchant_read(surfsim_context *ctx, const char *path,
                                                const surfsim_etchant_params *adjustments,
                                                surfsim_etchant **out);

#ifdef __cplusplus
}
#endif
#endif
