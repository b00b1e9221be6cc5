/* Runs a pass on arrays in files. */
#include "core/params.h"
#include "io/file.h"
#include "io/pass/origins.h"
#include "io/report.h"

#include <stdlib.h>
#include <string.h>
#include <surfsim/pass_files.h>
#include <sys/stat.h>

#define WHY_PAGE "why"

static const surfsim_pass_files_params defaults = {.size = sizeof defaults};

void surfsim_pass_files_params_init(surfsim_pass_files_params *params, size_t size)
{
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

typedef struct file_run {
    surfsim_context *ctx;
    surfsim_pass_files_params params;
    const char *folder;
    ssio_pass_setup setup;
    ssio_open_pass open;
    ssio_origins origins;
    char *path; /* of the result at hand */
} file_run;

static surfsim_status add_assignments(file_run *run, const char *const *texts, size_t count,
                                      bool are_files)
{
    for (size_t i = 0; i < count; i++) {
        const char *text = texts && texts[i] ? texts[i] : "";
        const size_t length = strcspn(text, "= ");
        const char *sign = text + length + strspn(text + length, " ");
        if (length == 0 || length >= SSIO_PASS_NAME_BYTES || *sign != '=' || !sign[1])
            return ssio_fail(run->ctx, SURFSIM_ERR_ARGUMENT, "\"%.200s\" must look like %s", text,
                             are_files ? "NAME=FILE.npy" : "NAME=VALUE");
        char name[SSIO_PASS_NAME_BYTES];
        ssio_format(name, sizeof name, "%.*s", (int)length, text);
        SS_TRY(are_files
                   ? ssio_pass_setup_add_file(run->ctx, &run->setup, name, sign + 1)
                   : ssio_pass_setup_add_numbers(run->ctx, &run->setup, name, sign + 1, true));
    }
    return SURFSIM_OK;
}

static surfsim_status name_file(file_run *run, const char *name, const char *suffix)
{
    const size_t capacity = strlen(run->folder) + strlen(name) + strlen(suffix) + 2;
    free(run->path);
    SS_TRY(SSIO_ALLOC(run->ctx, run->path, capacity));
    ssio_format(run->path, capacity, "%s/%s%s", run->folder, name, suffix);
    return SURFSIM_OK;
}

static surfsim_status spare_inputs(file_run *run, const char *result_name)
{
    struct stat result, input;
    SS_TRY(name_file(run, result_name, ".npy"));
    for (size_t i = 0; i < run->setup.input_count && stat(run->path, &result) == 0; i++) {
        const char *path = run->setup.inputs[i].path;
        if (path && stat(path, &input) == 0 && input.st_dev == result.st_dev &&
            input.st_ino == result.st_ino)
            return ssio_fail(run->ctx, SURFSIM_ERR_ARGUMENT,
                             "the result %s would replace the input %s; choose another folder",
                             result_name, path);
    }
    return SURFSIM_OK;
}

static surfsim_status check_parameters(file_run *run)
{
    for (size_t i = 0; i < run->open.parameter_count; i++) {
        const ssio_pass_parameter *parameter = &run->open.parameters[i];
        const surfsim_pass_symbol_info *info = &parameter->info;
        const bool is_scalar = info->role == SURFSIM_PASS_SCALAR;
        if (info->is_input && !parameter->given)
            return ssio_fail(run->ctx, SURFSIM_ERR_ARGUMENT,
                             "%s:%d: nothing is given for %s; add --%s %s=%s", run->setup.path,
                             info->line, info->name, is_scalar ? "set" : "array", info->name,
                             is_scalar ? "VALUE" : "FILE.npy");
        if (ssio_is_pass_result(parameter))
            SS_TRY(spare_inputs(run, info->name));
    }
    return SURFSIM_OK;
}

static surfsim_status write_result(file_run *run, const ssio_pass_parameter *parameter)
{
    const surfsim_pass_symbol_info *info = &parameter->info;
    const bool is_scalar = info->role == SURFSIM_PASS_SCALAR;
    SS_TRY(name_file(run, info->name, ".npy"));
    SS_TRY(ssio_write_pass_result(run->ctx, run->path, &(ssio_pass_result){&run->open, parameter}));
    double numbers[SSIO_MAX_COMPONENTS];
    char value[SSIO_VECTOR_TEXT_BYTES];
    if (is_scalar) {
        SS_TRY(surfsim_pass_get(run->open.pass, info->name, numbers, (size_t)info->components));
        ssio_format_vector(value, numbers, (size_t)info->components, info->type);
    }
    if (run->params.written)
        run->params.written(run->params.user, run->path, info->name, is_scalar ? value : NULL);
    return SURFSIM_OK;
}

static surfsim_status explain(file_run *run)
{
    SS_TRY(ssio_origins_trace(&run->origins));
    SS_TRY(ssio_make_folder(run->ctx, run->folder));
    SS_TRY(name_file(run, WHY_PAGE, ".html"));
    SS_TRY(ssio_write_file(run->ctx, run->path, ssio_print_origins_page, &run->origins));
    if (run->params.written)
        run->params.written(run->params.user, run->path, WHY_PAGE, NULL);
    return SURFSIM_OK;
}

static surfsim_status prepare(file_run *run, const char *path)
{
    const surfsim_pass_files_params *params = &run->params;
    SS_TRY(ssio_pass_setup_read(run->ctx, path, params->pass, params->checked || params->why,
                                &run->setup));
    SS_TRY(add_assignments(run, params->arrays, params->array_count, true));
    SS_TRY(add_assignments(run, params->values, params->value_count, false));
    SS_TRY(ssio_pass_open(run->ctx, &run->setup, &run->open));
    SS_TRY(check_parameters(run));
    return params->why ? ssio_origins_ask(&run->open, params->why, &run->origins) : SURFSIM_OK;
}

static surfsim_status run_and_write(file_run *run)
{
    surfsim_pass_run_params running;
    surfsim_pass_run_params_init(&running, sizeof running);
    running.event = run->params.event;
    running.user = run->params.user;
    const surfsim_status status = surfsim_pass_run(run->open.pass, &running);
    if (status == SURFSIM_ERR_ARGUMENT && run->params.why) {
        char *failure = run->origins.failure;
        ssio_format(failure, sizeof run->origins.failure, "%s", surfsim_context_message(run->ctx));
        if (explain(run) != SURFSIM_OK)
            ssio_warn(run->ctx, "%s", surfsim_context_message(run->ctx));
        return ssio_fail(run->ctx, status, "%s", failure);
    }
    SS_TRY(status);
    SS_TRY(ssio_make_folder(run->ctx, run->folder));
    for (size_t i = 0; i < run->open.parameter_count; i++)
        if (ssio_is_pass_result(&run->open.parameters[i]))
            SS_TRY(write_result(run, &run->open.parameters[i]));
    return run->params.why ? explain(run) : SURFSIM_OK;
}

surfsim_status surfsim_pass_run_files(surfsim_context *ctx, const char *path,
                                      const surfsim_pass_files_params *params, const char *folder)
{
    if (!ctx || !path)
        return SURFSIM_ERR_ARGUMENT;
    if (!folder || !folder[0])
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "the folder for the results has no name");
    file_run run = {.ctx = ctx, .params = defaults, .folder = folder};
    SS_TRY(ss_params_read(ctx, &run.params, sizeof run.params, params));
    surfsim_status status = prepare(&run, path);
    if (status == SURFSIM_OK)
        status = run_and_write(&run);
    ssio_origins_release(&run.origins);
    ssio_pass_close(&run.open);
    ssio_pass_setup_release(&run.setup);
    free(run.path);
    return status;
}
