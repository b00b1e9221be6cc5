/* A hazard recipe once it is read and checked: every vent erupts once in every class. */
#ifndef SSIO_HAZARD_PLAN_H
#define SSIO_HAZARD_PLAN_H

#include "io/lava/plan.h"

enum {
    SSIO_MOST_ERUPTIONS = 10000000
};

typedef struct ssio_hazard_vent {
    double *xy_m;
    size_t point_count;
    size_t number; /* as the user counts them, from 1 */
    double probability;
} ssio_hazard_vent;

typedef struct ssio_hazard_vents {
    ssio_hazard_vent *items; /* those whose probability is above 0 */
    size_t count;
    size_t listed_count;        /* with those of probability 0 in a list */
    double off_map_probability; /* with the items' it makes 1 */
} ssio_hazard_vents;

typedef struct ssio_hazard_class {
    ssio_lava_rates rates;
    size_t number; /* in the recipe, from 1 */
    double probability;
} ssio_hazard_class;

typedef struct ssio_hazard_plan {
    ssio_lava_setting setting;
    ssio_hazard_vents vents;
    ssio_hazard_class *classes; /* those whose frequency is above 0, longest first */
    size_t class_count;
    double end_s;                     /* INFINITY: once each flow has finished */
    double years, eruptions_per_year; /* 0 if no period is asked for */
    int32_t batch;
    uint64_t fingerprint;
} ssio_hazard_plan;

extern const ssio_model ssio_hazard_model;

/* As in ssio_model. */
surfsim_status ssio_hazard_plan_read(ssio_job *job, const ssio_node *root, void **plan);
void ssio_hazard_plan_destroy(void *plan);

/* Eruptions are numbered class by class, so that the longest start first. */
static inline size_t ssio_hazard_eruption_count(const ssio_hazard_plan *plan)
{
    return plan->vents.count * plan->class_count;
}

static inline const ssio_hazard_vent *ssio_hazard_vent_of(const ssio_hazard_plan *plan,
                                                          size_t eruption)
{
    return &plan->vents.items[eruption % plan->vents.count];
}

static inline const ssio_hazard_class *ssio_hazard_class_of(const ssio_hazard_plan *plan,
                                                            size_t eruption)
{
    return &plan->classes[eruption / plan->vents.count];
}

static inline double ssio_hazard_probability_of(const ssio_hazard_plan *plan, size_t eruption)
{
    return ssio_hazard_vent_of(plan, eruption)->probability *
           ssio_hazard_class_of(plan, eruption)->probability;
}

#endif
