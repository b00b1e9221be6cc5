/* The compiler and the runtime of passes. One text holds all, so that two programs are built. */
#include "core/compute.h"
#include "faults/models.h"

#include <surfsim/opencl.h>

static const char text[] =
    "pass shuffle(in float z[], tree t, out float sorted[], out float total) {\n"
    "    int marks[len(z)] = {0};\n"
    "    spawn (len(z)) {\n"
    "        float v = z[thread.rank] + nearest(t, (float3)(0.0f)).distance;\n"
    "        marks[thread.rank] = 1;\n"
    "        watch(early, v);\n"
    "        thread.kill(v < 2);\n"
    "        int k = thread.fork(2);\n"
    "        thread.sortby(v - k);\n"
    "        v = host twice(v) when (k > 0);\n"
    "        float before = scan(+, v);\n"
    "        thread.put(thread.rank + 1, v, before);\n"
    "        total = reduce(+, v);\n"
    "        require { resize(sorted, thread.size); }\n"
    "        sorted[thread.rank] = v + marks[0];\n"
    "        printf(\"%g\", v);\n"
    "    }\n"
    "}\n"
    "pass lift(in float liquid[], inout float ground[]) {\n"
    "    spawn (len(ground)) { ground[thread.rank] += liquid[thread.rank] / 2; }\n"
    "}\n";

static surfsim_status compile(bool is_checked, surfsim_module **out)
{
    surfsim_module_params params;
    surfsim_module_params_init(&params, sizeof params);
    params.checked = is_checked;
    return surfsim_module_create(ctx, &params, text, strlen(text), out);
}

static surfsim_module *make_module(bool is_checked)
{
    surfsim_module *module;
    GIVEN_NEW(compile(is_checked, &module), module, surfsim_module_destroy);
    return module;
}

static void text_is_compiled(void)
{
    for (int is_checked = 0; is_checked < 2; is_checked++) {
        surfsim_module *module;
        CALL_NEW(compile(is_checked, &module), module, surfsim_module_destroy);
        note(surfsim_module_source(module), strlen(surfsim_module_source(module)));
        note(surfsim_module_plan(module), strlen(surfsim_module_plan(module)));
    }
}

static bool twice(void *user, const surfsim_pass_call *call)
{
    (void)user;
    for (size_t n = 0; n < call->count; n++)
        ((float *)call->results)[n] = 2 * ((const float *)call->arguments[0]->data)[n];
    return true;
}

static void note_event(void *user, const surfsim_pass_event *event)
{
    (void)user;
    NOTE(event->kind);
    NOTE(event->thread);
    note(event->text, strlen(event->text));
}

static void run_shuffle(bool is_checked)
{
    const surfsim_view z = {.size = sizeof z,
                            .data = (const float[]){3, 0, 4, 1, 5, 9, 2},
                            .shape = {7},
                            .type = SURFSIM_FLOAT32};
    surfsim_pass_run_params params;
    surfsim_pass_run_params_init(&params, sizeof params);
    params.event = note_event;
    params.record = is_checked;
    params.max_events = 64;
    surfsim_tree *tree;
    GIVEN_NEW(surfsim_tree_create_points(ctx, NULL, (double[]){0.5, 0, 0}, 1, &tree), tree,
              surfsim_tree_destroy);
    surfsim_module *module = make_module(is_checked);
    surfsim_pass *pass;
    surfsim_view view = {.size = sizeof view};
    double total;
    cancel_too();
    CALL_NEW(surfsim_pass_create(module, "shuffle", &pass), pass, surfsim_pass_destroy);
    CALL(surfsim_pass_bind_array(pass, "z", &z));
    CALL(surfsim_pass_bind_tree(pass, "t", tree));
    CALL(surfsim_pass_bind_function(pass, "twice", twice, NULL));
    CALL(surfsim_pass_run(pass, &params));
    CALL(surfsim_pass_get(pass, "total", &total, 1));
    CALL(surfsim_pass_map(pass, "sorted", &view));
    NOTE(total);
    note_view(&view);
}

static void plain_pass(void)
{
    run_shuffle(false);
}

static void checked_pass(void)
{
    run_shuffle(true);
}

static void pass_on_fields(void)
{
    const surfsim_field_binding bindings[] = {{"liquid", NULL}, {"ground", NULL}};
    surfsim_lava *lava = flowing_lava();
    surfsim_module *module = make_module(false);
    surfsim_pass *pass;
    GIVEN_NEW(surfsim_pass_create(module, "lift", &pass), pass, surfsim_pass_destroy);
    cancel_too();
    CALL(surfsim_pass_check_fields(pass, surfsim_lava_fields(lava), bindings, 2));
    CALL(surfsim_pass_run_on(pass, surfsim_lava_fields(lava), bindings, 2, NULL));
    GIVEN(surfsim_lava_save(lava, note_saved, NULL));
}

static void release_buffer(ss_buffer *buffer)
{
    ss_buffer_release(ctx, buffer);
}

static void pass_on_the_hosts_buffers(void)
{
    static ss_buffer depths, heights;
    static float ground[SLOPE_ROWS * SLOPE_COLUMNS];
    surfsim_view field = {.size = sizeof field};
    const surfsim_view layout = {
        .size = sizeof layout, .shape = {SS_COUNT(ground)}, .type = SURFSIM_FLOAT32};
    surfsim_lava *lava = flowing_lava();
    surfsim_module *module = make_module(false);
    surfsim_pass *pass;
    GIVEN_NEW(ss_buffer_create_zeroed(ctx, 2 * sizeof ground, &depths), &depths, release_buffer);
    GIVEN_NEW(ss_buffer_create_zeroed(ctx, sizeof ground, &heights), &heights, release_buffer);
    GIVEN_NEW(surfsim_pass_create(module, "lift", &pass), pass, surfsim_pass_destroy);
    CALL(surfsim_fields_copy(surfsim_lava_fields(lava), "thickness", depths.memory, 0, &field));
    CALL(surfsim_pass_bind_buffer(pass, "liquid", depths.memory, &layout));
    CALL(surfsim_pass_bind_buffer(pass, "ground", heights.memory, &layout));
    /* A run that fails may have written to them. */
    GIVEN(surfsim_pass_run(pass, NULL));
    GIVEN(ss_buffer_read(ctx, &heights, 0, sizeof ground, ground));
    NOTE(ground);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCENARIO(text_is_compiled, 60), SCENARIO(plain_pass, 100),
                                       SCENARIO(checked_pass, 100), SCENARIO(pass_on_fields, 100),
                                       SCENARIO(pass_on_the_hosts_buffers, 30)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
