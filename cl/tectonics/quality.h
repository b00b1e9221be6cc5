/* The test of a mesh; shared by host and kernel. */
#ifndef SS_CL_TECTONICS_QUALITY_H
#define SS_CL_TECTONICS_QUALITY_H

/* The cube of an element's quality is this, 216 sqrt(3), times volume^2 / area^3. */
#define SS_QUALITY_SCALE 374.12297443487745
#define RESTORABLE_SIDES 5 /* all but the top */

#define FAULT_FLAT 1u
#define FAULT_SMALL 2u
#define FAULT_DRIFT 4u

typedef struct ss_mesh_limits {
    double least_volume, least_quality_cubed;
    double planes[RESTORABLE_SIDES], drifts[RESTORABLE_SIDES]; /* along each side's axis */
} ss_mesh_limits;

#endif
