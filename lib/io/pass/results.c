/* What a recipe's passes leave: a table of numbers, arrays, printed text and the summary. */
#include "io/file.h"
#include "io/pass/step.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FILE_NAME_BYTES = 3 * SSIO_PASS_NAME_BYTES + 64
};

static bool is_column(const ssio_pass_parameter *parameter)
{
    return parameter->info.role == SURFSIM_PASS_SCALAR && ssio_is_pass_result(parameter);
}

static surfsim_status flush(surfsim_context *ctx, const ssio_memory_file *file)
{
    return file->stream && fflush(file->stream) == 0 && !ferror(file->stream)
               ? SURFSIM_OK
               : ssio_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory for the results of a pass");
}

surfsim_status ssio_pass_results_open(ssio_pass_step *step)
{
    const ssio_open_pass *open = &step->open;
    step->table.stream = open_memstream(&step->table.bytes, &step->table.length);
    step->printed.stream = open_memstream(&step->printed.bytes, &step->printed.length);
    SS_TRY(flush(open->ctx, &step->table));
    SS_TRY(flush(open->ctx, &step->printed));
    FILE *table = step->table.stream;
    fputs("step,time_s", table);
    for (size_t i = 0; i < open->parameter_count; i++) {
        const surfsim_pass_symbol_info *info = &open->parameters[i].info;
        for (int c = 0; is_column(&open->parameters[i]) && c < info->components; c++) {
            fprintf(table, ",%s", info->name);
            if (info->components > 1)
                fprintf(table, ".%d", c + 1);
        }
    }
    fputc('\n', table);
    return flush(open->ctx, &step->table);
}

surfsim_status ssio_pass_add_row(ssio_pass_step *step)
{
    const ssio_open_pass *open = &step->open;
    char text[SSIO_VECTOR_TEXT_BYTES];
    ssio_format_vector(text, &step->last.time_s, !isnan(step->last.time_s), SURFSIM_FLOAT64);
    fprintf(step->table.stream, "%llu,%s", (unsigned long long)step->last.steps, text);
    for (size_t i = 0; i < open->parameter_count; i++) {
        const surfsim_pass_symbol_info *info = &open->parameters[i].info;
        if (!is_column(&open->parameters[i]))
            continue;
        double numbers[SSIO_MAX_COMPONENTS];
        SS_TRY(surfsim_pass_get(open->pass, info->name, numbers, (size_t)info->components));
        ssio_format_vector(text, numbers, (size_t)info->components, info->type);
        fprintf(step->table.stream, ",%s", text);
    }
    fputc('\n', step->table.stream);
    return flush(open->ctx, &step->table);
}

surfsim_status ssio_pass_write_arrays(const ssio_passes *passes, ssio_pass_step *step,
                                      uint64_t number)
{
    char suffix[24] = "", name[FILE_NAME_BYTES];
    if (number > 0)
        ssio_format(suffix, sizeof suffix, "-%04llu", (unsigned long long)number);
    for (size_t i = 0; passes->leaves_results && i < step->open.parameter_count; i++) {
        const ssio_pass_parameter *parameter = &step->open.parameters[i];
        if (!ssio_is_pass_result(parameter) || is_column(parameter))
            continue;
        ssio_format(name, sizeof name, "passes/%s/%s%s.npy", step->asked->name,
                    parameter->info.name, suffix);
        if (step->has_unwritten_arrays)
            SS_TRY(ssio_job_write(passes->job, name, ssio_write_pass_result,
                                  &(ssio_pass_result){&step->open, parameter}));
        else
            ssio_json_text_once(&passes->job->files, name);
    }
    step->has_unwritten_arrays &= number > 0;
    return SURFSIM_OK;
}

static surfsim_status print_text(surfsim_context *ctx, FILE *file, const void *content)
{
    const ssio_memory_file *text = content;
    SS_TRY(flush(ctx, text));
    fwrite(text->bytes, 1, text->length, file);
    return SURFSIM_OK;
}

