/* Shorthand for dry etches. Openings are centred on the origin, and with mirror sides the window
 * holds a quarter of a hole or half of a trench. */
#ifndef TEST_PLASMA_H
#define TEST_PLASMA_H

#include "wafer/drie/step.h"
#include "wafer/etching.h"

#include <surfsim/profile.h>

typedef enum feature {
    TRENCH,
    HOLE,
    SQUARE
} feature;

/* In µm. What is 0 is left out, or takes a default. */
typedef struct sample {
    feature feature;
    double cell, width, pitch, mask;
    double length;    /* of the window along a trench; default two cells */
    double thickness; /* default 60 */
    double oxide_depth, oxide;
    double turn_deg;
    bool whole, periodic; /* the window holds the whole opening */
    surfsim_side side;
} sample;

/* The mask is of resist. */
surfsim_wafer *make_sample(sample spec);

/* The default recipe, written out so that a test can change it. It strips its film. */
enum {
    SILICON,
    RESIST,
    OXIDE
};
typedef struct recipe {
    surfsim_plasma_rate rates[3];
    surfsim_bosch_phase phases[2];
    surfsim_bosch_cycle cycle;
    surfsim_bosch_params params;
} recipe;

void default_recipe(recipe *made, uint32_t cycles);
void set_all_sticking(recipe *made, double sticking);
void bosch(surfsim_wafer *wafer, const recipe *made);
void etch_isotropically(surfsim_wafer *wafer, const char *material, double depth,
                        surfsim_side side);
void etch_directionally(surfsim_wafer *wafer, const char *material, double depth);
surfsim_dry_etch_report dry_report(const surfsim_wafer *wafer);

/* Across the opening at the origin. */
surfsim_profile profile_of(surfsim_wafer *wafer, double direction_deg, surfsim_side side);
/* Makes the sample, etches it and destroys it. */
surfsim_profile etched_profile(sample spec, const recipe *made);

/* The simulator on a wafer that it does not change. It must not be moved once begun. */
typedef struct bench {
    ss_dry_plan plan;
    ss_etcher etcher;
} bench;

void begin_bench(bench *made, const surfsim_wafer *wafer, const recipe *given);
void end_bench(bench *made);
/* Lists the surface again after ss_erode(). */
void relist(ss_etcher *etcher);
/* Release with test_free. */
void *read_all(const ss_buffer *buffer, size_t bytes);

#endif
