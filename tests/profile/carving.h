/* Carves trenches and holes with known walls into a wafer's fields. A cell is 1 µm. */
#ifndef TEST_CARVING_H
#define TEST_CARVING_H

#include "support/field_from_function.h"
#include "wafer/etching.h"

typedef struct feature feature;
typedef double half_width_fn(const feature *shape, double depth);

struct feature {
    double centre[2];
    double across_deg; /* of a trench, which is endless */
    bool is_hole;
    surfsim_side side; /* 0: the top */
    double mask_half_width;
    double depth; /* may be beyond the far face */
    /* The wall is the sum of these, or else `half_width`. */
    double top_half_width;
    double taper;         /* half width lost with each unit of depth */
    double bow;           /* of a parabola, at half the depth */
    double pitch, radius; /* of circular scallops; the first has its centre 0.6 deep */
    double corner_radius; /* of the floor */
    half_width_fn *half_width;
};

/* Masks the wafer with 4 µm of resist, and carves every body of silicon. */
void carve(surfsim_wafer *wafer, const feature *shape);
/* Replaces a layer's field with a function of the wafer's x, y and z. */
void set_layer(surfsim_wafer *wafer, size_t layer, distance_fn *distance, const void *user);
/* Appends the corners of a regular polygon, and returns where the next would go. */
double *add_circle(double *xy, double x, double y, double radius, size_t corners);

/* The wafer must have `count` openings. */
void all_profiles(surfsim_wafer *wafer, surfsim_profile *profiles, size_t count);
surfsim_profile only_profile(surfsim_wafer *wafer);
/* Carves a new wafer and measures it. */
surfsim_profile carved_profile(surfsim_wafer_params params, const feature *shape);
surfsim_profile profile_at(surfsim_wafer *wafer, double x, double y, double direction_deg);

#define assert_unknown(value) assert_true(isnan(value))

#endif
