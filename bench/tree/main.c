/* Usage: bench_tree points|waves|rods [PEER.so]...
 * Times the kd-tree's public calls beside each peer's, on as many threads as the device has units.
 * bench/kd_tree.sh makes the peers' libraries. A first round compiles the kernels and checks that
 * the answers agree; the figures are the medians of three more, taken in turn. If BENCH_ROWS
 * names a file, a line of JSON is appended to it for each task and peer. */
#include "../harness.h"
#include "core/clock.h"
#include "core/error.h"
#include "counts.h"
#include "peer.h"
#include "scenes.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/tree.h>
#include <time.h>

enum {
    ROUNDS = 4,
    TASKS = 3, /* the build, and two sets of queries */
    MAX_PEERS = 4
};

typedef struct times {
    double wall_s[ROUNDS], cpu_s[ROUNDS];
} times;

typedef struct runner {
    const tree_peer *peer; /* NULL for this library */
    const char *name;
    times tasks[TASKS];
    work_counts counts[TASKS]; /* for this library */
    uint64_t tree_bytes;
} runner;

/* The scene as a peer takes it, and room for the answers. */
typedef struct workspace {
    float *xyz, *queries[2], *peer_distances;
    uint32_t *indices;
    double *distances[2];
} workspace;

static void start_clock(times *task, int round)
{
    task->wall_s[round] = ss_clock_s();
    task->cpu_s[round] = (double)clock() / CLOCKS_PER_SEC;
}

static void stop_clock(times *task, int round)
{
    task->wall_s[round] = ss_clock_s() - task->wall_s[round];
    task->cpu_s[round] = (double)clock() / CLOCKS_PER_SEC - task->cpu_s[round];
}

static double median(const double *rounds)
{
    return fmax(fmin(rounds[1], rounds[2]), fmin(fmax(rounds[1], rounds[2]), rounds[3]));
}

/* With a float to spare, since Embree reads past the last vertex. */
static float *floats_of(const ss_vec3 *points, const ss_vec3 *directions, size_t count)
{
    float *floats = allocate(6 * count + 1, sizeof *floats), *next = floats;
    for (size_t i = 0; i < count; i++)
        for (int part = 0; part < (directions ? 2 : 1); part++) {
            const ss_vec3 p = part ? directions[i] : points[i];
            *next++ = (float)p.x;
            *next++ = (float)p.y;
            *next++ = (float)p.z;
        }
    return floats;
}

static void search(surfsim_tree *tree, const query_set *set, size_t count, uint32_t *indices,
                   double *distances)
{
    const double *xyz = &set->points->x;
    require(set->directions
                ? surfsim_tree_cast(tree, xyz, &set->directions->x, count, indices, distances, NULL)
                : surfsim_tree_nearest(tree, xyz, count, set->k, indices, distances));
}

static void describe(runner *ours, surfsim_tree *tree, const scene *input, const workspace *space)
{
    surfsim_tree_info info = {.size = sizeof info};
    surfsim_tree_describe(tree, &info);
    ours->tree_bytes = info.bytes;
    ours->counts[0] = count_build(tree);
    for (int q = 0; q < 2; q++)
        ours->counts[1 + q] = count_search(tree, input->queries + q, space->distances[q]);
    const int calls = 100;
    const double start_s = ss_clock_s();
    for (int call = 0; call < calls; call++)
        search(tree, input->queries, 1, &(uint32_t){0}, &(double){0});
    printf("%.2f references each, depth %d, %.0f MiB (%.0f at the peak); a single query takes %.0f "
           "us\n",
           (double)info.references / (double)input->count, (int)info.depth,
           (double)info.bytes / (1 << 20), (double)info.peak_bytes / (1 << 20),
           (ss_clock_s() - start_s) / calls * 1e6);
}

static void run_ours(runner *ours, int round, const scene *input, const workspace *space)
{
    surfsim_tree *tree;
    const double *xyz = &input->points->x;
    start_clock(ours->tasks, round);
    require(input->corners ? surfsim_tree_create_triangles(ctx, NULL, xyz, input->point_count,
                                                           input->corners, input->count, &tree)
                           : surfsim_tree_create_points(ctx, NULL, xyz, input->count, &tree));
    stop_clock(ours->tasks, round);
    for (int q = 0; q < 2; q++) {
        start_clock(ours->tasks + 1 + q, round);
        search(tree, input->queries + q, input->queries[q].count, space->indices,
               space->distances[q]);
        stop_clock(ours->tasks + 1 + q, round);
    }
    if (round == 0)
        describe(ours, tree, input, space);
    surfsim_tree_destroy(tree);
}

/* Rounding decides whether a ray that grazes an outline hits, so one in 10,000 may differ. */
static void check_answers(const char *peer, const query_set *set, const double *ours,
                          const float *theirs)
{
    const size_t count = set->count * set->k;
    const double tolerance = set->directions ? 1e-4 : 1e-6;
    size_t differing = 0, found = 0;
    for (size_t i = 0; i < count; i++) {
        differing += !(ours[i] == theirs[i] || fabs(ours[i] - theirs[i]) < tolerance);
        found += ours[i] < INFINITY;
    }
    printf("%s: %zu of %zu found; %zu differ from %s by over %g\n", set->name, found, count,
           differing, peer, tolerance);
    if (differing > (set->directions ? count / 10000 : 0))
        exit(EXIT_FAILURE);
}

