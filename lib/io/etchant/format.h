/* What the reader and the writer of etchant files share. */
#ifndef SSIO_ETCHANT_FORMAT_H
#define SSIO_ETCHANT_FORMAT_H

#include <surfsim/etchant.h>

/* Raise this when keys are added, and keep reading the files of every earlier version. */
enum {
    SSIO_ETCHANT_FORMAT = 1
};

static inline double ssio_fit_error_percent(const surfsim_etchant *etchant,
                                            const surfsim_plane_rate *plane)
{
    const double normal[3] = {plane->h, plane->k, plane->l};
    return 100 * (surfsim_etchant_plane_rate(etchant, normal) / plane->rate_um_per_min - 1);
}

#endif
