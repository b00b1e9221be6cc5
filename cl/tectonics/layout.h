/* The tectonic solver's data; shared by host and kernels.
 *
 * Elements are sorted by position into chunks; elements of no consequence make their number a
 * multiple of CPU_PACK. The CPU form keeps all components of a field together for each CPU_PACK
 * elements, and the GPU form keeps each component in an array of its own.
 *
 * Nodes are stored in slots. In the merged form each chunk has its own slot for each of its nodes,
 * and adds its elements' shares into its own sums. A node's total is that of all its slots, in the
 * order of the chunks, so its copies stay equal and no two groups write to one place. In the gather
 * form a node has one slot; elements store their shares, and nodes add them in the same order. */
#ifndef SS_CL_TECTONICS_LAYOUT_H
#define SS_CL_TECTONICS_LAYOUT_H

#define CPU_PACK 4
#define MAX_ROCKS 32
#define LITHOSTAT_ROWS 21
#define STEPS_PER_TICK 10
#define REPORTS_PER_FOLD 32
#define CLOCK_BYTES 128 /* keeps the reports out of its cache line */

/* Where each field starts in `elements`, in units of the padded count of elements. */
#define AT_STRESS 0
#define AT_STRAIN 6
#define AT_PLASTIC 12
#define AT_DILATION 13
#define AT_CONE 14          /* two floats; see plastic.h */
#define AT_FLUIDITY AT_CONE /* in viscous rock, which has no cone: the last step's, or 0 */
#define AT_SIZE 15          /* six volumes */
#define AT_DENSITY 16
#define AT_HEAT 17
#define ELEMENT_VALUES 18
#define CHANGING_ELEMENT_VALUES 15 /* the rest follow from these, or are constant */

/* Likewise in `nodes`, by the count of slots. The fourth value of a place is the scalar that the
 * next pass reads from its nodes; that of a motion is the temperature. */
#define AT_PLACES 0
#define AT_MOTIONS 4
#define AT_SURFACE_CHANGE 8
#define AT_SHARE 9 /* 1 / the sizes round a node */
#define NODE_VALUES 10
#define CHANGING_NODE_VALUES 9

/* `means` has the time integral of stress, the gain of plastic strain, and a double4 of travel for
 * each slot. */
#define MEAN_ELEMENT_VALUES 7

/* A slot's kind: its boundary bits or KIND_FILLER, and above them its number among the top's nodes.
 * In the merged form each chunk numbers those anew: its own, and then their other neighbours. */
#define KIND_TOP 32u
#define KIND_FILLER 64u
#define KIND_BITS 7

/* `corners` holds slots times this, which spares an x86 a shift for each address. */
#define CORNER_SCALE 4

/* Each CPU_PACK elements hand over their shares corner by corner, in the order 2, 1, 3, 0. */
#define CORNER_IN_TURN(turn) (0x0312 >> 4 * ((turn) % 4) & 3)
/* In the gather form, these mark the first share from each chunk, and one that is first added to
 * the next. */
#define NEW_CHUNK 0x80000000u
#define WITH_TWIN 0x40000000u

/* Most elements have a twin, with which they share the face of corners 0 to 2. A chunk starts with
 * those, and each CPU_PACK of them are followed by their twins. The twin calls corner k: */
#define TWINS_CORNER(k) ((3 - (k)) % 3)

/* What `chunks` lists for each chunk. Slots that no other chunk shares come first. */
#define FIRST_ELEMENT 0
#define FIRST_SLOT 1
#define FIRST_SHARED_SLOT 2
#define FIRST_FACE 3
#define FIRST_SINGLE 4
#define FIRST_TOP_PACK 5
#define FIRST_TOP 6
#define CHUNK_ENTRIES 7

/* Each chunk has a cache line in `claims`, which also holds one thread's seat. */
#define CLAIM_STAMP 0
#define CLAIM_SEAT 8
#define CLAIM_WORDS 16

/* A loaded face is three slots, anticlockwise from outside, and element * 4 + one of these. */
#define LOAD_LITHOSTAT 0
#define LOAD_WINKLER 1
#define LOAD_WATER 2