static void run_peer(runner *other, int round, const scene *input, const workspace *space)
{
    start_clock(other->tasks, round);
    void *tree = other->peer->build(space->xyz, input->point_count, input->corners, input->count);
    stop_clock(other->tasks, round);
    for (int q = 0; q < 2; q++) {
        const query_set *set = input->queries + q;
        start_clock(other->tasks + 1 + q, round);
        other->peer->search(tree, space->queries[q], set->count, set->k, space->indices,
                            space->peer_distances);
        stop_clock(other->tasks + 1 + q, round);
        if (round == 0)
            check_answers(other->name, set, space->distances[q], space->peer_distances);
    }
    other->peer->destroy(tree);
}

static void report(const runner *runners, size_t count, const scene *input)
{
    printf("%-9s %-18s %9s %9s %10s %s\n", "task", "by", "wall ms", "CPU ms", "million/s",
           "peer's time over ours (wall, CPU)");
    for (int t = 0; t < TASKS; t++)
        for (const runner *r = runners; r < runners + count; r++) {
            const double wall_s = median(r->tasks[t].wall_s), cpu_s = median(r->tasks[t].cpu_s);
            const size_t items = t ? input->queries[t - 1].count : input->count;
            printf("%-9s %-18s %9.1f %9.1f %10.2f", t ? input->queries[t - 1].name : "build",
                   r->name, 1e3 * wall_s, 1e3 * cpu_s, 1e-6 * (double)items / wall_s);
            if (r->peer)
                printf(" %.2f %.2f", wall_s / median(runners->tasks[t].wall_s),
                       cpu_s / median(runners->tasks[t].cpu_s));
            printf("\n");
        }
}

static void write_row(FILE *file, const char *name, const scene *input, int task,
                      const runner *ours, const runner *other)
{
    const query_set *set = task ? input->queries + task - 1 : &(query_set){.name = "build"};
    fprintf(file, "{\"scene\": \"%s\", \"task\": \"%s\", \"ours_s\": %.6f, ", name, set->name,
            median(ours->tasks[task].wall_s));
    if (other->peer)
        fprintf(file, "\"peer\": \"%s\", \"peer_s\": %.6f, ", other->name,
                median(other->tasks[task].wall_s));
    else
        fputs("\"peer\": null, \"peer_s\": null, ", file);
    fprintf(file,
            "\"points\": %zu, \"triangles\": %zu, \"tree_bytes\": %" PRIu64
            ", \"queries\": %zu, \"k\": %zu, \"steps\": %.0f, \"references\": %.0f}\n",
            input->point_count, input->corners ? input->count : 0, ours->tree_bytes, set->count,
            set->k, ours->counts[task].steps, ours->counts[task].references);
}

static void append_rows(const runner *runners, size_t count, const char *name, const scene *input)
{
    const char *path = getenv("BENCH_ROWS");
    if (!path)
        return;
    FILE *file = fopen(path, "a");
    for (int task = 0; file && task < TASKS; task++)
        /* Without a peer there is still a row. */
        for (size_t r = count > 1; r < count; r++)
            write_row(file, name, input, task, runners, runners + r);
    if (!file || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

static void compare(runner *runners, size_t count, const scene *input)
{
    workspace space = {.xyz = floats_of(input->points, NULL, input->point_count)};
    size_t most = 1;
    for (int q = 0; q < 2; q++) {
        const query_set *set = input->queries + q;
        space.queries[q] = floats_of(set->points, set->directions, set->count);
        space.distances[q] = allocate(set->count * set->k, sizeof(double));
        most = SS_MAX(most, set->count * set->k);
    }
    space.indices = allocate(most, sizeof *space.indices);
    space.peer_distances = allocate(most, sizeof *space.peer_distances);
    for (int round = 0; round < ROUNDS; round++)
        for (runner *r = runners; r < runners + count; r++)
            (r->peer ? run_peer : run_ours)(r, round, input, &space);
    report(runners, count, input);
    void *arrays[] = {space.xyz,          space.queries[0], space.queries[1],    space.distances[0],
                      space.distances[1], space.indices,    space.peer_distances};
    for (size_t a = 0; a < SS_COUNT(arrays); a++)
        free(arrays[a]);
}

static void measure(const char *name, const void *job)
{
    scene input = strcmp(name, "points") == 0  ? point_scene()
                  : strcmp(name, "waves") == 0 ? wave_scene()
                                               : rod_scene();
    surfsim_device_info device = {.size = sizeof device};
    require(surfsim_context_device(ctx, &device));
    printf("\n%s: %zu, on %d threads of %s\n", name, input.count, device.compute_units,
           device.name);
    runner runners[1 + MAX_PEERS] = {{.name = "surfsim"}};
    size_t count = 1;
    for (char *const *path = job; *path; path++) {
        void *library = dlopen(*path, RTLD_NOW);
        const tree_peer *peer = library ? dlsym(library, "peer") : NULL;
        if (!peer) {
            fprintf(stderr, "%s\n", dlerror());
            exit(EXIT_FAILURE);
        }
        if (peer->takes_triangles == (input.corners != NULL))
            runners[count++] = (runner){.peer = peer, .name = peer->start(device.compute_units)};
    }
    compare(runners, count, &input);
    append_rows(runners, count, name, &input);
    scene_free(&input);
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 2 + MAX_PEERS ||
        (strcmp(argv[1], "points") != 0 && strcmp(argv[1], "waves") != 0 &&
         strcmp(argv[1], "rods") != 0)) {
        fprintf(stderr, "usage: bench_tree points|waves|rods [PEER.so]...\n");
        return 2;
    }
    run_apart(measure, argv[1], argv + 2, NULL);
    return 0;
}
