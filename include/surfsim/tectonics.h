/* Long-term tectonics: explicit finite elements on tetrahedra, after DynEarthSol3D.
 *
 * Units are SI, with kelvin and degrees. Tension is positive, z is up, and depth is -z. Symmetric
 * tensors are in VTK's order: xx, yy, zz, xy, yz, xz. Arrays are needed only during the call that
 * takes them. In an array of structs that start with `size`, fill each with its _init function. */
#ifndef SURFSIM_TECTONICS_H
#define SURFSIM_TECTONICS_H

#include <surfsim/context.h>
#include <surfsim/field.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SURFSIM_YEAR_S (365.2422 * 86400)
#define SURFSIM_MAX_ROCKS 32

typedef struct surfsim_tectonics surfsim_tectonics;

/** A node's boundary bits have 1 << side set for each side that it lies on. */
typedef enum surfsim_wall {
    SURFSIM_WALL_X0 = 0, /**< the side of least x */
    SURFSIM_WALL_X1 = 1,
    SURFSIM_WALL_Y0 = 2,
    SURFSIM_WALL_Y1 = 3,
    SURFSIM_WALL_BOTTOM = 4,
    SURFSIM_WALL_TOP = 5
} surfsim_wall;

typedef enum surfsim_rheology {
    SURFSIM_RHEOLOGY_ELASTIC = 0,
    SURFSIM_RHEOLOGY_VISCOUS = 1,
    SURFSIM_RHEOLOGY_MAXWELL = 2,
    SURFSIM_RHEOLOGY_ELASTO_PLASTIC = 3,
    SURFSIM_RHEOLOGY_ELASTO_VISCO_PLASTIC = 4
} surfsim_rheology;

/** The pressure of rock at rest: the first stress, and the load on open sides and on the base. */
typedef enum surfsim_lithostat {
    SURFSIM_LITHOSTAT_UNIFORM = 0, /**< the weight of the reference rock; forced with one rock */
    SURFSIM_LITHOSTAT_PREM = 1,    /**< down to 670 km */
    SURFSIM_LITHOSTAT_PREM_CONTINENT = 2
} surfsim_lithostat;

typedef enum surfsim_damping {
    SURFSIM_DAMPING_NONE = 0,
    SURFSIM_DAMPING_LOCAL = 1,  /**< a share of each force opposes the velocity */
    SURFSIM_DAMPING_UNIFORM = 2 /**< each force loses that share */
} surfsim_damping;

/** Each pair holds the value before and after weakening, which is linear in the plastic strain. */
typedef struct surfsim_rock {
    size_t size;
    double density_kg_per_m3;            /**< at 273 K; default 3210 */
    double expansion_per_k;              /**< default 3e-5 */
    double bulk_modulus_pa;              /**< default 128.2e9 */
    double shear_modulus_pa;             /**< default 80.5e9 */
    double creep_exponent;               /**< n; default 3.05 */
    double creep_coefficient;            /**< in 1/(MPa^n s); default 0.125 */
    double activation_energy_j_per_mol;  /**< default 3.76e5 */
    double activation_volume_m3_per_mol; /**< positive weakens deep rock; default 0 */
    double specific_heat_j_per_kg_k;     /**< default 1000 */
    double conductivity_w_per_m_k;       /**< default 3 */
    double heat_production_w_per_kg;     /**< used by the continental geotherm alone; default 0 */
    double weakening_strain[2];          /**< default 0, 0.1 */
    double cohesion_pa[2];               /**< default 4e7, 4e6 */
    double friction_deg[2];              /**< default 30, 5 */
    double dilation_deg[2];              /**< default 0, 0 */
} surfsim_rock;

/** What holds one side. Where two sides set one component on their edge, the later side wins. Under
 * gravity, an upright side that is free along its own axis carries the lithostat. This struct never
 * grows. */
typedef struct surfsim_wall_motion {
    double velocity_m_per_s[3]; /**< along x, y and z, where held */
    int32_t held[3];            /**< nonzero sets that component; zero leaves it free */
    int32_t reserved;           /**< 0 */
} surfsim_wall_motion;

