/* What a checkpoint holds of a recipe's passes. */
#include "io/pass/step.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_carried(const ssio_pass_parameter *parameter)
{
    return parameter->given && parameter->info.is_output;
}

static bool is_scalar(const ssio_pass_parameter *parameter)
{
    return parameter->info.role == SURFSIM_PASS_SCALAR;
}

/* A double cannot overflow here, and is exact for any size that memory can hold. */
static double bytes_of(const ssio_pass_parameter *parameter, const int64_t shape[3])
{
    const size_t number_bytes =
        is_scalar(parameter) ? sizeof(double) : ssio_type_bytes(parameter->info.type);
    return (double)shape[0] * (double)shape[1] * (double)shape[2] * parameter->info.components *
           (double)number_bytes;
}

static surfsim_status copy_value(surfsim_context *ctx, const ssio_pass_parameter *parameter,
                                 const surfsim_view *view, ssio_carried_value *out)
{
    free(out->data);
    for (int axis = 0; axis < 3; axis++)
        out->shape[axis] = axis > 0 && view->shape[axis] == 0 ? 1 : view->shape[axis];
    out->bytes = (size_t)bytes_of(parameter, out->shape);
    out->data = ssio_alloc(ctx, out->bytes, 1);
    if (!out->data)
        return SURFSIM_ERR_MEMORY;
    if (out->bytes > 0)
        memcpy(out->data, view->data, out->bytes);
    return SURFSIM_OK;
}

static surfsim_status keep_value(const ssio_open_pass *open, const ssio_pass_parameter *parameter,
                                 ssio_carried_value *out)
{
    const surfsim_pass_symbol_info *info = &parameter->info;
    double numbers[SSIO_MAX_COMPONENTS];
    surfsim_view view = {sizeof view, numbers, .shape = {1, 1, 1}};
    SS_TRY(is_scalar(parameter)
               ? surfsim_pass_get(open->pass, info->name, numbers, (size_t)info->components)
               : surfsim_pass_map(open->pass, info->name, &view));
    const surfsim_status status = copy_value(open->ctx, parameter, &view, out);
    if (!is_scalar(parameter))
        surfsim_pass_unmap(open->pass, &view);
    return status;
}

surfsim_status ssio_pass_keep_carried(ssio_pass_step *step)
{
    const ssio_open_pass *open = &step->open;
    if (!step->kept)
        SS_TRY(SSIO_ALLOC(open->ctx, step->kept, open->parameter_count));
    for (size_t i = 0; i < open->parameter_count; i++)
        if (is_carried(&open->parameters[i]))
            SS_TRY(keep_value(open, &open->parameters[i], &step->kept[i]));
    return SURFSIM_OK;
}

void ssio_pass_release_carried(ssio_pass_step *step)
{
    for (size_t i = 0; step->kept && i < step->open.parameter_count; i++)
        free(step->kept[i].data);
    free(step->kept);
}

static surfsim_status bind_value(const ssio_open_pass *open, const ssio_pass_parameter *parameter,
                                 const ssio_carried_value *value)
{
    const surfsim_pass_symbol_info *info = &parameter->info;
    if (is_scalar(parameter))
        return surfsim_pass_set(open->pass, info->name, value->data, value->bytes / sizeof(double));
    const surfsim_view view = {sizeof view,
                               value->data,
                               .shape = {value->shape[0], value->shape[1], value->shape[2]},
                               .spacing = {1, 1, 1},
                               .type = info->type,
                               .components = info->components};
    return surfsim_pass_bind_array(open->pass, info->name, &view);
}

static void store_value(ssio_container *file, const ssio_open_pass *open,
                        const ssio_pass_parameter *parameter, ssio_carried_value *value)
{
    const int64_t *shape = value->shape;
    SSIO_STORE(file, value->shape);
    value->data = ssio_container_array(file, value->data, &value->bytes, 1);
    const bool fits = shape[0] >= 0 && shape[1] > 0 && shape[2] > 0 &&
                      bytes_of(parameter, shape) == (double)value->bytes;
    if (ssio_container_require(file, fits, "the shape of a pass's array") && file->is_reading)
        file->status = bind_value(open, parameter, value);
}

static void store_carried(ssio_container *file, ssio_pass_step *step)
{
    const ssio_open_pass *open = &step->open;
    bool has_values = step->kept != NULL;
    ssio_container_flag(file, &has_values);
    if (has_values && file->is_reading && file->status == SURFSIM_OK)
        file->status = SSIO_ALLOC(file->ctx, step->kept, open->parameter_count);
    for (size_t i = 0; step->kept && i < open->parameter_count; i++)
        if (is_carried(&open->parameters[i]))
            store_value(file, open, &open->parameters[i], &step->kept[i]);
}

/* The text from byte `from` to `*to`. Reading appends it. */
static void store_text(ssio_container *file, ssio_memory_file *text, size_t from, size_t *to)
{
    size_t count = *to - from;
    char *bytes = ssio_container_array(file, text->bytes + from, &count, 1);
    if (!file->is_reading || !bytes)
        return;
    const bool is_kept = fwrite(bytes, 1, count, text->stream) == count && !fflush(text->stream);
    if (!is_kept && file->status == SURFSIM_OK)
        file->status =
            ssio_fail(file->ctx, SURFSIM_ERR_MEMORY, "out of memory for the results of a pass");
    *to = text->length;
    free(bytes);
}

static void store_step(ssio_container *file, ssio_pass_step *step)
{
    SSIO_STORE(file, step->due);
    SSIO_STORE(file, step->runs);
    SSIO_STORE(file, step->last.steps);
    SSIO_STORE(file, step->last.time_s);
    const bool overflows = step->asked->counts_steps && isfinite(step->due) && step->due >= 0x1p64;
    ssio_container_require(file, step->due >= 0 && !overflows, "a pass's next run");
    size_t table_bytes = step->table.length;
    store_text(file, &step->table, strcspn(step->table.bytes, "\n") + 1, &table_bytes);
    store_text(file, &step->printed, 0, &step->printed_bytes);
    store_carried(file, step);
}

void ssio_passes_store(ssio_container *file, ssio_passes *passes)
{
    size_t count = passes->count;
    ssio_container_size(file, &count);
    ssio_container_require(file, count == passes->count, "the number of passes");
    for (size_t i = 0; i < passes->count && file->status == SURFSIM_OK; i++)
        store_step(file, &passes->steps[i]);
}
