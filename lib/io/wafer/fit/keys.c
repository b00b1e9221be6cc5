/* Which steps of a wafer recipe a fit simulates, and which of their numbers it can vary. */
#include "core/ascii.h"
#include "io/wafer/fit/depths.h"
#include "io/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    ssio_fittable kind;
} NUMBERS[] = {
    {"depth_per_cycle", {SSIO_LENGTH_UM, "µm", .high = INFINITY}},
    {"undercut", {SSIO_LENGTH_UM, "µm", .high = INFINITY}},
    {"selectivity", {SSIO_PLAIN_NUMBER, "", .high = INFINITY}},
    {"sticking", {SSIO_PLAIN_NUMBER, "", .low = 0.001, .high = 1}},
    {"ion_exponent", {SSIO_PLAIN_NUMBER, "", .low = 1, .high = INFINITY}},
    {"time", {SSIO_TIME_S, "s", .high = INFINITY}},
    {"neutral", {SSIO_RATE_UM_PER_S, "µm/s", .high = INFINITY}},
    {"ion", {SSIO_RATE_UM_PER_S, "µm/s", .high = INFINITY}},
};

/* The N of "steps.N.rest", or 0. `*rest` lacks the step's kind. */
static size_t split_key(const char *key, const char **rest)
{
    static const char steps[] = "steps.", kind[] = "bosch.";
    *rest = "";
    if (strncmp(key, steps, strlen(steps)) != 0)
        return 0;
    char *end;
    const long number = strtol(key + strlen(steps), &end, 10);
    if (number < 1 || *end != '.')
        return 0;
    *rest = end + 1 + (strncmp(end + 1, kind, strlen(kind)) == 0 ? strlen(kind) : 0);
    return (size_t)number;
}

static bool has_part(const char *path, const char *part)
{
    const size_t length = strlen(part);
    for (const char *at = strstr(path, part); at; at = strstr(at + 1, part))
        if ((at == path || at[-1] == '.') && (!at[length] || strchr(".=", at[length])))
            return true;
    return false;
}

static surfsim_status choose_etch(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                  const ssio_key_list *vary, size_t *index)
{
    const char *rest;
    const size_t named = vary->count > 0 ? split_key(vary->keys[0], &rest) : 0;
    size_t count = 0;
    for (size_t i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].kind != &ssio_bosch_step)
            continue;
        *index = i;
        count++;
        if (i + 1 == named)
            return SURFSIM_OK;
    }
    if (count == 0)
        return ssio_node_fail(ctx, plan->steps[0].node, "the recipe has no bosch step to fit");
    if (count > 1)
        return ssio_node_fail(ctx, plan->steps[*index].node,
                              "the recipe has %zu bosch steps; name the values to fit in one of "
                              "them, as in --vary steps.%zu.sticking",
                              count, *index + 1);
    return SURFSIM_OK;
}

/* The mask is the last before the etch on the same face. */
static surfsim_status choose_mask(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                  ssio_depth_fit *fit)
{
    const ssio_step *etch = &plan->steps[fit->etch_index];
    for (size_t i = fit->etch_index; i-- > 0;) {
        const ssio_step *step = &plan->steps[i];
        if (step->kind != &ssio_mask_step || !(step->mask.side & etch->bosch.params.side))
            continue;
        fit->mask_index = i;
        if (fit->etch_index > 1)
            ssio_warn(ctx,
                      "the fit etches a blank wafer by step %zu under the film of step %zu, and "
                      "leaves out the other steps before it",
                      etch->number, step->number);
        return SURFSIM_OK;
    }
    return ssio_node_fail(ctx, etch->node,
                          "a fit needs a mask step before this one and on the same face, for the "
                          "mask's material and thickness");
}

/* Counting from 1, the phase that takes the most silicon; 0 if none takes any by neutrals. */
static size_t main_phase(const surfsim_bosch_cycle *cycle, const char **silicon)
{
    size_t best = 0;
    double most_um = 0;
    for (size_t i = 0; i < cycle->phase_count; i++) {
        const surfsim_bosch_phase *phase = &cycle->phases[i];
        for (size_t r = 0; r < phase->rate_count; r++) {
            const double depth_um = phase->rates[r].neutral_um_per_s * phase->time_s;
            if (ss_alike(phase->rates[r].material, "silicon") && depth_um > most_um) {
                best = i + 1;
                most_um = depth_um;
                *silicon = phase->rates[r].material;
            }
        }
    }
    return best;
}

