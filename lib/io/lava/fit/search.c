/* Each generation of the search is a round of the job runner, and on each device one batch. Every
 * rank gets all the scores, and so draws the same next generation. */
#include "io/fit/evolution.h"
#include "io/lava/fit/flow_fit.h"
#include "io/runner/runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_RUNS = 500,
    MOST_RUNS = 1000000,
    LEAST_POPULATION = 8,
    /* A larger budget buys larger generations, which fill more devices and are misled less. */
    WANTED_GENERATIONS = 40,
    MOST_DRAWS = 10000
};

typedef struct flow_search {
    ssio_fitting *fit;
    const ssio_flow_fit *data;
    uint64_t budget;
    ssio_evolution *evolution;
    /* The round at hand. The first ends with the recipe as it was. */
    ssio_flow_trial trials[SSIO_MAX_POPULATION + 1];
    uint64_t first_job;
    ssio_flow_outcome outcome;
} flow_search;

/* The workers' side. */

typedef struct shift {
    ssio_worker *worker;
    const flow_search *search;
    surfsim_status status;
} shift;

static const surfsim_lava_model *model_of(const flow_search *search, uint64_t job)
{
    return &search->trials[job - search->first_job].model;
}

static surfsim_status score(const shift *own, uint64_t job, const uint64_t *cells, size_t count)
{
    const ssio_lava_overlap overlap = ssio_lava_fitness(own->search->data->mapped, cells, count);
    return ssio_worker_finish(own->worker, job, &overlap, sizeof overlap);
}

static bool next_eruption(void *user, surfsim_eruption *next)
{
    const shift *own = user;
    const ssio_lava_plan *plan = own->search->data->plan;
    if (!ssio_worker_next(own->worker, &next->tag))
        return false;
    next->vents = plan->vents;
    next->vent_count = plan->vent_count;
    next->time_s = plan->end_s;
    next->model = model_of(own->search, next->tag);
    return true;
}

static bool take_footprint(void *user, const surfsim_footprint *footprint)
{
    shift *own = user;
    own->status = score(own, footprint->tag, footprint->cells, footprint->info->covered_cells);
    return own->status == SURFSIM_OK;
}

static surfsim_status work_in_batch(ssio_worker *worker, const void *search)
{
    shift own = {worker, search, SURFSIM_OK};
    surfsim_lava_batch_params params;
    surfsim_lava_batch_params_init(&params, sizeof params);
    params.next = next_eruption;
    params.done = take_footprint;
    params.user = &own;
    params.expected_count = ssio_worker_share(worker);
    surfsim_lava *lava = NULL;
    surfsim_status status = ssio_lava_create(ssio_worker_context(worker),
                                             &own.search->data->plan->setting, NULL, &lava);
    if (status == SURFSIM_OK)
        status = surfsim_lava_batch(lava, &params);
    surfsim_lava_destroy(lava);
    return own.status != SURFSIM_OK ? own.status : status;
}

static surfsim_status run_singly(const shift *own, uint64_t index)
{
    ssio_job job = {.ctx = ssio_worker_context(own->worker), .path = own->search->fit->job->path};
    ssio_lava_plan plan = *own->search->data->plan;
    plan.setting.model = *model_of(own->search, index);
    surfsim_lava *lava = NULL;
    surfsim_lava_info info = {.size = sizeof info};
    uint64_t *cells = NULL;
    size_t count = 0;
    surfsim_status status = ssio_lava_simulate(&job, &plan, &lava, &info);
    if (status == SURFSIM_OK)
        status = ssio_lava_covered_cells(job.ctx, lava, &cells, &count);
    if (status == SURFSIM_OK)
        status = score(own, index, cells, count);
    free(cells);
    surfsim_lava_destroy(lava);
    return status;
}

/* For a recipe that starts with lava, or whose ground changes, which a batch cannot run. */
static surfsim_status work_singly(ssio_worker *worker, const void *search)
{
    const shift own = {worker, search, SURFSIM_OK};
    for (uint64_t index; ssio_worker_next(worker, &index);)
        SS_TRY(run_singly(&own, index));
    return SURFSIM_OK;
}

/* The caller's side. */