/** The defaults are DynEarthSol's. */
typedef struct surfsim_tectonics_model {
    size_t size;
    /** By surfsim_wall. Default: x0 and x1 move apart along x at 1e-9 m/s each, and all else
     * is free. Under gravity the Winkler base frees the bottom, and water the top, with a warning.
     */
    surfsim_wall_motion walls[6];
    double gravity_m_per_s2;          /**< default 10 */
    double winkler_density_kg_per_m3; /**< added to the lowest rock's below the base; default 0 */
    double water_density_kg_per_m3;   /**< default 1030 */
    double sea_level_m;               /**< default 0 */
    double surface_temperature_k;     /**< default 273 */
    double surface_diffusivity_m2_per_s; /**< of the topography; default 0. A .cfg's is 3x this */
    double min_viscosity_pa_s;           /**< limits the time step in any rheology; default 1e18 */
    double max_viscosity_pa_s;           /**< default 1e24 */
    double max_tension_pa;               /**< default 1e9 */
    double max_diffusivity_m2_per_s;     /**< of heat, for the time step; default 5e-6 */
    double speed_m_per_s;    /**< typical of the model; default 0: the fastest wall's, or 1e-12 */
    double inertial_scaling; /**< elastic waves travel at this times that speed; default 1e5 */
    double step_fraction;    /**< of the stable time step; default 1 */
    double time_step_s;      /**< default 0: the stable step, found again every tenth step */
    double damping_factor;   /**< 0 to 1; default 0.8 */
    int32_t rheology;        /**< a surfsim_rheology; default elasto-visco-plastic */
    int32_t damping;         /**< a surfsim_damping; default local */
    int32_t lithostat;       /**< a surfsim_lithostat; default uniform */
    int32_t reference_rock;  /**< default 0 */
    int32_t sediment_rock;   /**< what surface diffusion lays down; default 0 */
    /* Switches: nonzero is on, and is the default. */
    int32_t winkler_base, water_load, conducts_heat, moves_mesh;
    int32_t smooths_pressure; /**< averages each step's change of pressure over the nodes */
    int32_t quasi_static;     /**< off gives nodes their true mass */
    int32_t keeps_means;      /**< for the "mean_" fields; default 0 */
    uint32_t check_interval;  /**< steps between tests of the mesh; default 100 */
    uint32_t reserved;        /**< 0 */
} surfsim_tectonics_model;

typedef enum surfsim_remesher {
    SURFSIM_REMESHER_BEST = 0,  /**< a new grid for a box, local operations for any other mesh */
    SURFSIM_REMESHER_GRID = 1,  /**< boxes only */
    SURFSIM_REMESHER_LOCAL = 2, /**< splits, collapses, flips and smoothing */
    SURFSIM_REMESHER_NONE = 3   /**< the mesh is never tested */
} surfsim_remesher;

/** When a mesh is replaced, and how. */
typedef struct surfsim_remeshing {
    size_t size;
    double resolution_m;  /**< default 0: the box's, or the edge of the mesh's smaller elements */
    double smallest_size; /**< least volume, over a regular element's of that edge; default 0.01 */
    double min_quality;   /**< 1 is a regular tetrahedron; default 0.4 */
    double max_drift;     /**< of a side that is restored, in resolutions; default 0.25 */
    int32_t method;       /**< a surfsim_remesher; default best */
    int32_t restores_bottom; /**< nonzero puts it back where it began; default 0 */
    int32_t restores_sides;  /**< likewise */
    uint32_t min_markers;    /**< elements are topped up to this many; default 3 */
} surfsim_remeshing;

/** From (0, 0, -length[2]) to (length[0], length[1], 0), in cells of five tetrahedra each. */
typedef struct surfsim_tectonics_box {
    size_t size;
    double length_m[3];  /**< required */
    double resolution_m; /**< a cell's edge; required */
    /** Along x, y and depth, the fractions between which cells have that edge; default 0, 1. */
    double fine[3][2];
    double coarsening; /**< beyond them, edges grow to this many resolutions; default 3 */
} surfsim_tectonics_box;

/** A caller's own mesh. Each field may be NULL, the default, and is then made from the rest of the
 * parameters. */
typedef struct surfsim_tetrahedra {
    size_t size;
    const double *xyz_m; /**< required; every node belongs to an element */
    size_t node_count;
    /** Required; four nodes each, from 0, with (1 - 0) . (2 - 0) x (3 - 0) above 0. */
    const uint32_t *corners;
    size_t element_count;
    /* For each node: */
    const uint32_t *boundary; /**< bits; by default from where the outer faces lie and point */
    const double *velocity_m_per_s; /**< three each */
    const double *temperature_k;
    /* For each element: */
    const uint32_t *rock;
    const double *stress_pa, *strain; /**< six each */
    const double *plastic_strain, *heat_production_w_per_kg;
} surfsim_tetrahedra;

