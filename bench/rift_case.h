/* Two models in extension, and what is measured on them. The tests run coarse versions. */
#ifndef BENCH_RIFT_CASE_H
#define BENCH_RIFT_CASE_H

#include <surfsim/tectonics.h>

typedef struct rift_case {
    surfsim_tectonics_box box;
    surfsim_tectonics_model model;
    surfsim_remeshing remeshing;
    surfsim_geotherm geotherm;
    surfsim_rock rocks[2];
    surfsim_rock_layer layers[2];
    surfsim_weak_zone seed; /* the shear bands start here */
    size_t rock_count;
} rift_case;

/* 25 km of crust on 15 km of mantle, 80 km wide and two cells long, with creep and heat. */
rift_case continental_rift(double resolution_m, double inertial_scaling);
/* A cold plate, 20 km wide, 8 km thick and one cell long, whose friction angle falls from 30 to 20
 * degrees. Its walls are put back after every 10 m. */
rift_case brittle_plate(double resolution_m, double inertial_scaling);
/* `mesh` replaces the box, unless it is NULL. */
surfsim_status rift_create(surfsim_context *ctx, const rift_case *rift,
                           const surfsim_tetrahedra *mesh, surfsim_tectonics **out);

/* The worst of all remeshes. Changes are shares of the value before. */
typedef struct rift_record {
    surfsim_tectonics_info end;
    size_t first_elements, most_elements;
    double volume_change; /* of any rock, less what restored sides let in or cut off */
    double force_jump;    /* of the plate force, from just before a remesh to just after */
    double force_swing;   /* from just before it to any check in the next 500 steps */
    double calm_swing;    /* the same, from checks with no remesh in the 500 steps on either side */
    double remesh_s;      /* all of them together */
} rift_record;

/* Runs until the model is wider by the share `stretch`. */
surfsim_status rift_stretch(surfsim_tectonics *run, const rift_case *rift, double stretch,
                            rift_record *out);

/* The dip of the straight line along which the plastic strain above the seed is greatest. */
surfsim_status rift_band_dip(surfsim_tectonics *run, const rift_case *rift, double *dip_deg);

#endif