static surfsim_status gather(void *user, uint64_t index, const void *record, size_t bytes)
{
    flow_search *search = user;
    ssio_lava_overlap *overlap = &search->trials[index - search->first_job].overlap;
    if (bytes != sizeof *overlap)
        return ssio_fail(search->fit->job->ctx, SURFSIM_ERR_ARGUMENT,
                         "the record of an eruption is damaged");
    memcpy(overlap, record, bytes);
    return SURFSIM_OK;
}

/* The values go by way of the recipe's text, so that the fitted recipe has the very same. */
static surfsim_status make_model(const flow_search *search, ssio_flow_trial *trial)
{
    const ssio_fitting *fit = search->fit;
    trial->model = search->data->plan->setting.model;
    for (size_t j = 0; j < fit->problem.unknown_count; j++) {
        const ssio_unknown *unknown = &fit->unknowns[j];
        SS_TRY(ssio_unknown_set(fit->job->ctx, unknown, trial->x[j]));
        char *member = (char *)&trial->model + ssio_flow_fit_parameter(unknown->key)->offset;
        ssio_parse_quantity(unknown->nodes[0]->text, unknown->kind.quantity, (double *)member);
    }
    return SURFSIM_OK;
}

/* The simulator lets lava grow runnier as it cools, but a fit does so only if its recipe does. */
static bool stiffens_as_it_cools(const surfsim_lava_model *model, const surfsim_lava_model *start)
{
    return model->solid_temperature_k < model->vent_temperature_k &&
           model->solid_critical_height_m >= model->vent_critical_height_m &&
           (model->solid_relaxation <= model->vent_relaxation ||
            start->solid_relaxation > start->vent_relaxation);
}

static surfsim_status draw_trial(flow_search *search, size_t member)
{
    ssio_flow_trial *trial = &search->trials[member];
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        ssio_evolution_draw(search->evolution, member, trial->x);
        SS_TRY(make_model(search, trial));
        if (stiffens_as_it_cools(&trial->model, &search->outcome.start.model))
            return SURFSIM_OK;
    }
    return ssio_fail(
        search->fit->job->ctx, SURFSIM_ERR_ARGUMENT,
        "the bounds leave no room for lava that stiffens as it cools: at the vent the "
        "temperature and the relaxation must be higher, and the critical height lower");
}

static bool starts_within_bounds(const flow_search *search)
{
    const surfsim_lava_model *model = &search->outcome.start.model;
    for (size_t j = 0; j < search->fit->problem.unknown_count; j++) {
        const ssio_unknown *unknown = &search->fit->unknowns[j];
        const double value = ssio_lava_value(model, ssio_flow_fit_parameter(unknown->key));
        if (value < unknown->kind.low || value > unknown->kind.high)
            return false;
    }
    return true;
}

/* Gives the number of members; the budget may cut the last generation short. */
static surfsim_status draw_generation(flow_search *search, size_t *count)
{
    const ssio_flow_outcome *outcome = &search->outcome;
    const uint64_t left = search->budget - outcome->runs - (outcome->generations == 0);
    *count = left < outcome->population ? (size_t)left : outcome->population;
    for (size_t member = 0; member < *count; member++)
        SS_TRY(draw_trial(search, member));
    search->trials[*count] = outcome->start;
    return SURFSIM_OK;
}

static void judge_generation(flow_search *search, size_t count)
{
    ssio_flow_outcome *outcome = &search->outcome;
    if (outcome->generations == 0) {
        outcome->start = search->trials[count];
        outcome->keeps_start = starts_within_bounds(search);
        outcome->best = outcome->keeps_start ? outcome->start : search->trials[0];
    }
    double scores[SSIO_MAX_POPULATION];
    for (size_t member = 0; member < count; member++) {
        scores[member] = search->trials[member].overlap.fitness;
        if (scores[member] > outcome->best.overlap.fitness) {
            outcome->best = search->trials[member];
            outcome->keeps_start = false;
        }
    }
    outcome->history[outcome->generations++] = outcome->best.overlap.fitness;
    if (count == outcome->population)
        ssio_evolution_select(search->evolution, scores);
}