/* As surfsim_rheology. */
#define ELASTIC 0
#define VISCOUS 1
#define MAXWELL 2
#define ELASTO_PLASTIC 3
#define ELASTO_VISCO_PLASTIC 4

/* A failure is step << FAILURE_SHIFT | element. */
#define FAILURE_SHIFT 28
#define NO_FAILURE 0xFFFFFFFFFFFFFFFFul

enum {
    PAINT_POSITION,
    PAINT_VELOCITY,
    PAINT_TEMPERATURE,
    PAINT_MEAN_VELOCITY,
    PAINT_STRESS,
    PAINT_STRAIN,
    PAINT_STRAIN_RATE,
    PAINT_PLASTIC_STRAIN,
    PAINT_VISCOSITY,
    PAINT_DENSITY,
    PAINT_VOLUME,
    PAINT_FRACTIONS,
    PAINT_MEAN_STRESS,
    PAINT_MEAN_STRAIN_RATE,
    PAINT_MEAN_PLASTIC_RATE,
    PAINT_BOUNDARY, /* from here on, uints */
    PAINT_CORNERS,
    PAINT_MATERIAL
};

#ifdef __OPENCL_C_VERSION__
typedef ulong ss_wide_count;
#else
#include <stdint.h>
typedef uint64_t ss_wide_count;
#endif

/* Each pair is a value before weakening and its change. */
typedef struct ss_rock_rule {
    double bulk, shear, inverse_bulk, inverse_shear;
    double density, density_slope, specific_heat, conductivity;
    /* ln viscosity = log_viscosity + rate_power ln J2(D) + (energy + volume tr stress) / T */
    double log_viscosity, rate_power, energy, volume;
    double weak_from, weak_to, inverse_span;
    double cohesion[2], half_friction[2], half_dilation[2];
} ss_rock_rule;

typedef struct ss_tectonic_rules {
    ss_rock_rule rocks[MAX_ROCKS];
    double is_free[KIND_FILLER + 1][4], held_velocity[KIND_FILLER + 1][4]; /* by kind */
    double lithostat_depth[LITHOSTAT_ROWS], lithostat_pressure[LITHOSTAT_ROWS];
    double gravity, base_z, base_pressure, winkler_density, water_weight, sea_level;
    double surface_temperature, surface_diffusivity;
    double least_fluidity, most_fluidity, max_tension;
    double local_damping, kept_force;
    double mass_per_bulk; /* 0 for the true mass */
    double speed, inertial_scaling, wave_speed, longest_step, heat_diffusivity;
    double step_fraction, fixed_step, least_size;
    unsigned rheology, rock_count;
    unsigned conducts_heat, moves_mesh, smooths_pressure, keeps_means, speed_follows_surface;

    ss_wide_count surface, departures, claims; /* where these start in `sums` */
    ss_wide_count fractions; /* and these in `lists`, which starts with the corners */

    /* The mesh's counts, and where the other lists start. */
    unsigned element_count, padded_count, slot_count, face_count, chunk_count;
    unsigned kinds;
    unsigned chunks;       /* for each chunk and one more */
    unsigned share_starts; /* for each slot and one more, into `shares` */
    unsigned shares;       /* slots, or in the gather form corner * padded_count + element */
    unsigned faces;
    unsigned top_slots;  /* for each of the top's nodes */
    unsigned top_packs;  /* the first of each CPU_PACK elements that have a node there */
    unsigned fan_starts; /* for each of them and one more, into `fans` */
    unsigned fans;       /* the other two of the top's nodes in each triangle round it */
    unsigned element_at; /* the caller's number of each element */
    unsigned slot_of;    /* a slot of each of the caller's nodes */
} ss_tectonic_rules;

typedef struct ss_device_clock {
    double time, step, unturned;
    ss_wide_count steps;     /* as of the last tick */
    ss_wide_count last_step; /* later steps do nothing */
    ss_wide_count failure;
} ss_device_clock;

typedef struct ss_report {
    double steepest; /* the largest square of a shape gradient */
    double stiffest; /* in viscous rock, the largest of that times viscosity over inertia, in 1/s */
    double surface_move;
    ss_wide_count failure;
} ss_report;

#endif
