/* Loads a recipe of any model, runs or fits it, and writes its summary. */
#include "io/recipe/recipe.h"

#include "core/clock.h"
#include "core/params.h"
#include "io/file.h"
#include "io/fit/model.h"
#include "io/hazard/plan.h"
#include "io/lava/plan.h"
#include "io/recipe/fields.h"
#include "io/report.h"
#include "io/runner/ranks.h"
#include "io/tectonics/plan.h"

#include <stdlib.h>

static const ssio_model *const models[] = {&ssio_wafer_model, &ssio_lava_model, &ssio_hazard_model,
                                           &ssio_tectonics_model};

static const surfsim_recipe_params defaults = {.size = sizeof defaults, .checkpoint_every_s = 600};

void surfsim_recipe_params_init(surfsim_recipe_params *params, size_t size)
{
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

static bool pass_progress(void *user, double fraction)
{
    ssio_job *job = user;
    if (job->holds_cancellation)
        return true;
    if (job->host.progress && !job->host.progress(job->host.user, fraction)) {
        job->is_cancelled = true;
        return false;
    }
    return job->stop_at_s == 0 || ss_clock_s() < job->stop_at_s;
}

static void keep_warning(void *user, const char *text)
{
    ssio_job *job = user;
    char place[SSIO_MESSAGE_BYTES] = "", warning[2 * SSIO_MESSAGE_BYTES];
    if (job->place)
        ssio_node_place(job->place, place, sizeof place);
    ssio_format(warning, sizeof warning, "%s%s%s", place, job->place ? ": " : "", text);
    if (job->held) {
        if (job->held->count < SS_COUNT(job->held->texts))
            ssio_format(job->held->texts[job->held->count++], sizeof job->held->texts[0], "%s",
                        warning);
        return;
    }
    if (ssio_json_text_once(&job->warnings, warning) && job->host.warning)
        job->host.warning(job->host.user, warning);
}

/* The caller's parameters, with callbacks that pass through the job. A struct of a bad size leaves
 * the defaults here; load() refuses it once there is a context to carry the message. */
static surfsim_status make_context(ssio_job *job, const surfsim_recipe_params *params)
{
    surfsim_recipe_params full = defaults;
    surfsim_context_params_init(&job->host, sizeof job->host);
    ss_params_read(NULL, &full, sizeof full, params);
    ss_params_read(NULL, &job->host, sizeof job->host, full.context);
    job->stage = full.stage;
    surfsim_context_params own = job->host;
    own.progress = pass_progress;
    own.warning = keep_warning;
    own.user = job;
    return surfsim_context_create(&own, &job->ctx);
}

static surfsim_status apply_overrides(surfsim_recipe *recipe, const char *const *overrides,
                                      size_t count)
{
    surfsim_context *ctx = recipe->job.ctx;
    SS_TRY(SSIO_ALLOC(ctx, recipe->overrides, count));
    for (size_t i = 0; i < count; i++) {
        const char *given = overrides ? overrides[i] : NULL;
        if (!given)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "override %zu is NULL", i);
        char *copy = ssio_copy_text(ctx, given, strlen(given));
        if (!copy)
            return SURFSIM_ERR_MEMORY;
        recipe->overrides[recipe->override_count++] = copy;
        SS_TRY(ssio_tree_override(ctx, recipe->root, copy));
    }
    return SURFSIM_OK;
}

static surfsim_status find_model(surfsim_recipe *recipe)
{
    surfsim_context *ctx = recipe->job.ctx;
    const ssio_node *node = ssio_node_find(recipe->root, "model");
    if (!node)
        return ssio_node_fail(ctx, recipe->root, "a recipe needs a line such as \"model: %s\"",
                              models[0]->name);
    ssio_choice choices[SS_COUNT(models) + 1] = {{NULL, 0}};
    for (size_t i = 0; i < SS_COUNT(models); i++)
        choices[i] = (ssio_choice){models[i]->name, (int32_t)i};
    int32_t index = 0;
    SS_TRY(
        ssio_read_field(ctx, node, &(ssio_field){"model", .integer = &index, .choices = choices}));
    recipe->model = models[index];
    return SURFSIM_OK;
}

static surfsim_status check_warnings(const ssio_job *job)
{
    if (job->warnings.out_of_memory)
        return ssio_fail(job->ctx, SURFSIM_ERR_MEMORY, "out of memory for the recipe's warnings");
    return SURFSIM_OK;
}

static surfsim_status read_plan(surfsim_recipe *recipe)
{
    SS_TRY(find_model(recipe));
    SS_TRY(recipe->model->read(&recipe->job, recipe->root, &recipe->plan));
    /* Now, or a long run would fail at its summary. */
    return check_warnings(&recipe->job);
}

