/* Process steps that erode a wafer's voxels: the Bosch process, and plain etches that are selective
 * by material. They fail, pause, resume and are cancelled as the steps of wafer.h do.
 *
 * Every flux is 1 on an open flat wafer, so a rate is what such a wafer would show. Arrays and
 * names are needed only during the call. */
#ifndef SURFSIM_DRY_ETCH_H
#define SURFSIM_DRY_ETCH_H

#include <surfsim/wafer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum surfsim_phase_kind {
    SURFSIM_PHASE_ETCH = 0,
    SURFSIM_PHASE_PASSIVATE = 1
} surfsim_phase_kind;

/** How neutrals reach a surface. The last two are quick, and overstate lag. */
typedef enum surfsim_transport {
    SURFSIM_TRANSPORT_REEMISSION = 0, /**< what does not stick flies on */
    SURFSIM_TRANSPORT_DIRECT = 1,     /**< a shadow test: the view factor of the sky */
    SURFSIM_TRANSPORT_SOLID_ANGLE = 2 /**< a shadow test: the sky's solid angle over 2 pi */
} surfsim_transport;

/** What a plasma does to one material. This struct never grows. */
typedef struct surfsim_plasma_rate {
    const char *material;
    double neutral_um_per_s; /**< acts in all directions */
    double ion_um_per_s;
    double sticking; /**< the share of arriving neutrals that is lost, 0 to 1 */
} surfsim_plasma_rate;

/** One phase of a cycle. In an array, all have the same `size`. */
typedef struct surfsim_bosch_phase {
    size_t size;
    double time_s;
    surfsim_plasma_rate film; /**< the passivation's growth, or its removal; `material` is unused */
    const surfsim_plasma_rate *rates; /**< of an etch: "silicon" and every other material there */
    size_t rate_count;
    int32_t kind;     /**< a surfsim_phase_kind; default etch */
    int32_t reserved; /**< 0 */
} surfsim_bosch_phase;

/** This struct never grows. */
typedef struct surfsim_selectivity {
    const char *material; /**< NULL: every material that is not named */
    double ratio;         /**< silicon's depth over this material's loss; may be INFINITY */
} surfsim_selectivity;

/** One cycle: either its phases, or the figures that scale the default pair of phases. The
 * defaults belong to no real machine. */
typedef struct surfsim_bosch_cycle {
    size_t size;
    const surfsim_bosch_phase *phases; /**< default none: the figures below apply */
    size_t phase_count;
    double ion_exponent; /**< ions come with density cos^m of their angle; default 1000 */

    double depth_um;    /**< of one cycle in an open field; default 0.3 */
    double undercut_um; /**< likewise, at most `depth_um`; default NaN: 0.9 of the depth */
    double sticking;    /**< of the etchant on silicon, which sets the lag; default 0.2 */
    const surfsim_selectivity *selectivities; /**< default: 75 for "resist" */
    size_t selectivity_count;
} surfsim_bosch_cycle;

typedef struct surfsim_bosch_params {
    size_t size;
    const surfsim_bosch_cycle *cycle; /**< default NULL: the default cycle */
    /** Default NULL. Otherwise every number runs linearly from `cycle` to this, which has the same
     * phases and materials in the same order. */
    const surfsim_bosch_cycle *last_cycle;
    uint32_t cycles; /**< required */
    uint32_t
        pause_every_cycles; /**< returns SURFSIM_PAUSED after so many cycles; default 0: never */
    uint32_t rays;          /**< from each surface voxel; a multiple of 16, default 32 */
    uint32_t seed;
    int32_t transport;  /**< a surfsim_transport; default re-emission */
    int32_t strip_film; /**< nonzero removes the old passivation before each new one */
    int32_t side;       /**< top (the default) or bottom */
    int32_t reserved;   /**< 0 */
} surfsim_bosch_params;

/** This struct never grows. */
typedef struct surfsim_etch_rate {
    const char *material;
    double rate_um_per_s;
} surfsim_etch_rate;

typedef struct surfsim_isotropic_etch_params {
    size_t size;
    const surfsim_etch_rate *rates; /**< required; other materials are not etched */
    size_t rate_count;
    double time_s;    /**< required */
    int32_t side;     /**< a surfsim_side; default top */
    int32_t reserved; /**< 0 */
} surfsim_isotropic_etch_params;

typedef struct surfsim_directional_etch_params {
    size_t size;
    const surfsim_etch_rate *rates; /**< required; other materials are not etched */
    size_t rate_count;
    double time_s;       /**< required */
    double ion_exponent; /**< as in surfsim_bosch_cycle; default INFINITY: straight down */
    int32_t side;        /**< top (the default) or bottom */
    int32_t reserved;    /**< 0 */
} surfsim_directional_etch_params;

/** The latest step of this header, finished or not. */
typedef struct surfsim_dry_etch_report {
    size_t size;
    double time_s;           /**< process time so far */
    double passivation_um;   /**< the thickest that it has been */
    uint64_t cycles;         /**< whole ones so far */
    uint64_t time_steps;     /**< times that the surface has moved */
    uint64_t surface_voxels; /**< now */
    int32_t finished;
    int32_t reserved;
} surfsim_dry_etch_report;

SURFSIM_API void surfsim_bosch_phase_init(surfsim_bosch_phase *phase, size_t size);
SURFSIM_API void surfsim_bosch_cycle_init(surfsim_bosch_cycle *cycle, size_t size);
SURFSIM_API void surfsim_bosch_params_init(surfsim_bosch_params *params, size_t size);
SURFSIM_API void surfsim_isotropic_etch_params_init(surfsim_isotropic_etch_params *params,
                                                    size_t size);
SURFSIM_API void surfsim_directional_etch_params_init(surfsim_directional_etch_params *params,
                                                      size_t size);

/** Deep reactive ion etching. The passivation has no volume, and is gone when the step ends. */
SURFSIM_API surfsim_status surfsim_wafer_bosch(surfsim_wafer *wafer,
                                               const surfsim_bosch_params *params);
/** Etches at the same rate wherever a liquid or gas can get to from `side`, as HF or XeF2 does. */
SURFSIM_API surfsim_status
surfsim_wafer_isotropic_etch(surfsim_wafer *wafer, const surfsim_isotropic_etch_params *params);
/** Etches what ions can see, as in clearing a film from the floor of a trench. */
SURFSIM_API surfsim_status
surfsim_wafer_directional_etch(surfsim_wafer *wafer, const surfsim_directional_etch_params *params);

SURFSIM_API void surfsim_wafer_dry_etch_report(const surfsim_wafer *wafer,
                                               surfsim_dry_etch_report *out);

#ifdef __cplusplus
}
#endif
#endif