static surfsim_status run_generations(flow_search *search, ssio_runner *runner, size_t count)
{
    ssio_job *job = search->fit->job;
    ssio_flow_outcome *outcome = &search->outcome;
    SS_TRY(ssio_job_stage(job, "the first of %.0f eruptions", (double)search->budget));
    for (;;) {
        const size_t runs = count + (outcome->generations == 0);
        search->first_job = outcome->runs;
        SS_TRY(ssio_runner_run(runner, runs));
        outcome->runs += runs;
        judge_generation(search, count);
        if (outcome->runs == search->budget)
            return SURFSIM_OK;
        SS_TRY(ssio_job_stage(job, "fitness %.3f after %.0f of %.0f eruptions",
                              outcome->best.overlap.fitness, (double)outcome->runs,
                              (double)search->budget));
        SS_TRY(draw_generation(search, &count));
    }
}

static surfsim_status prepare(flow_search *search)
{
    const ssio_fitting *fit = search->fit;
    surfsim_context *ctx = fit->job->ctx;
    search->budget = fit->params->runs ? fit->params->runs : DEFAULT_RUNS;
    if (search->budget < 2 || search->budget > MOST_RUNS)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "a fit takes 2 to %d runs, not %.0f", MOST_RUNS,
                         (double)search->budget);
    const uint64_t share = search->budget / WANTED_GENERATIONS;
    const size_t population =
        (size_t)fmin(fmax((double)share, LEAST_POPULATION), SSIO_MAX_POPULATION);
    search->outcome.population = population;
    search->outcome.start.model = search->data->plan->setting.model;
    SS_TRY(SSIO_ALLOC(ctx, search->outcome.history, search->budget / population + 1));
    const ssio_least_squares *problem = &fit->problem;
    const ssio_evolution_params params = {problem->unknown_count, problem->low, problem->high,
                                          problem->guess,         population,   fit->params->seed};
    return ssio_evolution_create(ctx, &params, &search->evolution);
}

static surfsim_status take_fingerprint(const flow_search *search, uint64_t *digest)
{
    const ssio_fitting *fit = search->fit;
    const surfsim_terrain *grid = &search->data->plan->setting.terrain.grid;
    const ssio_key_list *requests = &search->data->requests;
    const uint64_t numbers[] = {search->budget, fit->params->seed};
    /* A record does not say which trial it is of, and another version may draw others. */
    ssio_fingerprint_text(digest, surfsim_version());
    ssio_fingerprint_bytes(digest, numbers, sizeof numbers);
    ssio_fingerprint_bytes(digest, search->data->mapped->covered,
                           (size_t)(grid->columns * grid->rows));
    for (size_t i = 0; i < requests->count; i++)
        ssio_fingerprint_text(digest, requests->keys[i]);
    return ssio_fingerprint_tree(fit->job->ctx, digest, fit->job->path, fit->root);
}

static surfsim_status search_and_write(flow_search *search, ssio_runner **runner)
{
    ssio_job *job = search->fit->job;
    ssio_jobs jobs = {
        .noun = "eruptions", .gather = gather, .user = search, .shares_records = true};
    size_t count;
    SS_TRY(prepare(search));
    const bool suits_batch = ssio_lava_is_one_eruption(search->data->plan);
    jobs.work = suits_batch ? work_in_batch : work_singly;
    jobs.most_cpu_workers = suits_batch ? 0 : search->outcome.population;
    SS_TRY(take_fingerprint(search, &jobs.fingerprint));
    SS_TRY(draw_generation(search, &count));
    SS_TRY(ssio_runner_open(job, &jobs, runner));
    SS_TRY(run_generations(search, *runner, count));
    return ssio_job_is_first_rank(job) ? ssio_flow_fit_write(search->fit, &search->outcome)
                                       : SURFSIM_OK;
}

surfsim_status ssio_flow_fit_search(ssio_fitting *fit)
{
    flow_search *search;
    SS_TRY(SSIO_ALLOC(fit->job->ctx, search, 1));
    search->fit = fit;
    search->data = fit->data;
    ssio_runner *runner = NULL;
    surfsim_status status = search_and_write(search, &runner);
    status = ssio_runner_close(runner, status);
    free(search->outcome.history);
    free(search->evolution);
    free(search);
    return status;
}