static surfsim_status load(surfsim_recipe *recipe, const char *path,
                           const surfsim_recipe_params *params)
{
    ssio_job *job = &recipe->job;
    surfsim_recipe_params full = defaults;
    SS_TRY(ss_params_read(job->ctx, &full, sizeof full, params));
    SS_TRY(ss_params_read(job->ctx, &job->host, sizeof job->host, full.context));
    SS_TRY(ssio_ranks_join(job, full.cluster));
    job->names_device = job->host.device && job->host.device[0];
    job->resume = full.resume != 0;
    job->allows_passes = full.allow_passes != 0;
    job->checkpoint_every_s = full.checkpoint_every_s;
    if (!(full.checkpoint_every_s >= 0))
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                         "checkpoint_every_s is %g; it must be 0 or more", full.checkpoint_every_s);
    if (!path)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT, "the recipe's path is NULL");
    job->path = recipe->path = ssio_copy_text(job->ctx, path, strlen(path));
    if (!job->path)
        return SURFSIM_ERR_MEMORY;
    SS_TRY(ssio_tree_read_recipe(job->ctx, job->path, &recipe->root));
    SS_TRY(apply_overrides(recipe, full.overrides, full.override_count));
    return read_plan(recipe);
}

surfsim_status ssio_recipe_create(const surfsim_recipe_params *params, surfsim_recipe **out)
{
    *out = calloc(1, sizeof **out);
    return *out ? make_context(&(*out)->job, params) : SURFSIM_ERR_MEMORY;
}

static void finish_loading(surfsim_recipe *recipe, double started_s)
{
    recipe->load_warnings = recipe->job.warnings;
    recipe->job.warnings = (ssio_json){0};
    recipe->load_s = ss_clock_s() - started_s;
    recipe->is_loaded = true;
}

surfsim_status surfsim_recipe_load(const char *path, const surfsim_recipe_params *params,
                                   surfsim_recipe **out)
{
    if (!out)
        return SURFSIM_ERR_ARGUMENT;
    const double started_s = ss_clock_s();
    SS_TRY(ssio_recipe_create(params, out));
    surfsim_recipe *recipe = *out;
    SS_TRY(ssio_ranks_agree(&recipe->job, load(recipe, path, params), 0));
    finish_loading(recipe, started_s);
    return SURFSIM_OK;
}

static void forget_run(ssio_job *job)
{
    free(job->results.text);
    free(job->warnings.text);
    free(job->files.text);
    job->results = job->warnings = job->files = (ssio_json){0};
    job->simulation = (ssio_stopwatch){0};
    job->workers = (surfsim_counters){0};
    job->steps = job->resume_count = 0;
    job->earlier_s = 0;
    job->has_removed_summary = false;
    job->place = NULL;
}

static void unload(surfsim_recipe *recipe)
{
    if (recipe->plan)
        recipe->model->destroy(recipe->plan);
    ssio_tree_destroy(recipe->root);
    for (size_t i = 0; i < recipe->override_count; i++)
        free(recipe->overrides[i]);
    free(recipe->overrides);
    free(recipe->path);
    free(recipe->load_warnings.text);
    forget_run(&recipe->job);
    *recipe = (surfsim_recipe){.job = recipe->job};
}

surfsim_status ssio_recipe_load_variant(surfsim_recipe *variant, const surfsim_recipe *base,
                                        const char *const *overrides, size_t override_count)
{
    const double started_s = ss_clock_s();
    ssio_job *job = &variant->job;
    unload(variant);
    variant->base = base;
    job->path = base->path;
    job->allows_passes = base->job.allows_passes;
    SS_TRY(ssio_tree_copy(job->ctx, base->root, &variant->root));
    SS_TRY(apply_overrides(variant, overrides, override_count));
    SS_TRY(read_plan(variant));
    finish_loading(variant, started_s);
    return SURFSIM_OK;
}

void surfsim_recipe_destroy(surfsim_recipe *recipe)
{
    if (!recipe)
        return;
    unload(recipe);
    surfsim_context_destroy(recipe->job.ctx);
    free(recipe);
}

const char *surfsim_recipe_message(const surfsim_recipe *recipe)
{
    return recipe && recipe->job.ctx ? surfsim_context_message(recipe->job.ctx) : "out of memory";
}

typedef struct finished_run {
    const surfsim_recipe *recipe;
    surfsim_device_info device;
    surfsim_counters before, after;
    double run_s;
} finished_run;