/** Listed from the top; the last has no base. This struct never grows. */
typedef struct surfsim_rock_layer {
    double base_depth_m;
    uint32_t rock;
    uint32_t reserved; /**< 0 */
} surfsim_rock_layer;

typedef enum surfsim_geotherm_kind {
    SURFSIM_GEOTHERM_HALF_SPACE = 0, /**< the deepest rock, cooled from the top for `age_s` */
    SURFSIM_GEOTHERM_CONTINENT = 1   /**< steady, in radioactive layers, above an adiabat */
} surfsim_geotherm_kind;

typedef struct surfsim_geotherm {
    size_t size;
    double mantle_temperature_k; /**< default 1600 */
    double age_s;                /**< default 60 million years */
    /* The continent's: */
    double surface_flux_w_per_m2; /**< default 0.07 */
    double dome_flux_w_per_m2;    /**< added, times exp(-(r / width)^2); default 0 */
    double dome_width_m, dome_centre_m[2];
    const surfsim_rock_layer *layers; /**< default NULL: rock 0 throughout */
    size_t layer_count;
    int32_t asthenosphere_rock; /**< replaces what lies on the adiabat; default 0 */
    int32_t kind;               /**< a surfsim_geotherm_kind; default half-space */
} surfsim_geotherm;

typedef enum surfsim_weak_shape {
    SURFSIM_WEAK_SLAB = 0,
    SURFSIM_WEAK_ELLIPSOID = 1,
    SURFSIM_WEAK_GAUSSIAN = 2 /**< falls off as exp(-r^2 / 2 deviation^2), to 4 deviations */
} surfsim_weak_shape;

/** Plastic strain for the elements whose centres lie inside. Where zones meet, the most counts. */
typedef struct surfsim_weak_zone {
    size_t size;
    double plastic_strain; /**< default 0.1 */
    double centre_m[3];
    double low_m[3], high_m[3]; /**< the zone is cut to this box; default: infinite */
    double normal[3];           /**< a slab's, of any length; default 1, 0, 0 */
    double half_width_m;        /**< a slab's, along its normal */
    double bend_m; /**< shifts a slab along x by this times exp(-y^2 / 2 deviation^2); default 0 */
    double semi_axes_m[3]; /**< an ellipsoid's; default 1000 */
    double deviation_m;    /**< default 1000 */
    int32_t shape;         /**< a surfsim_weak_shape; default slab */
    int32_t reserved;      /**< 0 */
} surfsim_weak_zone;

/** A NULL struct stands for its defaults. */
typedef struct surfsim_tectonics_params {
    size_t size;
    const surfsim_tectonics_box *box; /**< one of these two is required */
    const surfsim_tetrahedra *mesh;
    const surfsim_tectonics_model *model;
    const surfsim_remeshing *remeshing;
    const surfsim_geotherm *geotherm;
    const surfsim_rock *rocks; /**< default NULL: one default rock */
    size_t rock_count;
    const surfsim_rock_layer *layers; /**< default NULL: the mesh's rocks, or rock 0 */
    size_t layer_count;
    const surfsim_weak_zone *weak_zones; /**< default NULL: none */
    size_t weak_zone_count;
    uint32_t markers_per_element; /**< they carry the rocks; default 4 */
    uint32_t seed;                /**< for their places; default 1 */
} surfsim_tectonics_params;

/** Where to stop: after the first step that reaches either limit. Steps are never shortened. */
typedef struct surfsim_tectonics_goal {
    size_t size;
    double time_s;            /**< from the start; default INFINITY */
    uint64_t time_steps;      /**< from the start; default UINT64_MAX */
    int32_t whole_intervals;  /**< nonzero goes on from `time_s` to the end of a check interval */
    int32_t pauses_at_remesh; /**< nonzero gives SURFSIM_PAUSED after each remesh */
} surfsim_tectonics_goal;

typedef struct surfsim_tectonics_info {
    size_t size;
    uint64_t time_steps, remeshes;
    uint64_t element_steps; /**< the elements of each step, summed */
    double time_s;
    double time_step_s; /**< of the next step */
    size_t node_count, element_count, marker_count, rock_count, field_count;
} surfsim_tectonics_info;

