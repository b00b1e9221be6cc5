/* The fluxes of neutrals and ions on a listed shape. */
#ifndef SS_WAFER_DRIE_FLUX_H
#define SS_WAFER_DRIE_FLUX_H

#include "wafer/drie/shape.h"

/* A zeroed struct with `rays` and `transport` set is ready for use. */
typedef struct ss_flux {
    uint32_t rays, transport;
    /* An element gets ions only if its upper rim does. Where ions do all the work, a tilted disc in
     * a corner would otherwise cut into the shadow. */
    bool from_rim;
    ss_buffer open, hits; /* of the latest cast of neutrals */
    ss_buffer ions;
    ss_buffer tangents;
    double tangents_exponent;
    ss_buffer vectors, sums; /* the solver's */
    uint32_t iterations[3];  /* of the latest solve for each FLUX_ */
    bool stalled;            /* some solve did not converge */
} ss_flux;

/* Fills `ions`. */
surfsim_status ss_flux_cast_ions(surfsim_context *ctx, ss_flux *flux, const ss_shape *shape,
                                 const ss_layer_table *layers, double exponent, uint32_t seed);
/* Fills `open`, and with re-emission `hits`. */
surfsim_status ss_flux_cast_neutrals(surfsim_context *ctx, ss_flux *flux, const ss_shape *shape,
                                     uint32_t seed);
/* Puts a FLUX_ into the coats of the shape that was last cast on. `rates` has an ss_rate for each
 * row of the table, and one for the film. */
surfsim_status ss_flux_solve(surfsim_context *ctx, ss_flux *flux, const ss_shape *shape,
                             const ss_layer_table *layers, const ss_buffer *rates, uint32_t which);
/* Puts given values there instead. */
surfsim_status ss_flux_set(surfsim_context *ctx, const ss_flux *flux, const ss_buffer *values,
                           const ss_shape *shape, uint32_t which);
void ss_flux_release(surfsim_context *ctx, ss_flux *flux);

#endif
