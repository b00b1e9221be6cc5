/* Shorthand for lava flows on small terrains, whose cells are 10 m and whose corner is at 0, 0. */
#ifndef TEST_LAVA_FLOW_H
#define TEST_LAVA_FLOW_H

#include "support/support.h"

/* A bumpy slope with a hole of NODATA. Release the heights with test_free. */
surfsim_terrain seeded_terrain(int columns, int rows, uint64_t seed);
/* A plane that falls by `drop_m` a cell towards the south. Likewise. */
surfsim_terrain sloping_terrain(int columns, int rows, double drop_m);
surfsim_lava_params lava_params(surfsim_terrain terrain, const surfsim_lava_model *model);
surfsim_lava_model default_model(void);
surfsim_lava *make_lava(surfsim_lava_params params);

/* A vent at a cell's centre with one rate. It must not be moved once made. */
typedef struct steady_vent {
    double xy[2], times[2], rates[2];
    surfsim_vent vent;
} steady_vent;
const surfsim_vent *make_vent(steady_vent *made, const surfsim_terrain *terrain, int column,
                              int row, double rate, double from_s, double to_s);
void add_vent(surfsim_lava *lava, const surfsim_terrain *terrain, int column, int row, double rate,
              double to_s);

surfsim_lava_info info_of(surfsim_lava *lava);
/* As doubles. Release with test_free. */
double *read_field(surfsim_lava *lava, const char *name);
/* The share of what was emitted that is not accounted for. */
double mass_error(surfsim_lava *lava);
void assert_same_flow(surfsim_lava *one, surfsim_lava *other);

/* SCIARA-fv2 as its equations read, on every cell in every step. */
typedef struct plain_flow {
    surfsim_terrain terrain;
    surfsim_lava_model model;
    bool isotropic;
    double *ground, *liquid, *temperature, *solid, *arrival, *flows, *mixed;
    double lost_m3;
    int steps;
} plain_flow;

plain_flow plain_create(const surfsim_lava_params *params);
void plain_emit(plain_flow *flow, int column, int row, double rate);
void plain_step(plain_flow *flow);
void plain_release(plain_flow *flow);
void assert_like_plain(surfsim_lava *lava, const plain_flow *plain);

#endif