static surfsim_status write_text(surfsim_context *ctx, const char *path, const void *content)
{
    return ssio_write_file(ctx, path, print_text, content);
}

static surfsim_status write_texts(const ssio_passes *passes)
{
    for (size_t i = 0; passes->leaves_results && i < passes->count; i++) {
        const ssio_pass_step *step = &passes->steps[i];
        char name[FILE_NAME_BYTES];
        ssio_format(name, sizeof name, "passes/%s.csv", step->asked->name);
        if (step->runs > 0)
            SS_TRY(ssio_job_write(passes->job, name, write_text, &step->table));
        ssio_format(name, sizeof name, "passes/%s.txt", step->asked->name);
        if (step->printed.stream && ftell(step->printed.stream) > 0)
            SS_TRY(ssio_job_write(passes->job, name, write_text, &step->printed));
    }
    return SURFSIM_OK;
}

/* The summary lists the files in the order of an unbroken run. */
surfsim_status ssio_passes_write_so_far(ssio_passes *passes)
{
    const ssio_json listed = passes->job->files;
    passes->job->files = (ssio_json){0};
    surfsim_status status = write_texts(passes);
    for (size_t i = 0; i < passes->count && status == SURFSIM_OK; i++)
        if (passes->steps[i].has_unwritten_arrays)
            status = ssio_pass_write_arrays(passes, &passes->steps[i], 0);
    free(passes->job->files.text);
    passes->job->files = listed;
    return status;
}

/* Moves to the next cell of a row, and gives its number or NaN. */
static double next_cell(const char **at)
{
    double value;
    const char *end;
    *at += strcspn(*at, ",");
    *at += **at == ',';
    return ssio_parse_number(*at, &end, &value) ? value : NAN;
}

/* From the table's last row, which may be all that a resumed run has. */
static void summarise(ssio_json *json, const ssio_pass_step *step)
{
    const char *at = step->table.bytes + step->table.length - 1;
    while (at > step->table.bytes && at[-1] != '\n')
        at--;
    next_cell(&at);
    ssio_json_open(json, step->asked->name, '{');
    for (size_t i = 0; step->runs > 0 && i < step->open.parameter_count; i++) {
        const surfsim_pass_symbol_info *info = &step->open.parameters[i].info;
        if (!is_column(&step->open.parameters[i]))
            continue;
        if (info->components > 1)
            ssio_json_open(json, info->name, '[');
        for (int c = 0; c < info->components; c++)
            (info->type == SURFSIM_FLOAT32 ? ssio_json_number : ssio_json_exact)(
                json, info->components > 1 ? NULL : info->name, next_cell(&at));
        if (info->components > 1)
            ssio_json_close(json, ']');
    }
    ssio_json_close(json, '}');
}

static void release_text(ssio_memory_file *file)
{
    if (file->stream)
        fclose(file->stream);
    free(file->bytes);
}

static surfsim_status leave_results(const ssio_passes *passes, surfsim_status status)
{
    ssio_job *job = passes->job;
    if (status != SURFSIM_OK) {
        char cause[SSIO_MESSAGE_BYTES];
        ssio_format(cause, sizeof cause, "%s", surfsim_context_message(job->ctx));
        write_texts(passes);
        return ssio_fail(job->ctx, status, "%s", cause);
    }
    ssio_json_open(&job->results, "passes", '{');
    for (size_t i = 0; i < passes->count; i++)
        summarise(&job->results, &passes->steps[i]);
    ssio_json_close(&job->results, '}');
    return write_texts(passes);
}

surfsim_status ssio_passes_close(ssio_passes *passes, surfsim_status status)
{
    if (passes->leaves_results && passes->count > 0)
        status = leave_results(passes, status);
    for (size_t i = 0; i < passes->count; i++) {
        ssio_pass_step *step = &passes->steps[i];
        ssio_pass_release_carried(step);
        ssio_pass_close(&step->open);
        release_text(&step->table);
        release_text(&step->printed);
        free(step->bindings);
    }
    free(passes->steps);
    *passes = (ssio_passes){0};
    return status;
}
