/* Runs one step's kernel, and in checked mode looks at what it left. */
#include "bsp/runtime.h"
#include "geometry/tree/tree.h"

enum {
    /* Bounded by BSP_MAX_ARGUMENT_BYTES. */
    MOST_ARGUMENTS = BSP_MAX_ARGUMENT_BYTES / 4,
    MOST_ARRAYS = BSP_MAX_ARGUMENT_BYTES / 16,
    FLOAT_NAN = 0x7fc00000
};

typedef struct launch {
    bsp_run *run;
    const bsp_step *step;
    uint32_t threads, first;
    bool ranks_fit;
    ss_argument arguments[MOST_ARGUMENTS];
    size_t argument_count;
    /* What the arguments point to, for each array and tree in turn. */
    struct {
        const bsp_use *use;
        ss_buffer shadow;
        bsp_layout layout;
        bsp_frame frame;
    } parts[MOST_ARRAYS];
    size_t part_count;
} launch;

static void add(launch *state, const ss_argument *arguments, size_t count)
{
    memcpy(state->arguments + state->argument_count, arguments, count * sizeof *arguments);
    state->argument_count += count;
}

static surfsim_status add_array(launch *state, const bsp_use *use)
{
    const surfsim_pass *pass = state->run->pass;
    const bsp_bound_array *array = &pass->arrays[use->variable->number];
    const size_t part = state->part_count++;
    state->parts[part].use = use;
    state->ranks_fit &= !use->by_rank || state->threads <= array->length;
    add(state, SS_ARGUMENTS(SS_BUFFER(array->buffer), SS_VALUE(array->length)));
    if (pass->module->checked)
        add(state, SS_ARGUMENTS(SS_BUFFER(array->is_set), SS_BUFFER(state->parts[part].shadow)));
    if (use->needs_layout) {
        bsp_layout *layout = &state->parts[part].layout;
        for (int axis = 0; axis < 3; axis++) {
            layout->shape[axis] = (int)array->layout.shape[axis];
            layout->origin[axis] = (float)array->layout.origin[axis];
            layout->spacing[axis] = (float)array->layout.spacing[axis];
        }
        add(state, SS_ARGUMENTS(SS_VALUE(*layout)));
    }
    if (!use->shadowed)
        return SURFSIM_OK;
    return ss_buffer_create_zeroed(pass->ctx,
                                   2 * sizeof(uint32_t) * array->length * use->accesses.count,
                                   &state->parts[part].shadow);
}

static void add_tree(launch *state, const bsp_use *use)
{
    const surfsim_tree *tree = state->run->pass->trees[use->variable->number];
    const ss_kd_frame *exact = ss_kd_frame_in(tree);
    const double origin[3] = {exact->origin.x, exact->origin.y, exact->origin.z};
    bsp_frame *frame = &state->parts[state->part_count++].frame;
    for (int axis = 0; axis < 3; axis++) {
        frame->origin[axis] = (float)origin[axis];
        frame->origin_rest[axis] = (float)(origin[axis] - frame->origin[axis]);
    }
    frame->unit = (float)exact->unit;
    const ss_kd_tree *device = ss_kd_of(tree);
    add(state, SS_ARGUMENTS(SS_KD_ARGUMENTS(*device), SS_VALUE(*frame)));
}

static surfsim_status add_column(launch *state, const bsp_use *use)
{
    const bsp_run *run = state->run;
    if (!use->loads && !use->stores && !use->fetched)
        return SURFSIM_OK;
    ss_buffer *column = ss_bsp_column(run, use->variable);
    add(state, SS_ARGUMENTS(SS_BUFFER(*column)));
    SS_TRY(ss_bsp_reserve(run, column, use->variable, run->size));
    if (!ss_bsp_needs_twin(use))
        return SURFSIM_OK;
    ss_buffer *twin = &run->pass->twins[use->variable->column];
    add(state, SS_ARGUMENTS(SS_BUFFER(*twin)));
    return ss_bsp_reserve(run, twin, use->variable, run->size);
}

