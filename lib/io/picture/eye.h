/* The unit vectors of an orthographic view. */
#ifndef SSIO_PICTURE_EYE_H
#define SSIO_PICTURE_EYE_H

#include "core/basics.h"

#include <math.h>

typedef struct ssio_eye {
    double right[3], up[3], towards[3];
} ssio_eye;

#define SSIO_FROM_ABOVE ((ssio_eye){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

static inline ssio_eye ssio_oblique_eye(double azimuth_deg, double elevation_deg)
{
    const double a = azimuth_deg * SS_RADIANS_PER_DEGREE;
    const double e = elevation_deg * SS_RADIANS_PER_DEGREE;
    return (ssio_eye){{cos(a), sin(a), 0},
                      {-sin(a) * sin(e), cos(a) * sin(e), cos(e)},
                      {sin(a) * cos(e), -cos(a) * cos(e), sin(e)}};
}

#endif