static surfsim_status choose_defaults(surfsim_context *ctx, const ssio_step *etch,
                                      ssio_key_list *vary)
{
    const bool has_phases = etch->bosch.params.cycle->phase_count > 0;
    const char *silicon = "";
    const size_t phase = main_phase(etch->bosch.params.cycle, &silicon);
    if (has_phases && phase == 0)
        return ssio_node_fail(ctx, etch->node,
                              "no phase etches silicon by neutrals; name what to fit with --vary");
    char within[64] = "";
    if (has_phases)
        ssio_format(within, sizeof within, "phases.%zu.rates.%s.", phase, silicon);
    const char *const names[] = {has_phases ? "neutral" : "depth_per_cycle", "sticking"};
    /* The quick kinds of transport have no use for sticking. */
    vary->count = etch->bosch.params.transport == SURFSIM_TRANSPORT_REEMISSION ? 2 : 1;
    for (size_t i = 0; i < SS_COUNT(names); i++)
        ssio_format(vary->keys[i], SSIO_KEY_BYTES, "steps.%zu.%s%s", etch->number, within,
                    names[i]);
    return SURFSIM_OK;
}

surfsim_status ssio_choose_keys(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                ssio_key_list *vary, ssio_depth_fit *fit)
{
    SS_TRY(choose_etch(ctx, plan, vary, &fit->etch_index));
    SS_TRY(choose_mask(ctx, plan, fit));
    if (vary->count == 0)
        SS_TRY(choose_defaults(ctx, &plan->steps[fit->etch_index], vary));
    for (size_t i = 0; i < vary->count; i++) {
        fit->varies_depth |= has_part(vary->keys[i], "depth_per_cycle");
        fit->varies_undercut |= has_part(vary->keys[i], "undercut");
    }
    return SURFSIM_OK;
}

/* The start of a figure that the recipe leaves out, and the bounds that depth and undercut set for
 * each other. */
static void relate_to_step(const ssio_depth_fit *fit, const ssio_step *etch, const char *name,
                           ssio_fittable *kind)
{
    const surfsim_bosch_params *bosch = &etch->bosch.params;
    const surfsim_bosch_cycle *first = bosch->cycle;
    const surfsim_bosch_cycle *last = bosch->last_cycle ? bosch->last_cycle : first;
    const bool guesses_depth = fit->varies_depth && !ssio_node_find(etch->node, "depth_per_cycle");
    const double least_um = fmin(first->depth_um, last->depth_um);
    const double depth_um = guesses_depth ? fit->deepest_um / bosch->cycles : least_um;
    const double undercut_share =
        fmax(first->undercut_um / first->depth_um, last->undercut_um / last->depth_um);
    if (strcmp(name, "ion_exponent") == 0)
        kind->guess = first->ion_exponent;
    if (has_part(name, "silicon.sticking"))
        kind->guess = first->sticking;
    if (first->phase_count > 0)
        return;
    if (strcmp(name, "sticking") == 0) {
        kind->guess = first->sticking;
    } else if (strcmp(name, "depth_per_cycle") == 0) {
        kind->guess = depth_um;
        if (!fit->varies_undercut && undercut_share > 0)
            kind->low = fmax(first->undercut_um * fmax(last->depth_um / first->depth_um, 1),
                             last->undercut_um * fmax(first->depth_um / last->depth_um, 1));
    } else if (strcmp(name, "undercut") == 0) {
        kind->guess = 0.9 * depth_um;
        if (!fit->varies_depth)
            kind->high = fmax(first->depth_um, last->depth_um);
    }
}

surfsim_status ssio_describe_key(ssio_job *job, const void *plan, const void *data, const char *key,
                                 ssio_fittable *out)
{
    const ssio_depth_fit *fit = data;
    const ssio_step *etch = &((const ssio_wafer_plan *)plan)->steps[fit->etch_index];
    const char *rest;
    if (split_key(key, &rest) != etch->number)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                         "only the numbers of the bosch step can vary; their paths start with "
                         "\"steps.%zu.\"",
                         etch->number);
    const char *dot = strrchr(rest, '.');
    ssio_suggestion names = {.given = dot ? dot + 1 : rest};
    for (size_t i = 0; i < SS_COUNT(NUMBERS); i++) {
        ssio_suggestion_offer(&names, NUMBERS[i].name);
        if (has_part(rest, NUMBERS[i].name)) {
            *out = NUMBERS[i].kind;
            relate_to_step(fit, etch, rest, out);
            return SURFSIM_OK;
        }
    }
    char advice[SSIO_MESSAGE_BYTES];
    ssio_suggestion_text(&names, advice, sizeof advice);
    return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                     "\"%.80s\" is no number that can be fitted; %s", names.given, advice);
}
