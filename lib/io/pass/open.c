/* Binds the user's files and numbers to a compiled pass, and writes its results. */
#include "io/pass/setup.h"
#include "io/words.h"

#include <stdlib.h>
#include <string.h>

surfsim_status ssio_pass_find_parameter(const ssio_open_pass *open, const char *name, int32_t role,
                                        ssio_pass_parameter **out)
{
    const bool wants_scalar = role == SURFSIM_PASS_SCALAR;
    ssio_suggestion names = {.given = name};
    for (size_t i = 0; i < open->parameter_count; i++) {
        const surfsim_pass_symbol_info *info = &open->parameters[i].info;
        const bool is_named = strcmp(info->name, name) == 0;
        *out = &open->parameters[i];
        if (is_named && (info->role == role || (!wants_scalar && info->role == SURFSIM_PASS_TREE)))
            return SURFSIM_OK;
        if (is_named && info->role <= SURFSIM_PASS_TREE)
            return ssio_fail(open->ctx, SURFSIM_ERR_ARGUMENT, "%s:%d: %s is %s", open->setup->path,
                             info->line, name,
                             wants_scalar ? "an array, not a number" : "a number, not an array");
        if (info->role == role)
            ssio_suggestion_offer(&names, info->name);
    }
    char advice[SSIO_MESSAGE_BYTES / 2] = "it has none";
    if (names.accepted[0])
        ssio_suggestion_text(&names, advice, sizeof advice);
    return ssio_fail(open->ctx, SURFSIM_ERR_ARGUMENT, "the pass %s has no %s \"%.80s\"; %s",
                     open->setup->name, wants_scalar ? "number" : "array", name, advice);
}

/* A mesh gives its vertices to floating types and its triangles to the others. */
static ssio_array array_of(const ssio_pass_input *given, int32_t type)
{
    if (!given->mesh)
        return given->array;
    const surfsim_mesh *mesh = surfsim_mesh_file_mesh(given->mesh);
    const bool is_real = type == SURFSIM_FLOAT32 || type == SURFSIM_FLOAT64;
    size_t count;
    const void *data = is_real ? (const void *)surfsim_mesh_vertices(mesh, &count)
                               : (const void *)surfsim_mesh_triangles(mesh, &count);
    return (ssio_array){data, is_real ? SURFSIM_FLOAT64 : SURFSIM_UINT32, {2, {(int64_t)count, 3}}};
}

/* Axes beyond the third join it. */
static void shape_view(const ssio_shape *shape, surfsim_view *view)
{
    view->shape[0] = view->shape[1] = view->shape[2] = 1;
    for (size_t axis = 0; axis < shape->count; axis++)
        view->shape[axis < 2 ? axis : 2] *= shape->axes[shape->count - 1 - axis];
    if (ssio_shape_size(shape) == 0) { /* only a first 0 counts as one */
        view->shape[0] = 0;
        view->shape[1] = view->shape[2] = 1;
    }
}

/* The file's numbers as `type`, in vectors of `components`. free() releases `*converted`. */
static surfsim_status view_file(surfsim_context *ctx, ssio_pass_parameter *parameter,
                                surfsim_view *view, void **converted)
{
    const char *path = parameter->given->path, *name = parameter->info.name;
    const ssio_array array = array_of(parameter->given, view->type);
    ssio_shape *shape = &parameter->shape;
    *shape = array.shape;
    if (view->components > 1 &&
        (shape->count == 0 || shape->axes[--shape->count] != view->components))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s: %s holds vectors of %d, so the array's last axis must have that "
                         "length, as in the shape (n, %d)",
                         path, name, view->components, view->components);
    shape_view(shape, view);
    view->data = array.data;
    if (array.type == view->type)
        return SURFSIM_OK;
    const size_t count = ssio_shape_size(&array.shape);
    view->data = *converted = ssio_alloc(ctx, count, ssio_type_bytes(view->type));
    if (!view->data)
        return SURFSIM_ERR_MEMORY;
    const size_t misfit = ssio_array_convert(&array, view->type, *converted);
    if (misfit < count)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s: number %zu (from 0) is %.15Lg, which %s, an array of %s, cannot hold",
                         path, misfit, ssio_number_at(array.data, array.type, misfit), name,
                         ssio_type_name(view->type));
    return SURFSIM_OK;
}

static surfsim_status bind_tree(const ssio_open_pass *open, ssio_pass_parameter *parameter,
                                const double *xyz)
{
    const size_t points = ssio_shape_size(&parameter->shape);
    const ssio_array corners =
        parameter->given->mesh ? array_of(parameter->given, SURFSIM_UINT32) : (ssio_array){0};
    const size_t triangles = (size_t)corners.shape.axes[0];
    SS_TRY(triangles > 0
               ? surfsim_tree_create_triangles(open->ctx, NULL, xyz, points, corners.data,
                                               triangles, &parameter->tree)
               : surfsim_tree_create_points(open->ctx, NULL, xyz, points, &parameter->tree));
    return surfsim_pass_bind_tree(open->pass, parameter->info.name, parameter->tree);
}

static surfsim_status bind_file(const ssio_open_pass *open, ssio_pass_parameter *parameter)
{
    const surfsim_pass_symbol_info *info = &parameter->info;
    const bool is_tree = info->role == SURFSIM_PASS_TREE;
    surfsim_view view = {sizeof view, .spacing = {1, 1, 1},
                         .type = is_tree ? SURFSIM_FLOAT64 : info->type,
                         .components = is_tree ? 3 : info->components};
    void *converted = NULL;
    surfsim_status status = view_file(open->ctx, parameter, &view, &converted);
    if (status == SURFSIM_OK)
        status = is_tree ? bind_tree(open, parameter, view.data)
                         : surfsim_pass_bind_array(open->pass, info->name, &view);
    free(converted);
    return status;
}

