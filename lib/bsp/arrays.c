/* A pass's arrays: bound, made by the pass, and lent. */
#include "bsp/bind.h"
#include "bsp/runtime.h"
#include "core/params.h"
#include "core/types.h"

/* arrays.c */
static size_t element_bytes(const bsp_type *type)
{
    return type->components == 3 ? 3 * ss_type_bytes(type->scalar) : type->bytes;
}

void ss_bsp_release_array(surfsim_context *ctx, bsp_bound_array *array)
{
    if (!array->is_borrowed)
        ss_buffer_release(ctx, &array->buffer);
    ss_buffer_release(ctx, &array->is_set);
    *array = (bsp_bound_array){0};
}

static size_t whole_words(size_t bytes)
{
    return (bytes + 3) / 4 * 4;
}

/* Fills in all of `out` but its buffer. A parameter of single numbers takes vectors flat. */
static surfsim_status read_layout(const surfsim_pass *pass, const bsp_variable *parameter,
                                  const surfsim_view *given, bsp_bound_array *out)
{
    const bsp_type *type = parameter->type;
    const char *name = parameter->token->text;
    *out = (bsp_bound_array){.is_bound = true};
    surfsim_view *layout = &out->layout;
    SS_TRY(ss_params_read(pass->ctx, layout, sizeof *layout, given));
    if (layout->type != (int32_t)type->scalar)
        return ss_bsp_fail(pass->module, parameter->token,
                           "'%s' is declared as %s, but the array given for it holds %s", name,
                           type->name, ss_bsp_scalar_name(layout->type));
    layout->components += layout->components == 0;
    double numbers = layout->components;
    for (int axis = 0; axis < 3; axis++) {
        layout->shape[axis] += axis > 0 && layout->shape[axis] == 0;
        if (layout->shape[axis] < 0 || layout->components < 0)
            return ss_fail(pass->ctx, SURFSIM_ERR_ARGUMENT, "the shape given for %s is negative",
                           name);
        numbers *= (double)layout->shape[axis];
    }
    if (numbers > BSP_MAX_COUNT)
        return ss_fail(pass->ctx, SURFSIM_ERR_TOO_LARGE,
                       "%s would have %.3g numbers; the most is %d", name, numbers, BSP_MAX_COUNT);
    if ((type->components > 1 && layout->components > 1 &&
         layout->components != type->components) ||
        (int64_t)numbers % type->components != 0)
        return ss_bsp_fail(pass->module, parameter->token,
                           "'%s' is declared as %s, but is given %.0f numbers, %d to an element",
                           name, type->name, numbers, layout->components);
    out->length = (uint32_t)((int64_t)numbers / type->components);
    if (layout->components < type->components)
        *layout = (surfsim_view){
            .shape = {out->length, 1, 1}, .type = layout->type, .components = type->components};
    return SURFSIM_OK;
}

static surfsim_status begin_binding(const surfsim_pass *pass, const char *name,
                                    const surfsim_view *layout, const bsp_variable **parameter,
                                    bsp_bound_array *out)
{
    size_t index;
    SS_TRY(ss_bsp_require_idle(pass));
    SS_TRY(ss_bsp_find(pass, name, SURFSIM_PASS_ARRAY, &index));
    *parameter = pass->plan->parameters.items[index];
    return read_layout(pass, *parameter, layout, out);
}

static void end_binding(surfsim_pass *pass, const bsp_variable *parameter, bsp_bound_array array)
{
    ss_bsp_release_array(pass->ctx, &pass->arrays[parameter->number]);
    pass->arrays[parameter->number] = array;
}

surfsim_status surfsim_pass_bind_array(surfsim_pass *pass, const char *name,
                                       const surfsim_view *array)
{
    if (!pass || !array)
        return SURFSIM_ERR_ARGUMENT;
    const bsp_variable *parameter;
    bsp_bound_array bound;
    SS_TRY(begin_binding(pass, name, array, &parameter, &bound));
    const size_t bytes = bound.length * element_bytes(parameter->type);
    SS_TRY(array->data ? ss_buffer_create_from(pass->ctx, array->data, bytes, &bound.buffer)
                       : ss_buffer_create_zeroed(pass->ctx, bytes, &bound.buffer));
    end_binding(pass, parameter, bound);
    return SURFSIM_OK;
}

surfsim_status ss_pass_bind_buffer(surfsim_pass *pass, const char *name, const ss_buffer *buffer,
                                   const surfsim_view *layout, bool writable)
{
    surfsim_view whole = *layout;
    whole.size = sizeof whole;
    const bsp_variable *parameter;
    bsp_bound_array bound;
    SS_TRY(begin_binding(pass, name, &whole, &parameter, &bound));
    if (parameter->is_output && !writable)
        return ss_bsp_fail(pass->module, parameter->token,
                           "the pass writes '%s', but that field can only be read; declare it 'in'",
                           name);
    if (bound.length * element_bytes(parameter->type) > buffer->bytes)
        return ss_fail(pass->ctx, SURFSIM_ERR_ARGUMENT,
                       "the buffer for %s is smaller than its shape", name);
    /* Kernels take it that no two arrays overlap. */
    BSP_EACH (const bsp_variable, other, pass->plan->arrays)
        if (other != parameter && (other->is_output || parameter->is_output) && buffer->memory &&
            pass->arrays[other->number].buffer.memory == buffer->memory)
            return ss_bsp_fail(pass->module, parameter->token,
                               "'%s' and '%s' cannot be one field, since the pass writes it", name,
                               other->token->text);
    bound.buffer = *buffer;
    bound.is_borrowed = true;
    end_binding(pass, parameter, bound);
    return SURFSIM_OK;
}

