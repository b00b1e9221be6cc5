/* The YAML file that holds a calibrated etchant. */
#ifndef SSIO_ETCHANT_FILE_H
#define SSIO_ETCHANT_FILE_H

#include <surfsim/etchant.h>

/* Makes the etchant in the file. Of `adjustments`, which may be NULL, rate_100, corner_undercut and
 * oxide_selectivity apply; a concentration or temperature is only compared with the file's. */
surfsim_status ssio_read_etchant(surfsim_context *ctx, const char *path,
                                 const surfsim_etchant_params *adjustments, surfsim_etchant **out);

#endif
