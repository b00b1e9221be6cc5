/* The tiny simulations that scenarios share. All calls are GIVEN, and the round owns the objects.
 */
#ifndef TEST_FAULTS_MODELS_H
#define TEST_FAULTS_MODELS_H

#include "faults/scenario.h"

/* Makes an object by `call`, which sets `object`, with or without faults. */
#define CALL_NEW(call, object, destroy)                                                            \
    do {                                                                                           \
        CALL(call);                                                                                \
        OWN(object, destroy);                                                                      \
    } while (0)
#define GIVEN_NEW(call, object, destroy)                                                           \
    do {                                                                                           \
        GIVEN(call);                                                                               \
        OWN(object, destroy);                                                                      \
    } while (0)

/* 6 by 4 by 3 µm, in cells of 0.5 µm. */
surfsim_wafer_params small_wafer_params(void);
/* One opening, clear of the window's edge. */
surfsim_mask_params small_mask(const char *material);
surfsim_wafer *masked_wafer(const char *material);
/* KOH. It is fitted once, and then made from its site rates. */
surfsim_etchant *quick_etchant(void);
surfsim_wet_etch_params wet_etch_to(double depth_um);
surfsim_bosch_params bosch_cycles(uint32_t cycles);
/* A masked wafer with a pit. The etch runs once; later rounds load it. */
surfsim_wafer *etched_wafer(void);

enum {
    SLOPE_COLUMNS = 40,
    SLOPE_ROWS = 24
};

surfsim_lava_params slope_params(void);
extern const surfsim_vent slope_vent;
/* After ten steps, with the vent still open. */
surfsim_lava *flowing_lava(void);

/* Crust on mantle, in 60 elements. Its parameters point into itself. */
typedef struct plate {
    surfsim_tectonics_box box;
    surfsim_tectonics_model model;
    surfsim_remeshing remeshing;
    surfsim_rock rocks[2];
    surfsim_rock_layer layers[2];
    surfsim_weak_zone zone;
    surfsim_tectonics_params params;
} plate;

void plate_init(plate *out);
surfsim_tectonics *make_plate(const plate *given);
surfsim_status advance_plate(surfsim_tectonics *run, uint64_t steps);

/* A closed, flattened ball of 4 * rings^2 triangles, with 2 to 16 rings. */
surfsim_mesh *ball(uint32_t rings, double radius);

#endif