void ss_pass_unbind(surfsim_pass *pass, const char *name)
{
    BSP_EACH (const bsp_variable, array, pass->plan->arrays)
        if (array->is_parameter && strcmp(array->token->text, name) == 0)
            ss_bsp_release_array(pass->ctx, &pass->arrays[array->number]);
}

static const bsp_bound_array *first_input(const surfsim_pass *pass)
{
    BSP_EACH (const bsp_variable, array, pass->plan->arrays)
        if (array->is_input)
            return &pass->arrays[array->number];
    return NULL;
}

void ss_bsp_shape_like_input(const surfsim_pass *pass, bsp_bound_array *array)
{
    const bsp_bound_array *input = first_input(pass);
    const int64_t *shape = input ? input->layout.shape : NULL;
    if (shape && shape[0] * shape[1] * shape[2] == array->length)
        array->layout = input->layout;
    else
        array->layout = (surfsim_view){.shape = {array->length, 1, 1}};
}

/* Keeps the first `kept` elements, and the rest are zeros. */
static surfsim_status resize(surfsim_pass *pass, const bsp_variable *variable, uint32_t kept,
                             uint32_t length)
{
    surfsim_context *ctx = pass->ctx;
    bsp_bound_array *array = &pass->arrays[variable->number];
    const size_t each = element_bytes(variable->type);
    const size_t first = SS_MIN(kept, length) * each, end = whole_words(length * each);
    if (first == 0 && array->buffer.bytes < end) {
        ss_buffer_release(ctx, &array->buffer);
        array->length = 0;
        array->layout = (surfsim_view){0};
    }
    SS_TRY(ss_buffer_grow(ctx, &array->buffer, end));
    SS_TRY(ss_buffer_write(ctx, &array->buffer, first, whole_words(first) - first, &(uint32_t){0}));
    SS_TRY(ss_buffer_fill(ctx, &array->buffer, whole_words(first), end - whole_words(first), 0));
    array->length = length;
    ss_bsp_shape_like_input(pass, array);
    array->layout.components = variable->type->components;
    return SURFSIM_OK;
}

surfsim_status ss_bsp_start_outputs(surfsim_pass *pass)
{
    const bsp_bound_array *input = first_input(pass);
    const int64_t *shape = input ? input->layout.shape : (const int64_t[3]){0};
    BSP_EACH (const bsp_variable, array, pass->plan->arrays)
        if (array->is_parameter && !pass->arrays[array->number].is_bound)
            SS_TRY(resize(pass, array, 0,
                          array->initial ? 0 : (uint32_t)(shape[0] * shape[1] * shape[2])));
    for (size_t w = 0; w < BSP_MAX_WATCHES; w++)
        ss_bsp_release_array(pass->ctx, &pass->watches[w]);
    return SURFSIM_OK;
}

surfsim_status ss_bsp_allocate(surfsim_pass *pass, const bsp_operation *operation, uint32_t length)
{
    const bsp_variable *variable = operation->variable;
    bsp_bound_array *array = &pass->arrays[variable->number];
    if (!variable->is_parameter) {
        SS_TRY(resize(pass, variable, 0, length));
        ss_buffer_release(pass->ctx, &array->is_set);
        if (pass->module->checked && !variable->starts_set)
            return ss_buffer_create_zeroed(pass->ctx, length, &array->is_set);
        return SURFSIM_OK;
    }
    if (length == array->length)
        return SURFSIM_OK;
    if (array->is_borrowed)
        return ss_bsp_fail(pass->module, operation->token,
                           "'%s' is a field of %u elements, and cannot be given %u",
                           variable->token->text, array->length, length);
    return resize(pass, variable, array->length, length);
}

static surfsim_status find_lent(surfsim_pass *pass, const char *name, bsp_bound_array **array,
                                int32_t *type)
{
    size_t index;
    const surfsim_status status = ss_bsp_find(pass, name, SURFSIM_PASS_ARRAY, &index);
    if (status == SURFSIM_OK) {
        const bsp_variable *parameter = pass->plan->parameters.items[index];
        *array = &pass->arrays[parameter->number];
        *type = (int32_t)parameter->type->scalar;
        return SURFSIM_OK;
    }
    BSP_EACH (const bsp_token, watch, pass->module->watches)
        if (name && strcmp(watch->text, name) == 0) {
            *array = &pass->watches[watch_at];
            *type = SURFSIM_FLOAT32;
            return SURFSIM_OK;
        }
    return status;
}

surfsim_status surfsim_pass_map(surfsim_pass *pass, const char *name, surfsim_view *out)
{
    if (!pass || !out)
        return SURFSIM_ERR_ARGUMENT;
    if (pass->is_running)
        return ss_bsp_require_idle(pass);
    bsp_bound_array *array;
    int32_t type;
    SS_TRY(find_lent(pass, name, &array, &type));
    ss_loan *loan;
    SS_TRY(ss_loans_begin(pass->ctx, &pass->loans, out, &loan));
    /* One that was never bound or written is empty. */
    if (!array->buffer.memory) {
        *array = (bsp_bound_array){.layout.shape = {0, 1, 1}, .is_bound = array->is_bound};
        SS_TRY(ss_buffer_create(pass->ctx, 0, &array->buffer));
    }
    surfsim_view view = array->layout;
    view.type = type;
    loan->buffer = array->buffer;
    return ss_loan_lend(pass->ctx, loan, SURFSIM_OK, view, out);
}

void surfsim_pass_unmap(surfsim_pass *pass, surfsim_view *view)
{
    if (pass)
        ss_loans_end(pass->ctx, &pass->loans, view);
}
