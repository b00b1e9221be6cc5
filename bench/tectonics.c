/* The tectonic solver on boxes of 10,000 to 1.5 million elements.
 *
 *   bench_tectonics sizes     an element-step beside the memory's floor, and bytes an element
 *   bench_tectonics gains     what renumbering, merged kernels and zero copy each gain
 *   bench_tectonics fault|rift RESOLUTION_M STEPS     one size */
#include "harness.h"
#include "tectonics/state.h"
#include "tests/tectonics/models.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct job {
    bool is_rift;
    double resolution_m;
    uint64_t steps;
} job;

typedef struct cost {
    double wall_ns, cpu_ns;
} cost;

static const ss_program stream = {
    "stream", "kernel void stream(uint count, global uint8 *data) {\n"
              "    const ulong groups = get_num_groups(0), group = get_group_id(0);\n"
              "    for (size_t i = count * group / groups + get_local_id(0);\n"
              "         i < count * (group + 1) / groups; i += LANES)\n"
              "        data[i] += 1;\n"
              "}\n"};

static cost now(void)
{
    return (cost){1e9 * work_clock_s(), 1e9 * (double)clock() / CLOCKS_PER_SEC};
}

static cost since(cost start, double items)
{
    const cost end = now();
    return (cost){(end.wall_ns - start.wall_ns) / items, (end.cpu_ns - start.cpu_ns) / items};
}

static surfsim_tectonics *start(const job *work)
{
    model_case c;
    if (work->is_rift)
        rift_case(&c, 75e3, work->resolution_m < 2000 ? 12.5e3 : 10e3, work->resolution_m);
    else
        fault_case(&c, work->resolution_m);
    surfsim_tectonics *run;
    require(surfsim_tectonics_create(ctx, &c.params, &run));
    return run;
}

static void advance_by(surfsim_tectonics *run, uint64_t steps)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_steps = run->host.clock.steps + steps;
    require(surfsim_tectonics_advance_to(run, &goal));
}

/* Of an element-step. The first step, which compiles, is left out. */
static cost time_steps(surfsim_tectonics *run, uint64_t steps)
{
    advance_by(run, 1);
    const cost began = now();
    advance_by(run, steps);
    return since(began, (double)steps * run->host.element_count);
}

/* What the merged form reads and writes in a step, counting each array once in each pass. */
static double bytes_per_element_step(const surfsim_tectonics *run, bool creeps_and_conducts)
{
    const double element = 224 + 96 + 24 + (creeps_and_conducts ? 32 : 0);
    const double slot = 154 + 122 + 206 + (creeps_and_conducts ? 32 : 0);
    return element + slot * run->engine.slot_count / run->host.element_count;
}

/* Of a byte read or written, in place, in a buffer of this size; the best of five. */
static cost time_stream(size_t bytes)
{
    const uint32_t count = (uint32_t)(bytes / 32);
    const size_t rounds = 1 + (200U << 20) / bytes;
    ss_buffer data;
    require(ss_buffer_create_zeroed(ctx, bytes, &data));
    cost best = {INFINITY, INFINITY};
    for (int attempt = 0; attempt < 5; attempt++) {
        const cost began = now();
        for (size_t round = 0; round < rounds; round++)
            require(SS_RUN(ctx, &stream, "stream", count, SS_BUFFER(data)));
        require(ss_buffer_read(ctx, &data, 0, 4, &(uint32_t){0}));
        const cost byte = since(began, 64.0 * count * (double)rounds);
        best = (cost){fmin(best.wall_ns, byte.wall_ns), fmin(best.cpu_ns, byte.cpu_ns)};
    }
    ss_buffer_release(ctx, &data);
    return best;
}

static void measure_size(const char *label, const void *given)
{
    const job *work = given;
    surfsim_tectonics *run = start(&(job){work->is_rift, 1e4, 0});
    advance_by(run, 10);
    surfsim_tectonics_destroy(run);
    const double driver_mib = peak_process_mib();

    run = start(work);
    const cost step = time_steps(run, work->steps);
    const double elements = run->host.element_count, device_bytes = peak_device_mib() * (1 << 20);
    const double process_bytes = (peak_process_mib() - driver_mib) * (1 << 20);
    const double moved = bytes_per_element_step(run, work->is_rift);
    const size_t in_use = (size_t)device_bytes - run->engine.buffers[BUFFER_BACKUP].bytes;
    surfsim_tectonics_destroy(run);
    const cost byte = time_stream(in_use);
    printf("%-6s %9.0f %8.1f %8.1f %8.0f %8.1f %8.1f %8.0f %8.0f\n", label, elements, step.wall_ns,
           step.cpu_ns, moved, moved * byte.wall_ns, moved * byte.cpu_ns, device_bytes / elements,
           process_bytes / elements);
}

static void shuffle_elements(ss_snapshot *state)
{
    /* A stride that is prime and large visits every element once, far from the last. */
    const uint64_t count = state->element_count, stride = 2654435761U;
    ss_snapshot old;
    require(ss_snapshot_create(ctx, 0, state->element_count, &old));
    memcpy(old.corners, state->corners, count * sizeof *old.corners);
    memcpy(old.stress_pa, state->stress_pa, count * sizeof *old.stress_pa);
    memcpy(old.plastic_strain, state->plastic_strain, count * sizeof *old.plastic_strain);
    for (uint64_t from = 0; from < count; from++) {
        const uint64_t to = from * stride % count;
        memcpy(state->corners[to], old.corners[from], sizeof *old.corners);
        memcpy(state->stress_pa[to], old.stress_pa[from], sizeof *old.stress_pa);
        state->plastic_strain[to] = old.plastic_strain[from];
    }
    for (size_t at = 0; at < state->marker_count; at++)
        state->markers[at].element = (uint32_t)(state->markers[at].element * stride % count);
    ss_snapshot_release(&old);
}

