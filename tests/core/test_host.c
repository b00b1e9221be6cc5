/* Living in a host: its queue and buffers, its threads and its forks. */
#include "support/probes.h"
#include "support/support.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIDE = 24,
    CELLS = SIDE * SIDE
};

static surfsim_status make_flow(surfsim_context *own, surfsim_lava **out)
{
    double height_m[CELLS];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            height_m[row * SIDE + column] = 0.1 * (row - 12) * (row - 12) - 2.0 * column;
    const surfsim_vent vent = {(const double[]){55, 115}, 1, (const double[]){0, 3600},
                               (const double[]){8, 4}, 2};
    surfsim_lava_params params;
    surfsim_lava_params_init(&params, sizeof params);
    params.terrain = (surfsim_terrain){height_m, SIDE, SIDE, {0, 0}, 10};
    params.precision = SURFSIM_PRECISION_SINGLE;
    surfsim_status status = surfsim_lava_create(own, &params, out);
    status = status ? status : surfsim_lava_add_vent(*out, &vent);
    return status ? status : surfsim_lava_advance(*out, 2400);
}

typedef struct host {
    cl_context context;
    cl_command_queue queue;
} host;

static host open_host(cl_command_queue_properties properties)
{
    cl_command_queue lent;
    cl_device_id device;
    assert_ok(surfsim_context_queue(ctx, &lent));
    assert_false(clGetCommandQueueInfo(lent, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL));
    host made = {clCreateContext(NULL, 1, &device, NULL, NULL, NULL), NULL};
    made.queue = clCreateCommandQueue(made.context, device, properties, NULL);
    assert_non_null(made.queue);
    return made;
}

static void close_host(host *closed)
{
    assert_false(clReleaseCommandQueue(closed->queue) || clReleaseContext(closed->context));
}

static surfsim_pass *doubling_pass(surfsim_context *own, surfsim_module **module)
{
    const char *text = "pass twice(inout float x[]) { spawn (len(x)) { x[thread.rank] *= 2; } }";
    surfsim_pass *pass;
    assert_false(surfsim_module_create(own, NULL, text, strlen(text), module));
    assert_false(surfsim_pass_create(*module, NULL, &pass));
    return pass;
}