/** Means are weighted by volume. */
typedef struct surfsim_tectonics_totals {
    size_t size;
    double volume_m3, rock_volume_m3[SURFSIM_MAX_ROCKS];
    double mean_stress_pa[6], mean_plastic_strain, mean_temperature_k;
    double lowest_top_m, highest_top_m;
    /** By surfsim_wall: the stress along a side's axis, summed over that side. */
    double wall_force_n[6];
    /** The same on x0, x1, y0 and y1, less the vertical stress: what drives the plate. */
    double plate_force_n[4];
} surfsim_tectonics_totals;

SURFSIM_API void surfsim_rock_init(surfsim_rock *rock, size_t size);
SURFSIM_API void surfsim_tectonics_model_init(surfsim_tectonics_model *model, size_t size);
SURFSIM_API void surfsim_remeshing_init(surfsim_remeshing *remeshing, size_t size);
SURFSIM_API void surfsim_tectonics_box_init(surfsim_tectonics_box *box, size_t size);
SURFSIM_API void surfsim_tetrahedra_init(surfsim_tetrahedra *mesh, size_t size);
SURFSIM_API void surfsim_geotherm_init(surfsim_geotherm *geotherm, size_t size);
SURFSIM_API void surfsim_weak_zone_init(surfsim_weak_zone *zone, size_t size);
SURFSIM_API void surfsim_tectonics_params_init(surfsim_tectonics_params *params, size_t size);
SURFSIM_API void surfsim_tectonics_goal_init(surfsim_tectonics_goal *goal, size_t size);

/** A device without double precision gives SURFSIM_ERR_NO_DEVICE. */
SURFSIM_API surfsim_status surfsim_tectonics_create(surfsim_context *ctx,
                                                    const surfsim_tectonics_params *params,
                                                    surfsim_tectonics **out);
SURFSIM_API void surfsim_tectonics_destroy(surfsim_tectonics *tectonics);

/** Runs until the first step that reaches `time_s` from the start. Where it stops changes no bit of
 * what follows. The mesh is tested at the start of a check interval, so a run that stops between
 * two intervals still shows the old mesh. With SURFSIM_ERR_DIVERGED the message names the step and
 * the element, and the state is that of the step before. */
SURFSIM_API surfsim_status surfsim_tectonics_advance(surfsim_tectonics *tectonics, double time_s);
/** The same, with other ways to stop. */
SURFSIM_API surfsim_status surfsim_tectonics_advance_to(surfsim_tectonics *tectonics,
                                                        const surfsim_tectonics_goal *goal);

SURFSIM_API surfsim_status surfsim_tectonics_describe(surfsim_tectonics *tectonics,
                                                      surfsim_tectonics_info *out);
/** Reads the whole state, which costs as much as a few steps. */
SURFSIM_API surfsim_status surfsim_tectonics_measure(surfsim_tectonics *tectonics,
                                                     surfsim_tectonics_totals *out);

/** Fields are derived, in the caller's numbering until a remesh makes a new one. shape[0] counts
 * the nodes or elements, each with its components together; float64 unless marked.
 * - Nodes: "position" (3), "velocity" (3), "temperature", "boundary" (uint32).
 * - Elements: "corners" (4, uint32), "stress" (6), "strain" (6), "strain_rate" (6),
 *   "plastic_strain", "viscosity" (by the creep law), "density", "volume", "material" (uint32: the
 *   rock with most markers), "fractions" (one for each rock).
 * - With `keeps_means`, over the latest check interval or as much of it as has run:
 *   "mean_velocity" (3, nodes), "mean_stress" (6), "mean_strain_rate" (6) and
 *   "mean_plastic_strain_rate". Before a mesh's first step they are the present values, or 0. */
SURFSIM_API surfsim_status surfsim_tectonics_field(const surfsim_tectonics *tectonics, size_t index,
                                                   surfsim_field_info *out);
SURFSIM_API surfsim_status surfsim_tectonics_map(surfsim_tectonics *tectonics, const char *name,
                                                 surfsim_view *out);
SURFSIM_API void surfsim_tectonics_unmap(surfsim_tectonics *tectonics, surfsim_view *view);
SURFSIM_API surfsim_fields *surfsim_tectonics_fields(surfsim_tectonics *tectonics);

SURFSIM_API surfsim_status surfsim_tectonics_save(surfsim_tectonics *tectonics,
                                                  surfsim_write_fn *write, void *user);
SURFSIM_API surfsim_status surfsim_tectonics_load(surfsim_context *ctx, surfsim_read_fn *read,
                                                  void *user, surfsim_tectonics **out);

#ifdef __cplusplus
}
#endif
#endif