static cost time_handicap(const job *work, ss_handicaps handicaps, bool shuffles)
{
    surfsim_tectonics *run = start(work);
    ss_snapshot state;
    require(ss_tectonics_take(run, &state));
    if (shuffles)
        shuffle_elements(&state);
    run->handicaps = handicaps;
    require(ss_tectonics_put(run, &state));
    const cost step = time_steps(run, work->steps);
    surfsim_tectonics_destroy(run);
    return step;
}

/* Of an element, for the fields of a frame. */
static cost time_frame(surfsim_tectonics *run, void *copy_to)
{
    static const char *const names[] = {"position", "velocity", "temperature", "stress",
                                        "plastic_strain"};
    const cost began = now();
    for (size_t at = 0; at < 10 * SS_COUNT(names); at++) {
        surfsim_view view = {.size = sizeof view};
        require(surfsim_tectonics_map(run, names[at % SS_COUNT(names)], &view));
        const ss_buffer *lent = &run->loans.items[0].buffer;
        if (copy_to)
            require(ss_buffer_read(ctx, lent, 0, lent->bytes, copy_to));
        surfsim_tectonics_unmap(run, &view);
    }
    return since(began, 10.0 * run->host.element_count);
}

/* As a solver would that kept its state on the host. */
static cost time_round_trips(surfsim_tectonics *run, uint64_t steps, void *room)
{
    advance_by(run, 1);
    const cost began = now();
    for (uint64_t step = 0; step < steps; step++) {
        advance_by(run, 1);
        for (int which = BUFFER_NODES; which <= BUFFER_ELEMENTS; which++) {
            const ss_buffer *state = &run->engine.buffers[which];
            require(ss_buffer_read(ctx, state, 0, state->bytes, room));
            require(ss_buffer_write(ctx, state, 0, state->bytes, room));
        }
    }
    return since(began, (double)steps * run->host.element_count);
}

static void print_gain(const char *what, cost with, cost usual)
{
    printf("  %-44s %8.1f %8.1f %7.2fx %7.2fx\n", what, with.wall_ns, with.cpu_ns,
           with.wall_ns / usual.wall_ns, with.cpu_ns / usual.cpu_ns);
}

static void measure_gains(const char *label, const void *given)
{
    const job *work = given;
    const ss_handicaps unsorted = {.keeps_order = true}, unmerged = {.unmerged = true};
    surfsim_tectonics *run = start(work);
    printf("%s, %-9u %-30s  wall ns   CPU ns     wall      CPU\n", label, run->host.element_count,
           "elements");
    const cost usual = time_handicap(work, (ss_handicaps){0}, false);
    print_gain("a step", usual, usual);
    print_gain("... not renumbered: the grid's order", time_handicap(work, unsorted, false), usual);
    print_gain("... not renumbered: a scattered order", time_handicap(work, unsorted, true), usual);
    print_gain("... not merged: shares stored and gathered", time_handicap(work, unmerged, false),
               usual);
    void *room = ss_alloc(ctx, run->engine.buffers[BUFFER_ELEMENTS].bytes, 1);
    require(room ? SURFSIM_OK : SURFSIM_ERR_MEMORY);
    print_gain("... the state copied out and in", time_round_trips(run, work->steps, room), usual);
    time_frame(run, room);
    const cost mapped = time_frame(run, NULL);
    print_gain("a frame, mapped", mapped, mapped);
    print_gain("... copied", time_frame(run, room), mapped);
    free(room);
    surfsim_tectonics_destroy(run);
}

int main(int argc, char **argv)
{
    static const char heading[] =
        "                 ns an element-step    bytes  floor in ns      bytes held\n"
        "model   elements     wall      CPU    moved     wall      CPU   device  process";
    static const job sizes[] = {{false, 1000, 2000}, {false, 500, 200},  {false, 320, 60},
                                {false, 200, 20},    {true, 2500, 2000}, {true, 1250, 200},
                                {true, 800, 60},     {true, 500, 20}};
    static const job gains[] = {{false, 1000, 500}, {false, 500, 60}, {false, 250, 10}};
    if (argc == 2 && strcmp(argv[1], "sizes") == 0) {
        puts(heading);
        for (size_t at = 0; at < SS_COUNT(sizes); at++)
            run_apart(measure_size, sizes[at].is_rift ? "rift" : "fault", &sizes[at], NULL);
    } else if (argc == 2 && strcmp(argv[1], "gains") == 0) {
        for (size_t at = 0; at < SS_COUNT(gains); at++)
            run_apart(measure_gains, "fault", &gains[at], NULL);
    } else if (argc == 4) {
        const job work = {strcmp(argv[1], "rift") == 0, strtod(argv[2], NULL),
                          strtoull(argv[3], NULL, 10)};
        puts(heading);
        run_apart(measure_size, argv[1], &work, NULL);
    } else {
        fputs("usage: bench_tectonics sizes | gains | fault|rift RESOLUTION_M STEPS\n", stderr);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