static void a_field_reaches_the_hosts_buffer_and_a_pass_works_there(void **state)
{
    (void)state;
    host own = open_host(CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = clCreateBuffer(own.context, 0, CELLS * sizeof(float), NULL, NULL);
    surfsim_context *guest;
    surfsim_lava *lava;
    surfsim_module *module;
    assert_ok(surfsim_context_create(NULL, &guest));
    assert_false(surfsim_context_use_queue(guest, own.queue));
    assert_false(make_flow(guest, &lava));
    surfsim_pass *pass = doubling_pass(guest, &module);

    surfsim_view layout = {.size = sizeof layout}, mapped = {.size = sizeof mapped};
    surfsim_fields *fields = surfsim_lava_fields(lava);
    assert_int_equal(surfsim_fields_copy(fields, "thickness", buffer, 4, &layout),
                     SURFSIM_ERR_TOO_LARGE);
    assert_contains(surfsim_context_message(guest), "needs 2304 bytes from offset 4");
    assert_int_equal(layout.shape[0] * layout.shape[1], CELLS);
    assert_false(surfsim_fields_copy(fields, "thickness", buffer, 0, &layout));
    assert_false(surfsim_pass_bind_buffer(pass, "x", buffer, &layout));
    assert_false(surfsim_pass_run(pass, NULL));
    surfsim_pass_destroy(pass);
    surfsim_module_destroy(module);

    /* The guest keeps its own hold on the queue. */
    float doubled_m[CELLS], total_m = 0;
    assert_false(clEnqueueReadBuffer(own.queue, buffer, CL_TRUE, 0, sizeof doubled_m, doubled_m, 0,
                                     NULL, NULL));
    assert_false(clReleaseMemObject(buffer));
    close_host(&own);
    assert_false(surfsim_lava_map(lava, "thickness", &mapped));
    for (int cell = 0; cell < CELLS; cell++) {
        assert_true(doubled_m[cell] == 2 * ((const float *)mapped.data)[cell]);
        total_m += doubled_m[cell];
    }
    assert_true(total_m > 100);
    surfsim_lava_destroy(lava);
    surfsim_context_destroy(guest);
}

static void unfit_queues_are_refused(void **state)
{
    (void)state;
    host own = open_host(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    assert_fails(surfsim_context_use_queue(ctx, own.queue), SURFSIM_ERR_ARGUMENT, "open already");
    surfsim_context *guest;
    surfsim_device_info device = {.size = sizeof device};
    assert_ok(surfsim_context_create(NULL, &guest));
    assert_int_equal(surfsim_context_use_queue(guest, NULL), SURFSIM_ERR_ARGUMENT);
    assert_int_equal(surfsim_context_use_queue(guest, own.queue), SURFSIM_ERR_ARGUMENT);
    assert_contains(surfsim_context_message(guest), "out of order");
    assert_false(surfsim_context_device(guest, &device));
    surfsim_context_destroy(guest);
    close_host(&own);
}

static void unfit_buffers_are_refused(void **state)
{
    (void)state;
    host other = open_host(0);
    cl_command_queue queue;
    cl_context ours;
    assert_ok(surfsim_context_queue(ctx, &queue));
    assert_false(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &ours, NULL));
    static _Alignas(128) float numbers[68];
    const struct {
        cl_mem buffer;
        const char *cause;
    } cases[] = {
        {clCreateBuffer(other.context, 0, 256, NULL, NULL), "another cl_context"},
        {clCreateBuffer(ours, 0, 252, NULL, NULL), "smaller than its shape"},
        {clCreateBuffer(ours, CL_MEM_READ_ONLY, 256, NULL, NULL), "can only be read"},
        {clCreateBuffer(ours, CL_MEM_WRITE_ONLY, 256, NULL, NULL), "CL_MEM_WRITE_ONLY"},
        {clCreateBuffer(ours, CL_MEM_USE_HOST_PTR, 256, numbers + 4, NULL), "multiple of 128"}};
    const surfsim_view layout = {.size = sizeof layout, .shape = {64}, .type = SURFSIM_FLOAT32};
    surfsim_module *module;
    surfsim_pass *pass = doubling_pass(ctx, &module);
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        assert_fails(surfsim_pass_bind_buffer(pass, "x", cases[c].buffer, &layout),
                     SURFSIM_ERR_ARGUMENT, cases[c].cause);
        assert_false(clReleaseMemObject(cases[c].buffer));
    }
    surfsim_pass_destroy(pass);
    surfsim_module_destroy(module);
    close_host(&other);
}

static bool digest_flow(surfsim_context *own, uint64_t *digest)
{
    surfsim_lava *lava = NULL;
    const bool failed = make_flow(own, &lava) || surfsim_lava_save(lava, test_write_digest, digest);
    surfsim_lava_destroy(lava);
    return !failed;
}

static bool digest_etches(surfsim_context *own, uint64_t *digest)
{
    surfsim_wafer_params params;
    surfsim_mask_params mask;
    surfsim_bosch_params bosch;
    surfsim_wet_etch_params wet;
    surfsim_wafer_params_init(&params, sizeof params);
    surfsim_mask_params_init(&mask, sizeof mask);
    surfsim_bosch_params_init(&bosch, sizeof bosch);
    surfsim_wet_etch_params_init(&wet, sizeof wet);
    params.window_um[2] = params.window_um[3] = params.thickness_um = 4;
    params.resolution_um = 0.2;
    mask.shapes = (surfsim_polygons){(const double[]){1, 1, 3, 1, 3, 3}, &(size_t){3}, 1};
    mask.material = "resist";
    mask.thickness_um = 0.6;
    bosch.cycles = 2;
    wet.time_s = 30;
    surfsim_etchant *etchant = NULL;
    surfsim_wafer *wafer = NULL;
    bool failed = surfsim_etchant_create(own, NULL, &etchant);
    wet.etchant = etchant;
    failed = failed || surfsim_wafer_create(own, &params, &wafer) ||
             surfsim_wafer_mask(wafer, &mask) || surfsim_wafer_bosch(wafer, &bosch) ||
             surfsim_wafer_wet_etch(wafer, &wet) ||
             surfsim_wafer_save(wafer, test_write_digest, digest);
    surfsim_wafer_destroy(wafer);
    surfsim_etchant_destroy(etchant);
    return !failed;
}

