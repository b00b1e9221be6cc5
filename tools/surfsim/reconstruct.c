/* surfsim reconstruct POINTS --out MESH [--depth N] */
#include "commands.h"
#include "core/ascii.h"
#include "core/clock.h"
#include "progress.h"
#include "reconstruct_options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/io.h>

/* Stands still while kernels compile. */
static double work_clock_s(const surfsim_context *ctx)
{
    surfsim_counters counters = {.size = sizeof counters};
    surfsim_context_counters(ctx, &counters);
    return ss_clock_s() - counters.compile_s;
}

static surfsim_status write_mesh(surfsim_context *ctx, const surfsim_reconstruction *result,
                                 const char *path)
{
    const surfsim_vertex_values distances = {"distance", surfsim_reconstruction_distances(result)};
    surfsim_mesh_write_params params;
    surfsim_mesh_write_params_init(&params, sizeof params);
    params.values = &distances;
    params.value_count = ss_ends_alike(path, ".ply");
    return surfsim_mesh_write(ctx, surfsim_reconstruction_mesh(result), path, &params);
}

static void print_summary(const surfsim_mesh_file *file, const surfsim_reconstruction *result,
                          double seconds)
{
    surfsim_reconstruction_info info = {.size = sizeof info};
    surfsim_reconstruction_describe(result, &info);
    size_t read, vertices, triangles;
    surfsim_mesh_vertices(surfsim_mesh_file_mesh(file), &read);
    surfsim_mesh_vertices(surfsim_reconstruction_mesh(result), &vertices);
    surfsim_mesh_triangles(surfsim_reconstruction_mesh(result), &triangles);
    const size_t used = info.points_used;
    printf("{\n  \"points\": %zu,\n  \"dropped\": %zu,\n  \"normals\": \"%s\",\n", used,
           surfsim_mesh_file_dropped(file) + read - used,
           info.normals_estimated ? "estimated" : "given");
    printf("  \"shape\": \"%s\",\n  \"depth\": %d,\n  \"resolution\": %.9g,\n",
           info.shape == SURFSIM_CLOUD_SCAN ? "scan" : "closed", info.depth, info.cell);
    printf("  \"vertices\": %zu,\n  \"triangles\": %zu,\n  \"seconds\": {\"simulate\": %.4f}\n}\n",
           vertices, triangles, seconds);
}

static surfsim_status reconstruct(surfsim_context *ctx, const reconstruct_options *options,
                                  const surfsim_mesh_file *file, progress_display *display)
{
    size_t count;
    const double *xyz = surfsim_mesh_vertices(surfsim_mesh_file_mesh(file), &count);
    const double *normals = options->estimates_normals ? NULL : surfsim_mesh_file_normals(file);
    progress_stage(display, "reconstructing");
    const double start_s = work_clock_s(ctx);
    surfsim_reconstruction *result;
    surfsim_status status =
        surfsim_reconstruction_create(ctx, &options->params, xyz, normals, count, &result);
    const double seconds = work_clock_s(ctx) - start_s;
    if (status == SURFSIM_OK)
        status = write_mesh(ctx, result, options->out);
    progress_clear(display);
    if (status == SURFSIM_OK)
        print_summary(file, result, seconds);
    surfsim_reconstruction_destroy(result);
    return status;
}

static int run(const reconstruct_options *options)
{
    progress_display display = progress_start();
    const surfsim_context_params params = progress_context_params(&display, options->device);
    surfsim_context *ctx;
    surfsim_mesh_file *file = NULL;
    surfsim_status status = surfsim_context_create(&params, &ctx);
    if (status == SURFSIM_OK)
        status = surfsim_mesh_file_read(ctx, options->points, &file);
    if (status == SURFSIM_OK)
        status = reconstruct(ctx, options, file, &display);
    progress_clear(&display);
    const int exit_status = finish(status, ctx ? surfsim_context_message(ctx) : "out of memory");
    surfsim_mesh_file_destroy(file);
    surfsim_context_destroy(ctx);
    return exit_status;
}

int command_reconstruct(int argc, char **argv)
{
    reconstruct_options options;
    const int exit_status = read_reconstruct_options(argc, argv, &options);
    if (exit_status != EXIT_SUCCESS)
        return exit_status;
    if (options.wants_help)
        return puts(RECONSTRUCT_HELP) < 0;
    if (!ss_ends_alike(options.out, ".ply") && !ss_ends_alike(options.out, ".stl"))
        return refuse_usage("reconstruct", "--out must end in .ply or .stl, not \"%s\"",
                            options.out);
    if (is_same_file(options.points, options.out))
        return refuse_usage("reconstruct", "--out would overwrite the points in %s",
                            options.points);
    return run(&options);
}