static void describe_run(ssio_json *json, const finished_run *run)
{
    const surfsim_recipe *recipe = run->recipe;
    ssio_json_text(json, "model", recipe->model->name);
    ssio_json_text(json, "version", surfsim_version());
    ssio_json_text(json, "recipe", recipe->job.path);
    ssio_json_open(json, "overrides", '[');
    for (size_t i = 0; recipe->base && i < recipe->base->override_count; i++)
        ssio_json_text(json, NULL, recipe->base->overrides[i]);
    for (size_t i = 0; i < recipe->override_count; i++)
        ssio_json_text(json, NULL, recipe->overrides[i]);
    ssio_json_close(json, ']');
    ssio_json_text(json, "device", run->device.name);
    const surfsim_counters *workers = &recipe->job.workers;
    ssio_json_count(json, "peak_device_bytes",
                    run->after.peak_device_bytes + workers->peak_device_bytes);
    ssio_json_count(json, "steps", recipe->job.steps);
    if (recipe->job.resume_count > 0)
        ssio_json_count(json, "resumes", recipe->job.resume_count);
    ssio_json_open(json, "seconds", '{');
    ssio_json_number(json, "total", recipe->load_s + run->run_s);
    ssio_json_number(json, "read", recipe->load_s);
    ssio_json_number(json, "compile",
                     run->after.compile_s - run->before.compile_s + workers->compile_s);
    ssio_json_number(json, "simulate", recipe->job.simulation.total_s);
    ssio_json_close(json, '}');
    ssio_json_open(json, "warnings", '[');
    ssio_json_splice(json, &recipe->load_warnings);
    ssio_json_splice(json, &recipe->job.warnings);
    ssio_json_close(json, ']');
    ssio_json_splice(json, &recipe->job.results);
    ssio_json_open(json, "files", '[');
    ssio_json_splice(json, &recipe->job.files);
    ssio_json_close(json, ']');
}

static surfsim_status print_summary(surfsim_context *ctx, FILE *file, const void *content)
{
    ssio_json json = {0};
    describe_run(&json, content);
    if (!json.out_of_memory)
        fprintf(file, "{%s\n}\n", json.text);
    free(json.text);
    return json.out_of_memory ? ssio_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory for the summary")
                              : SURFSIM_OK;
}

static surfsim_status write_summary(surfsim_context *ctx, const char *path, const void *content)
{
    return ssio_write_file(ctx, path, print_summary, content);
}

static surfsim_status run_model(surfsim_recipe *recipe, void *user)
{
    (void)user;
    ssio_job *job = &recipe->job;
    const ssio_model *model = recipe->model;
    if (model->uses_runner)
        return model->run(job, recipe->plan);
    job->model_name = model->name;
    job->root = recipe->root;
    if (job->cluster.rank_count > 1)
        ssio_warn(job->ctx, "a %s recipe is one job, so all ranks but the first are idle",
                  model->name);
    return ssio_job_is_first_rank(job) ? model->run(job, recipe->plan) : SURFSIM_OK;
}

static surfsim_status fit_model(surfsim_recipe *recipe, void *params)
{
    return ssio_fit(&recipe->job, recipe->model, recipe->root, recipe->plan, params);
}

static surfsim_status run_on_this_rank(surfsim_recipe *recipe, ssio_action_fn *action, void *user,
                                       const char *folder)
{
    ssio_job *job = &recipe->job;
    if (!folder || !folder[0])
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT, "the folder for the results has no name");
    forget_run(job);
    job->started_s = ss_clock_s();
    job->folder = folder;
    finished_run run = {.recipe = recipe,
                        .device = {.size = sizeof run.device},
                        .before = {.size = sizeof run.before},
                        .after = {.size = sizeof run.after}};
    surfsim_context_counters(job->ctx, &run.before);
    SS_TRY(surfsim_context_device(job->ctx, &run.device));
    SS_TRY(action(recipe, user));
    SS_TRY(check_warnings(job));
    surfsim_context_counters(job->ctx, &run.after);
    run.run_s = job->earlier_s + ss_clock_s() - job->started_s;
    return ssio_job_write(job, SSIO_SUMMARY_NAME, write_summary, &run);
}

surfsim_status ssio_recipe_act(surfsim_recipe *recipe, ssio_action_fn *action, void *user,
                               const char *folder)
{
    recipe->job.ranks_know_failure = false;
    const surfsim_status status = run_on_this_rank(recipe, action, user, folder);
    ssio_job_unlock_folder(&recipe->job);
    return ssio_ranks_agree(&recipe->job, status, 0);
}

surfsim_status surfsim_recipe_run(surfsim_recipe *recipe, const char *folder)
{
    return recipe && recipe->is_loaded ? ssio_recipe_act(recipe, run_model, NULL, folder)
                                       : SURFSIM_ERR_ARGUMENT;
}

void surfsim_fit_params_init(surfsim_fit_params *params, size_t size)
{
    const surfsim_fit_params none = {.size = sizeof none};
    ss_struct_write(params, size, &none, sizeof none);
}

surfsim_status surfsim_recipe_fit(surfsim_recipe *recipe, const surfsim_fit_params *params,
                                  const char *folder)
{
    if (!recipe || !recipe->is_loaded)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_fit_params full = {.size = sizeof full};
    SS_TRY(ss_params_read(recipe->job.ctx, &full, sizeof full, params));
    return ssio_recipe_act(recipe, fit_model, &full, folder);
}
