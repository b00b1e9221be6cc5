/* Tectonic models that tests and benchmarks share. */
#ifndef TEST_TECTONIC_MODELS_H
#define TEST_TECTONIC_MODELS_H

#include <surfsim/tectonics.h>

/* `params` points into the struct, which therefore must not be copied. */
typedef struct model_case {
    surfsim_tectonics_params params;
    surfsim_tectonics_model model;
    surfsim_remeshing remeshing;
    surfsim_tectonics_box box;
    surfsim_tetrahedra mesh;
    surfsim_geotherm geotherm;
    surfsim_rock rocks[3];
    surfsim_rock_layer layers[2];
    surfsim_weak_zone zone;
} model_case;

/* The defaults on a box that is never remeshed. */
void default_case(model_case *out, double x_m, double y_m, double z_m, double resolution_m);
/* Makes the case use `mesh`, which is then to be filled, in place of its box. */
void use_own_mesh(model_case *c);
/* Holds one component of a side's velocity. */
void hold(model_case *c, int side, int axis, double velocity_m_per_s);

/* A cube of 1 m and five elements between smooth walls at rest, without gravity or heat, in steps
 * of 1 s. K = G = 200 MPa, the cohesion is 1 MPa, and friction and dilation are 10 degrees. */
void cube_case(model_case *out);
/* A brittle plate of 30 x 8 x 10 km, pulled apart over a weak plane, under surface diffusion. */
void fault_case(model_case *out, double resolution_m);
/* Crust over mantle, 40 km deep, in extension, with creep, heat and sea water. */
void rift_case(model_case *out, double x_m, double y_m, double resolution_m);

#endif