static bool digest_plate(surfsim_context *own, uint64_t *digest)
{
    surfsim_tectonics_box box;
    surfsim_tectonics_params params;
    surfsim_tectonics_goal goal;
    surfsim_tectonics_box_init(&box, sizeof box);
    surfsim_tectonics_params_init(&params, sizeof params);
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    box.length_m[0] = box.length_m[1] = box.length_m[2] = 6e3;
    box.resolution_m = 1e3;
    params.box = &box;
    goal.time_steps = 200;
    surfsim_tectonics *plate = NULL;
    const bool failed = surfsim_tectonics_create(own, &params, &plate) ||
                        surfsim_tectonics_advance_to(plate, &goal) ||
                        surfsim_tectonics_save(plate, test_write_digest, digest);
    surfsim_tectonics_destroy(plate);
    return !failed;
}

/* Leaves a digest of every simulator's state, or 0. */
static void *simulate_all(void *digest)
{
    surfsim_context *own;
    *(uint64_t *)digest = 1;
    if (surfsim_context_create(NULL, &own) || !digest_flow(own, digest) ||
        !digest_etches(own, digest) || !digest_plate(own, digest)) {
        print_error("%s\n", surfsim_context_message(own));
        *(uint64_t *)digest = 0;
    }
    surfsim_context_destroy(own);
    return NULL;
}

static void contexts_on_several_threads_give_the_bits_of_one(void **state)
{
    (void)state;
    pthread_t threads[3];
    uint64_t digests[3], alone;
    for (int t = 0; t < 3; t++)
        assert_false(pthread_create(&threads[t], NULL, simulate_all, &digests[t]));
    for (int t = 0; t < 3; t++)
        assert_false(pthread_join(threads[t], NULL));
    simulate_all(&alone);
    assert_int_not_equal(alone, 0);
    for (int t = 0; t < 3; t++)
        assert_int_equal(digests[t], alone);
}

static bool blames_the_fork(surfsim_status status, const surfsim_context *own)
{
    return status == SURFSIM_ERR_DEVICE && strstr(surfsim_context_message(own), "forked");
}

static void a_forked_child_gets_an_error_and_the_parent_goes_on(void **state)
{
    (void)state;
    surfsim_lava *lava;
    surfsim_view view = {.size = sizeof view};
    assert_ok(make_flow(ctx, &lava));
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        size_t count;
        surfsim_context *fresh;
        surfsim_lava *second = NULL;
        const bool refused = blames_the_fork(surfsim_lava_advance(lava, 4800), ctx) &&
                             blames_the_fork(surfsim_lava_map(lava, "liquid", &view), ctx) &&
                             surfsim_context_create(NULL, &fresh) == SURFSIM_OK &&
                             blames_the_fork(surfsim_device_count(fresh, &count), fresh) &&
                             blames_the_fork(make_flow(fresh, &second), fresh);
        surfsim_lava_destroy(lava);
        surfsim_context_destroy(ctx);
        _exit(refused ? 42 : 1);
    }
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_true(WIFEXITED(ending));
    assert_int_equal(WEXITSTATUS(ending), 42);
    assert_ok(surfsim_lava_advance(lava, 4800));
    surfsim_lava_destroy(lava);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contexts_on_several_threads_give_the_bits_of_one),
        cmocka_unit_test(a_field_reaches_the_hosts_buffer_and_a_pass_works_there),
        cmocka_unit_test(unfit_queues_are_refused),
        cmocka_unit_test(unfit_buffers_are_refused),
        cmocka_unit_test(a_forked_child_gets_an_error_and_the_parent_goes_on),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