surfsim_status ssio_pass_bind_inputs(ssio_open_pass *open)
{
    for (size_t i = 0; i < open->parameter_count; i++) {
        ssio_pass_parameter *parameter = &open->parameters[i];
        const ssio_pass_input *given = parameter->given;
        if (given && !given->path)
            SS_TRY(surfsim_pass_set(open->pass, given->name, given->numbers, given->number_count));
        else if (given && !parameter->tree)
            SS_TRY(bind_file(open, parameter));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_pass_open(surfsim_context *ctx, const ssio_pass_setup *setup,
                              ssio_open_pass *out)
{
    *out = (ssio_open_pass){.ctx = ctx, .setup = setup};
    SS_TRY(ssio_pass_translate(ctx, setup, &out->module));
    SS_TRY(surfsim_pass_create(out->module, setup->name, &out->pass));
    const size_t count = surfsim_pass_symbol_count(out->pass);
    SS_TRY(SSIO_ALLOC(ctx, out->parameters, count));
    for (; out->parameter_count < count; out->parameter_count++) {
        surfsim_pass_symbol_info *info = &out->parameters[out->parameter_count].info;
        info->size = sizeof *info;
        SS_TRY(surfsim_pass_symbol(out->pass, out->parameter_count, info));
        if (info->role == SURFSIM_PASS_FUNCTION)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                             "%s:%d: %s is a function on the host, which only a C program can give",
                             setup->path, info->line, info->name);
    }
    for (size_t i = 0; i < setup->input_count; i++) {
        const ssio_pass_input *given = &setup->inputs[i];
        ssio_pass_parameter *parameter;
        SS_TRY(ssio_pass_find_parameter(
            out, given->name, given->path ? SURFSIM_PASS_ARRAY : SURFSIM_PASS_SCALAR, &parameter));
        parameter->given = given;
    }
    return ssio_pass_bind_inputs(out);
}

void ssio_pass_close(ssio_open_pass *open)
{
    surfsim_pass_destroy(open->pass);
    surfsim_module_destroy(open->module);
    for (size_t i = 0; i < open->parameter_count; i++)
        surfsim_tree_destroy(open->parameters[i].tree);
    free(open->parameters);
}

bool ssio_is_pass_result(const ssio_pass_parameter *parameter)
{
    const surfsim_pass_symbol_info *info = &parameter->info;
    return (info->is_output || info->role == SURFSIM_PASS_WATCH) && !parameter->field;
}

static bool has_file_shape(const ssio_pass_parameter *parameter, const surfsim_view *view)
{
    surfsim_view own = {0};
    shape_view(&parameter->shape, &own);
    return parameter->info.role == SURFSIM_PASS_ARRAY && parameter->given &&
           memcmp(own.shape, view->shape, sizeof own.shape) == 0;
}

ssio_shape ssio_pass_result_shape(const ssio_open_pass *open, const ssio_pass_parameter *parameter,
                                  const surfsim_view *view)
{
    /* A view has three axes, so only the file knows of more, or of a first axis of length 1. */
    const ssio_pass_parameter *model = parameter;
    for (size_t i = 0; !parameter->given && model == parameter && i < open->parameter_count; i++)
        if (open->parameters[i].info.role == SURFSIM_PASS_ARRAY &&
            open->parameters[i].info.is_input)
            model = &open->parameters[i];
    if (has_file_shape(model, view))
        return model->shape;
    ssio_shape shape = {view->shape[2] > 1 ? 3 : view->shape[1] > 1 ? 2 : 1, {0}};
    for (size_t axis = 0; axis < shape.count; axis++)
        shape.axes[axis] = view->shape[shape.count - 1 - axis];
    return shape;
}

static surfsim_status write_vectors(surfsim_context *ctx, const char *path, ssio_array *array,
                                    int32_t components)
{
    if (components > 1 && array->shape.count == SSIO_MAX_AXES_OF_ARRAY)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s would have over %d axes", path,
                         SSIO_MAX_AXES_OF_ARRAY);
    if (components > 1)
        array->shape.axes[array->shape.count++] = components;
    return ssio_npy_write(ctx, path, array);
}

static surfsim_status write_scalar(const ssio_open_pass *open, const char *path,
                                   const surfsim_pass_symbol_info *info)
{
    double numbers[SSIO_MAX_COMPONENTS] = {0}, converted[SSIO_MAX_COMPONENTS] = {0};
    SS_TRY(surfsim_pass_get(open->pass, info->name, numbers, (size_t)info->components));
    const ssio_array given = {numbers, SURFSIM_FLOAT64, {1, {info->components}}};
    if (ssio_array_convert(&given, info->type, converted) < (size_t)info->components)
        return write_vectors(open->ctx, path, &(ssio_array){numbers, SURFSIM_FLOAT64, {0}},
                             info->components); /* the largest longs, which a double rounds up */
    return write_vectors(open->ctx, path, &(ssio_array){converted, info->type, {0}},
                         info->components);
}

surfsim_status ssio_write_pass_result(surfsim_context *ctx, const char *path, const void *result)
{
    const ssio_pass_result *wanted = result;
    const ssio_open_pass *open = wanted->open;
    const surfsim_pass_symbol_info *info = &wanted->parameter->info;
    if (info->role == SURFSIM_PASS_SCALAR)
        return write_scalar(open, path, info);
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_pass_map(open->pass, info->name, &view));
    ssio_array array = {view.data, view.type,
                        ssio_pass_result_shape(open, wanted->parameter, &view)};
    const surfsim_status status = write_vectors(ctx, path, &array, view.components);
    surfsim_pass_unmap(open->pass, &view);
    return status;
}