static surfsim_status add_checked(launch *state)
{
    surfsim_pass *pass = state->run->pass;
    surfsim_context *ctx = pass->ctx;
    const ss_device *device = ss_device_of(ctx);
    const size_t watch_bytes = pass->module->watches.count * state->threads * sizeof(float);
    const size_t fault_bytes = sizeof(bsp_fault) * device->max_groups * device->lanes;
    add(state, SS_ARGUMENTS(SS_BUFFER(pass->records), SS_BUFFER(pass->faults),
                            SS_BUFFER(pass->watch_values)));
    SS_TRY(ss_buffer_reserve(ctx, &pass->records,
                             sizeof(bsp_record) * state->run->status.max_records));
    SS_TRY(ss_buffer_grow(ctx, &pass->faults, fault_bytes));
    SS_TRY(ss_buffer_fill(ctx, &pass->faults, 0, fault_bytes, 0));
    SS_TRY(ss_buffer_reserve(ctx, &pass->watch_values, watch_bytes));
    return ss_buffer_fill(ctx, &pass->watch_values, 0, watch_bytes, FLOAT_NAN);
}

static surfsim_status add_arguments(launch *state)
{
    bsp_run *run = state->run;
    add(state,
        SS_ARGUMENTS(SS_BUFFER(run->pass->uniforms), SS_VALUE(state->first), SS_VALUE(run->size)));
    if (run->pass->module->checked)
        SS_TRY(add_checked(state));
    BSP_EACH (const bsp_use, use, state->step->uses) {
        if (use->variable->role == BSP_TREE)
            add_tree(state, use);
        else if (use->variable->role == BSP_ARRAY)
            SS_TRY(add_array(state, use));
        else if (use->variable->role == BSP_PRIVATE)
            SS_TRY(add_column(state, use));
    }
    return SURFSIM_OK;
}

static surfsim_status keep_watches(const launch *state)
{
    surfsim_pass *pass = state->run->pass;
    const size_t bytes = state->threads * sizeof(float);
    for (size_t w = 0; w < pass->module->watches.count; w++) {
        if (!(state->run->status.watched >> w & 1))
            continue;
        bsp_bound_array *watch = &pass->watches[w];
        SS_TRY(ss_buffer_grow(pass->ctx, &watch->buffer, bytes));
        SS_TRY(ss_buffer_copy(pass->ctx, &pass->watch_values, w * bytes, bytes, &watch->buffer, 0));
        watch->length = state->threads;
        ss_bsp_shape_like_input(pass, watch);
        watch->layout.components = 1;
    }
    return SURFSIM_OK;
}

static surfsim_status inspect(const launch *state)
{
    bsp_run *run = state->run;
    SS_TRY(ss_buffer_read(run->ctx, &run->pass->uniforms, 0, sizeof run->status, &run->status));
    SS_TRY(keep_watches(state));
    SS_TRY(ss_bsp_report_records(run));
    if (run->status.failure != BSP_NONE)
        return ss_bsp_report_failure(run);
    for (size_t part = 0; part < state->part_count; part++)
        if (state->parts[part].shadow.memory)
            SS_TRY(ss_bsp_find_race(run, state->parts[part].use, &state->parts[part].shadow));
    if (run->status.records == 0 && run->status.watched == 0)
        return SURFSIM_OK;
    run->status.records = run->status.watched = 0;
    return ss_buffer_write(run->ctx, &run->pass->uniforms, 0, sizeof run->status, &run->status);
}

static surfsim_status launch_all(launch *state, double *thread_s)
{
    bsp_run *run = state->run;
    const surfsim_module *module = run->pass->module;
    SS_TRY(add_arguments(state));
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(run->ctx, &module->program, state->ranks_fit ? "" : "-DBSP_RANK_FITS=0",
                         state->step->name, &kernel));
    SS_TRY(ss_bsp_launch_paced(run, kernel, state->arguments, state->argument_count, state->threads,
                               &state->first, thread_s));
    if (state->first < state->threads)
        return module->checked ? inspect(state) : ss_bsp_wait(run);
    BSP_EACH (const bsp_use, use, state->step->uses)
        if (ss_bsp_needs_twin(use))
            ss_buffer_swap(ss_bsp_column(run, use->variable),
                           &run->pass->twins[use->variable->column]);
    return module->checked ? inspect(state) : SURFSIM_OK;
}

surfsim_status ss_bsp_launch(bsp_run *run, const bsp_step *step, double *thread_s)
{
    launch state = {run, step, step->on_threads ? run->size : 1, .ranks_fit = true};
    run->superstep++;
    if (state.threads == 0)
        return SURFSIM_OK;
    const surfsim_status status = launch_all(&state, thread_s);
    for (size_t part = 0; part < state.part_count; part++)
        ss_buffer_release(run->ctx, &state.parts[part].shadow);
    return status;
}
