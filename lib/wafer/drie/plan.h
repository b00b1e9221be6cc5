/* All that decides a dry etch. The plain etches are recipes of one cycle and one phase. */
#ifndef SS_WAFER_DRIE_PLAN_H
#define SS_WAFER_DRIE_PLAN_H

#include "cl/wafer/drie/layout.h"
#include "wafer/state.h"

enum {
    SS_FILM_ROW = SS_MAX_LAYERS,
    SS_MAX_PHASES = 1 << 12,
    SS_MAX_RAYS = 1 << 12
};

typedef struct ss_dry_rate {
    double neutral_um_per_s, ion_um_per_s, sticking;
} ss_dry_rate;

typedef struct ss_dry_setting {
    double time_s;
    ss_dry_rate rates[SS_MAX_LAYERS + 1]; /* for each of the wafer's layers, and the film */
} ss_dry_setting;

typedef struct ss_dry_phase {
    bool passivates;
    ss_dry_setting ends[2]; /* in the first cycle and in the last */
} ss_dry_phase;

typedef struct ss_dry_plan {
    ss_dry_phase *phases; /* released by free() */
    size_t phase_count;
    double ion_exponents[2];
    uint32_t cycles, pause_every, rays, seed;
    uint32_t transport; /* a TRANSPORT_ value */
    int32_t side;
    bool strip_film;
    bool lined_walls;   /* films may stand in the silicon, so spheres must not reach through them */
    bool whole_spheres; /* no difference sets; for tests and benchmarks */
} ss_dry_plan;

/* These check the caller's parameters. Free `out->phases` whether or not they succeed. */
surfsim_status ss_bosch_plan(const surfsim_wafer *wafer, const surfsim_bosch_params *params,
                             ss_dry_plan *out);
surfsim_status ss_isotropic_plan(const surfsim_wafer *wafer,
                                 const surfsim_isotropic_etch_params *params, ss_dry_plan *out);
surfsim_status ss_directional_plan(const surfsim_wafer *wafer,
                                   const surfsim_directional_etch_params *params, ss_dry_plan *out);

/* Fills one end of the plan's phases, making them if there are none yet. */
surfsim_status ss_read_cycle(const surfsim_wafer *wafer, const surfsim_bosch_cycle *cycle, int end,
                             ss_dry_plan *plan);
/* Refuses NaN, infinity and negative numbers. `of` names a material. */
surfsim_status ss_require_rate(surfsim_context *ctx, const char *name, const char *of,
                               double value);
surfsim_status ss_check_ion_exponent(surfsim_context *ctx, double exponent);
/* Refuses rates and times that come to far more than any wafer. */
surfsim_status ss_check_depths(const surfsim_wafer *wafer, const ss_dry_plan *plan);

/* The ramped values in a cycle, counting from 0. */
ss_dry_setting ss_setting_in(const ss_dry_plan *plan, size_t phase, uint32_t cycle);
double ss_ion_exponent_in(const ss_dry_plan *plan, uint32_t cycle);
/* The most that one cycle could take off a layer. */
double ss_loss_per_cycle_um(const ss_dry_plan *plan, size_t layer);

#endif
