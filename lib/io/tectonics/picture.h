/* A picture of a tectonic model: its faults on the block and in a cut, its rocks, and its top. */
#ifndef SSIO_TECTONICS_PICTURE_H
#define SSIO_TECTONICS_PICTURE_H

#include "io/tectonics/paint.h"
#include "io/tectonics/plan.h"

typedef struct ssio_tectonic_picture {
    const ssio_tectonics_plan *plan;
    ssio_solid solid;
    const char *title, *subtitle, *strain_name;
    double height_m[2]; /* the lowest and the highest of the top */
} ssio_tectonic_picture;

/* An ssio_result_fn, whose content is the above. */
surfsim_status ssio_write_tectonic_picture(surfsim_context *ctx, const char *path,
                                           const void *content);

#endif
