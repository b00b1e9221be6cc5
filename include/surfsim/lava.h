/* Lava flows on a terrain, by the SCIARA-fv2 cellular automaton.
 *
 * x and y are map coordinates in metres, east and north. Grids are stored row by row from the
 * north-west corner. Arrays are needed only during the call that takes them. */
#ifndef SURFSIM_LAVA_H
#define SURFSIM_LAVA_H

#include <surfsim/context.h>
#include <surfsim/field.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_lava surfsim_lava;

typedef enum surfsim_precision {
    SURFSIM_PRECISION_BEST = 0, /**< double where the device has it */
    SURFSIM_PRECISION_SINGLE = 1,
    SURFSIM_PRECISION_DOUBLE = 2
} surfsim_precision;

typedef enum surfsim_lava_rule {
    SURFSIM_LAVA_RULE_STANDARD = 0, /**< the authors' program's; it favours the grid's axes */
    SURFSIM_LAVA_RULE_ISOTROPIC = 1 /**< their paper's */
} surfsim_lava_rule;

/** Square cells. Lava that gets to the outer ring, or next to a NaN, leaves the map. This struct
 * never grows. */
typedef struct surfsim_terrain {
    const double *height_m; /**< NaN where unknown */
    int64_t columns, rows;
    double corner_m[2]; /**< x, y of the south-west corner */
    double cell_m;
} surfsim_terrain;

/** The defaults are those of Spataro et al. (2010) for Etna, on cells of 10 m. Parameters hold for
 * the cell size and the time step that they were calibrated with. */
typedef struct surfsim_lava_model {
    size_t size;
    double time_step_s;              /**< default 120 */
    double solid_temperature_k;      /**< default 1143 */
    double vent_temperature_k;       /**< default 1360 */
    double solid_relaxation;         /**< above 0, at most 1; default 0.5 */
    double vent_relaxation;          /**< likewise; default 0.95 */
    double solid_critical_height_m;  /**< default 40 */
    double vent_critical_height_m;   /**< above 0, at most the former; default 1.5 */
    double cooling;                  /**< a factor on radiation, 0 or more; default 2.8 */
    double density_kg_per_m3;        /**< default 2600 */
    double specific_heat_j_per_kg_k; /**< default 1150 */
    double emissivity;               /**< default 0.9 */
    double stefan_boltzmann;         /**< in W/(m² K⁴); default 5.68e-8 */
    double clock_offset_s; /**< the vents' time at the start; default 0. SCIARA's is one step */
} surfsim_lava_model;

/** A vent, or a fissure whose cells share the rate equally. This struct never grows. */
typedef struct surfsim_vent {
    const double *xy_m; /**< one point, or a line through several */
    size_t point_count;
    /** The rate is linear between these times, and 0 outside them. They never fall; a time that is
     * given twice makes a jump. */
    const double *times_s;
    const double *rates_m3_per_s;
    size_t time_count; /**< at least 2 */
} surfsim_vent;

typedef struct surfsim_barrier {
    size_t size;
    const double *xy_m; /**< a line through these points */
    size_t point_count;
    double height_m;  /**< added to the ground; negative digs a channel */
    double width_m;   /**< default 0: the thinnest that lava cannot slip through */
    int32_t filled;   /**< nonzero closes the line and raises all inside it too */
    int32_t reserved; /**< 0 */
} surfsim_barrier;

typedef struct surfsim_lava_params {
    size_t size;
    surfsim_terrain terrain;         /**< required; its heights include any solid lava */
    const surfsim_lava_model *model; /**< default NULL: the default model */
    /** Grids of lava that is there already; default NULL: none. Liquid needs its temperature. */
    const double *liquid_m, *temperature_k, *solid_m;
    int32_t precision;   /**< a surfsim_precision; default best */
    int32_t rule;        /**< a surfsim_lava_rule; default standard */
    int32_t whole_space; /**< nonzero visits every cell in every step: the same bits, slowly */
    int32_t reserved;    /**< 0 */
} surfsim_lava_params;

/** emitted = liquid + solid + lost, where lava that was there at first counts as emitted. */
typedef struct surfsim_lava_info {
    size_t size;
    uint64_t time_steps;
    double time_s; /**< their number times the time step */
    double emitted_m3, liquid_m3, solid_m3, lost_m3;
    uint64_t covered_cells;
    int64_t bounds[4]; /**< first column, first row, and one past the last, of those cells */
    size_t field_count;
    int32_t precision; /**< single or double */
    int32_t finished;  /**< nonzero once the vents have stopped and nothing will change any more */
} surfsim_lava_info;

SURFSIM_API void surfsim_lava_model_init(surfsim_lava_model *model, size_t size);
SURFSIM_API void surfsim_barrier_init(surfsim_barrier *barrier, size_t size);
SURFSIM_API void surfsim_lava_params_init(surfsim_lava_params *params, size_t size);

