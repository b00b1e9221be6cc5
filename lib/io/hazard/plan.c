#include "io/hazard/plan.h"

#include "io/hazard/vents.h"
#include "io/runner/fingerprint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BATCH = 1 << 16 /* that surfsim_lava_batch takes */
};

static surfsim_status read_class(ssio_job *job, const ssio_node *item, ssio_hazard_class *out)
{
    const ssio_node *rate = NULL;
    const ssio_field fields[] = {
        {"rate", .node = &rate},
        {"frequency", .number = &out->probability, .range = SSIO_NOT_NEGATIVE}};
    SS_TRY(ssio_read_fields(job->ctx, item, fields, SS_COUNT(fields)));
    if (!rate)
        return ssio_node_fail(job->ctx, item,
                              "the class has no rates; add one such as "
                              "\"rate: {volume: 4 Mm3, duration: 10 d, peak: 0.3}\"");
    return ssio_lava_read_rates(job, rate, &out->rates);
}

static int compare_longest_first(const void *left, const void *right)
{
    const ssio_hazard_class *a = left, *b = right;
    const double longer_s =
        a->rates.times_s[a->rates.count - 1] - b->rates.times_s[b->rates.count - 1];
    const double larger_m3 =
        ssio_lava_rates_volume_m3(&a->rates) - ssio_lava_rates_volume_m3(&b->rates);
    const double lead = longer_s != 0 ? longer_s : larger_m3;
    return lead > 0 ? -1 : lead < 0 ? 1 : SS_ORDER(a->number, b->number);
}

static surfsim_status read_classes(ssio_job *job, const ssio_node *list, ssio_hazard_plan *plan)
{
    SS_TRY(SSIO_ALLOC(job->ctx, plan->classes, list->count));
    size_t number = 0;
    double total = 0;
    for (const ssio_node *item = list->first; item; item = item->next) {
        ssio_hazard_class *class = &plan->classes[plan->class_count++];
        *class = (ssio_hazard_class){.number = ++number, .probability = 1};
        SS_TRY(read_class(job, item, class));
        total += class->probability;
        if (class->probability == 0) {
            ssio_lava_rates_release(&class->rates);
            plan->class_count--;
        }
    }
    SS_TRY(ssio_hazard_check_weights(job->ctx, list, "frequency"));
    if (total == 0 || isinf(total))
        return ssio_node_fail(job->ctx, list,
                              "the classes' frequencies add up to %g; the sum must be finite and "
                              "above 0",
                              total);
    for (size_t i = 0; i < plan->class_count; i++)
        plan->classes[i].probability /= total;
    qsort(plan->classes, plan->class_count, sizeof *plan->classes, compare_longest_first);
    return SURFSIM_OK;
}

static surfsim_status read_period(surfsim_context *ctx, const ssio_node *map,
                                  ssio_hazard_plan *plan)
{
    const ssio_field fields[] = {
        {"years", .number = &plan->years, .range = SSIO_POSITIVE, .required = true},
        {"eruptions_per_year", .number = &plan->eruptions_per_year, .range = SSIO_POSITIVE,
         .required = true}};
    return ssio_read_fields(ctx, map, fields, SS_COUNT(fields));
}

static surfsim_status check_barriers(surfsim_context *ctx, const ssio_lava_setting *setting)
{
    for (size_t i = 0; i < setting->barrier_count; i++)
        if (setting->barriers[i].start_s > 0)
            return ssio_node_fail(ctx, setting->barriers[i].node,
                                  "the barriers of a hazard map stand from the beginning, so they "
                                  "take no \"start\"");
    return SURFSIM_OK;
}

static surfsim_status check_end(surfsim_context *ctx, const ssio_node *root,
                                const ssio_hazard_plan *plan)
{
    const surfsim_lava_model *model = &plan->setting.model;
    if (plan->end_s < model->time_step_s)
        return ssio_node_fail(ctx, ssio_node_find(root, "end"),
                              "end must be a time step, %g s, or more", model->time_step_s);
    if (isinf(plan->end_s) && model->cooling * model->emissivity == 0)
        return ssio_node_fail(ctx, ssio_node_find(root, "parameters"),
                              "lava that does not cool may creep for ever; give \"end\"");
    return SURFSIM_OK;
}

/* The keys that change no eruption are left out, so that a run may resume with others. */
static surfsim_status take_fingerprint(const ssio_job *job, const ssio_node *root, uint64_t *digest)
{
    for (const ssio_node *key = root->first; key; key = key->next)
        if (strcmp(key->key, "batch") != 0 && strcmp(key->key, "within") != 0)
            SS_TRY(ssio_fingerprint_tree(job->ctx, digest, job->path, key));
    return SURFSIM_OK;
}

static surfsim_status read_plan(ssio_job *job, const ssio_node *root, ssio_hazard_plan *plan)
{
    const ssio_node *vents = root, *classes = root, *period = NULL;
    plan->end_s = INFINITY;
    const ssio_field own[] = {
        {"vents", .list = &vents, .required = true},
        {"classes", .list = &classes, .required = true},
        {"within", .map = &period},
        {"batch", .integer = &plan->batch, .range = SSIO_POSITIVE},
        {"end", .number = &plan->end_s, .quantity = SSIO_TIME_S, .range = SSIO_POSITIVE}};
    SS_TRY(ssio_lava_read_setting(job, root, own, SS_COUNT(own), &plan->setting));
    if (plan->batch > MOST_BATCH)
        return ssio_node_fail(job->ctx, ssio_node_find(root, "batch"),
                              "batch is %d; it must be at most %d", plan->batch, MOST_BATCH);
    SS_TRY(check_end(job->ctx, root, plan));
    SS_TRY(check_barriers(job->ctx, &plan->setting));
    SS_TRY(ssio_hazard_read_vents(job, vents, &plan->setting.terrain, &plan->vents));
    SS_TRY(read_classes(job, classes, plan));
    if (ssio_hazard_eruption_count(plan) > SSIO_MOST_ERUPTIONS)
        return ssio_node_fail(job->ctx, vents,
                              "%zu vents in %zu classes make over %d eruptions, which is the limit",
                              plan->vents.count, plan->class_count, SSIO_MOST_ERUPTIONS);
    if (period)
        SS_TRY(read_period(job->ctx, period, plan));
    return take_fingerprint(job, root, &plan->fingerprint);
}

surfsim_status ssio_hazard_plan_read(ssio_job *job, const ssio_node *root, void **plan)
{
    ssio_hazard_plan *hazard;
    SS_TRY(SSIO_ALLOC(job->ctx, hazard, 1));
    *plan = hazard;
    return read_plan(job, root, hazard);
}

void ssio_hazard_plan_destroy(void *plan)
{
    ssio_hazard_plan *hazard = plan;
    ssio_lava_setting_release(&hazard->setting);
    ssio_hazard_vents_release(&hazard->vents);
    for (size_t i = 0; i < hazard->class_count; i++)
        ssio_lava_rates_release(&hazard->classes[i].rates);
    free(hazard->classes);
    free(hazard);
}
