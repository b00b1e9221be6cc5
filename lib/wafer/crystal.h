/* How the crystal lies in the wafer. */
#ifndef SS_WAFER_CRYSTAL_H
#define SS_WAFER_CRYSTAL_H

#include "core/error.h"

typedef struct ss_crystal {
    int32_t orientation[3]; /* Miller indices of the top face */
    double x_axis[3];
} ss_crystal;

/* Checks both directions; an x axis of 0 0 0 becomes the usual flat's. */
surfsim_status ss_crystal_create(surfsim_context *ctx, const int32_t orientation[3],
                                 const double x_axis[3], ss_crystal *out);

/* The layout's axes as unit vectors in the crystal, after the symmetry of the cube that turns the
 * face into coprime indices h >= k >= l >= 0. Etch rates share that symmetry. */
typedef struct ss_frame {
    int32_t face[3];
    double axes[3][3];
} ss_frame;

ss_frame ss_crystal_frame(const ss_crystal *crystal);

/* The greatest, of three Miller indices; 0 if they all are. */
int ss_common_divisor(int h, int k, int l);

static inline double ss_dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

#endif