SURFSIM_API surfsim_status surfsim_lava_create(surfsim_context *ctx,
                                               const surfsim_lava_params *params,
                                               surfsim_lava **out);
SURFSIM_API void surfsim_lava_destroy(surfsim_lava *lava);

/* These three may be called between any two steps. */

/** Its times count from the start of the run; what it would have emitted before now is left out. */
SURFSIM_API surfsim_status surfsim_lava_add_vent(surfsim_lava *lava, const surfsim_vent *vent);
/** Lava that lies there is lifted with the ground. */
SURFSIM_API surfsim_status surfsim_lava_add_barrier(surfsim_lava *lava,
                                                    const surfsim_barrier *barrier);
/** Replaces the ground under the lava of this run, barriers and all. The grid and its NaNs must be
 * the same. */
SURFSIM_API surfsim_status surfsim_lava_set_terrain(surfsim_lava *lava,
                                                    const surfsim_terrain *terrain);

/** Runs until `time_s` from the start, to the nearest step. With INFINITY it runs until the flow
 * has finished. After SURFSIM_CANCELLED another call goes on, to the same bits. */
SURFSIM_API surfsim_status surfsim_lava_advance(surfsim_lava *lava, double time_s);

SURFSIM_API surfsim_status surfsim_lava_describe(surfsim_lava *lava, surfsim_lava_info *out);

/** The fields are derived grids over the whole terrain, float32 or float64 as the precision is:
 * - "thickness" (liquid plus solid), "liquid", "solid": in m, 0 where there is none.
 * - "temperature": in K. Solid lava has the solid temperature; NaN where there is no lava.
 * - "arrival": the end of the step in which lava first came, in s; NaN where none has.
 * - "ground": the terrain with barriers and solid lava, in m. A pass may write it, which acts as a
 *   barrier does. */
SURFSIM_API surfsim_status surfsim_lava_field(const surfsim_lava *lava, size_t index,
                                              surfsim_field_info *out);
SURFSIM_API surfsim_status surfsim_lava_map(surfsim_lava *lava, const char *name,
                                            surfsim_view *out);
SURFSIM_API void surfsim_lava_unmap(surfsim_lava *lava, surfsim_view *view);
SURFSIM_API surfsim_fields *surfsim_lava_fields(surfsim_lava *lava);

SURFSIM_API surfsim_status surfsim_lava_save(surfsim_lava *lava, surfsim_write_fn *write,
                                             void *user);
SURFSIM_API surfsim_status surfsim_lava_load(surfsim_context *ctx, surfsim_read_fn *read,
                                             void *user, surfsim_lava **out);

/* Many eruptions at once, each on the untouched terrain. */

typedef struct surfsim_eruption {
    size_t size;
    const surfsim_vent *vents;
    size_t vent_count;
    const surfsim_lava_model *model; /**< default NULL: that of the surfsim_lava */
    double time_s;                   /**< when to stop; default INFINITY: once it has finished */
    uint64_t tag;                    /**< the caller's own; it comes back with the footprint */
} surfsim_eruption;

/** What an eruption left. It has the same bits as a run of its own. */
typedef struct surfsim_footprint {
    size_t size;
    uint64_t tag;
    const surfsim_lava_info *info;
    /** For each of `info->covered_cells`, in rising order: row * columns + column. */
    const uint64_t *cells;
    const double *thickness_m, *arrival_s;
} surfsim_footprint;

/** Fills in the next eruption, which arrives with its defaults, or returns false if there is none.
 * What it points to must last until the next call of either callback. */
typedef bool surfsim_eruption_fn(void *user, surfsim_eruption *next);
/** Eruptions end in any order. The struct is valid during the call. Return false to cancel. */
typedef bool surfsim_footprint_fn(void *user, const surfsim_footprint *footprint);

typedef struct surfsim_lava_batch_params {
    size_t size;
    surfsim_eruption_fn *next;  /**< required */
    surfsim_footprint_fn *done; /**< required */
    void *user;
    uint64_t expected_count; /**< for the progress callback's fraction; default 0: unknown */
    uint32_t batch;          /**< eruptions to a launch; default 0: enough to fill the device */
    uint32_t reserved;       /**< 0 */
} surfsim_lava_batch_params;

SURFSIM_API void surfsim_lava_batch_params_init(surfsim_lava_batch_params *params, size_t size);

/** Runs eruptions on the terrain and barriers of `lava`, with its precision and rule. Its own vents
 * and lava play no part, and it does not change. If the call fails or is cancelled, the eruptions
 * that `done` has not seen are dropped. */
SURFSIM_API surfsim_status surfsim_lava_batch(surfsim_lava *lava,
                                              const surfsim_lava_batch_params *params);

#ifdef __cplusplus
}
#endif
#endif
