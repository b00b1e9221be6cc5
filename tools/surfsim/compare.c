/* surfsim compare MESH MESH */
#include "commands.h"
#include "core/ascii.h"
#include "core/path.h"
#include "progress.h"

#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/io.h>

static const char USAGE[] =
    "Usage: surfsim compare MESH MESH [OPTION]...\n"
    "\n"
    "Prints the distance between two surfaces as JSON, with mean, rms and hausdorff in the\n"
    "files' own unit. Each is PLY, STL, OBJ or a table of points (XYZ, CSV). Points are measured\n"
    "against the surface, and not the surface against them.\n"
    "\n"
    "  --one-way          measures only from the first to the second, as for a scan of a part\n"
    "  --map FILE         writes the first, coloured by its distance, as .ply or .png; may be "
    "repeated\n"
    "  --range DISTANCE   where the map's colours end; default: from the distances\n"
    "  --view AZ,EL       the picture's azimuth and elevation in degrees; default 30,50\n"
    "  --unit NAME        the unit to print on the picture\n"
    "  --samples N        on each surface, for the means; default 500000\n"
    "  --tolerance SHARE  of the Hausdorff distance; default 0.001\n"
    "  --device NAME      cpu, gpu, gpu:1 or part of a name from 'surfsim devices'\n";

enum {
    MOST_MAPS = 4,
    MAP_TRIANGLES = 300000 /* edges of a few pixels in the picture */
};

typedef struct options {
    const char *paths[2], *maps[MOST_MAPS], *device;
    size_t map_count;
    bool is_one_way, wants_help;
    surfsim_deviation_params measuring;
    surfsim_deviation_map_params mapping;
} options;

/* One file, and the distance from it to the other. */
typedef struct side {
    surfsim_mesh_file *file;
    size_t vertices, triangles;
    surfsim_deviation *deviation; /* NULL if it is not measured */
    surfsim_deviation_info info;
} side;

/* Gives the rest of the text, or NULL. */
static const char *read_number(const char *text, double low, double high, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end > text && *value >= low && *value <= high ? end : NULL;
}

static int read_numbers(int flag, options *given)
{
    const char *rest, *wanted;
    if (flag == 'r') {
        wanted = "--range needs a distance above 0";
        rest = read_number(optarg, 1e-300, 1e300, &given->mapping.range);
    } else if (flag == 't') {
        wanted = "--tolerance needs a share from 1e-6 to 1";
        rest = read_number(optarg, 1e-6, 1, &given->measuring.tolerance);
    } else if (flag == 'n') {
        wanted = "--samples needs a number from 1 to 2e9";
        double samples;
        rest = read_number(optarg, 1, 2e9, &samples);
        given->measuring.samples = rest ? (size_t)samples : 0;
    } else {
        wanted = "--view needs an azimuth and an elevation from -90 to 90, as in 30,50";
        rest = read_number(optarg, -360, 360, &given->mapping.azimuth_deg);
        rest = rest && *rest == ',' ? read_number(rest + 1, -90, 90, &given->mapping.elevation_deg)
                                    : NULL;
    }
    return rest && !*rest ? EXIT_SUCCESS
                          : refuse_usage("compare", "%s, not \"%s\"", wanted, optarg);
}

static int check_maps(const options *given)
{
    for (size_t m = 0; m < given->map_count; m++) {
        const char *path = given->maps[m];
        if (!ss_ends_alike(path, ".ply") && !ss_ends_alike(path, ".png"))
            return refuse_usage("compare", "--map %s must end in .ply or .png", path);
        if (is_same_file(path, given->paths[0]) || is_same_file(path, given->paths[1]))
            return refuse_usage("compare", "--map would overwrite the surface in %s", path);
    }
    return EXIT_SUCCESS;
}

/* Gives EXIT_SUCCESS if the command can go on. */
static int read_options(int argc, char **argv, options *given)
{
    static const struct option flags[] = {{"one-way", no_argument, NULL, '1'},
                                          {"map", required_argument, NULL, 'm'},
                                          {"range", required_argument, NULL, 'r'},
                                          {"view", required_argument, NULL, 'v'},
                                          {"unit", required_argument, NULL, 'u'},
                                          {"samples", required_argument, NULL, 'n'},
                                          {"tolerance", required_argument, NULL, 't'},
                                          {"device", required_argument, NULL, 'd'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int flag; (flag = getopt_long(argc, argv, ":h", flags, NULL)) != -1;) {
        if (flag == '1')
            given->is_one_way = true;
        else if (flag == 'h')
            given->wants_help = true;
        else if (flag == 'u')
            given->mapping.unit = optarg;
        else if (flag == 'd')
            given->device = optarg;
        else if (flag == 'm' && given->map_count == MOST_MAPS)
            return refuse_usage("compare", "give --map at most %d times", MOST_MAPS);
        else if (flag == 'm')
            given->maps[given->map_count++] = optarg;
        else if (flag == ':' || flag == '?')
            return refuse_option("compare", flag, argv);
        else if (read_numbers(flag, given) != EXIT_SUCCESS)
            return EXIT_BAD_INPUT;
    }
    if (given->wants_help)
        return EXIT_SUCCESS;
    if (argc - optind != 2)
        return refuse_usage("compare",
                            "give two files, as in: surfsim compare silicon.ply scan.xyz");
    given->paths[0] = argv[optind];
    given->paths[1] = argv[optind + 1];
    return check_maps(given);
}

static surfsim_status measure(surfsim_context *ctx, const options *given, side sides[2], int from,
                              bool is_mapped, progress_display *display)
{
    surfsim_deviation_params params = given->measuring;
    params.map_triangles = is_mapped && given->map_count > 0 ? MAP_TRIANGLES : 0;
    progress_stage(display, from ? "from the second to the first" : "from the first to the second");
    side *own = &sides[from];
    surfsim_status status =
        surfsim_deviation_create(ctx, &params, surfsim_mesh_file_mesh(own->file),
                                 surfsim_mesh_file_mesh(sides[!from].file), &own->deviation);
    own->info.size = sizeof own->info;
    surfsim_deviation_describe(own->deviation, &own->info);

    /* Two runs' meshes have one name, and only their folders tell them apart. */
    const char *names[] = {ss_file_name(given->paths[from]), ss_file_name(given->paths[!from])};
    const bool are_alike = strcmp(names[0], names[1]) == 0;
    char title[256];
    snprintf(title, sizeof title, "From %s to %s", are_alike ? given->paths[from] : names[0],
             are_alike ? given->paths[!from] : names[1]);
    surfsim_deviation_map_params mapping = given->mapping;
    mapping.title = title;
    for (size_t m = 0; is_mapped && m < given->map_count && status == SURFSIM_OK; m++) {
        progress_stage(display, "writing the map");
        status = surfsim_deviation_write_map(ctx, own->deviation, given->maps[m], &mapping);
    }
    return status;
}

static surfsim_status compare(surfsim_context *ctx, const options *given, side sides[2],
                              progress_display *display)
{
    for (int s = 0; s < 2; s++) {
        const surfsim_status status = surfsim_mesh_file_read(ctx, given->paths[s], &sides[s].file);
        if (status != SURFSIM_OK)
            return status;
        surfsim_mesh_vertices(surfsim_mesh_file_mesh(sides[s].file), &sides[s].vertices);
        surfsim_mesh_triangles(surfsim_mesh_file_mesh(sides[s].file), &sides[s].triangles);
    }
    /* From a surface to points is mostly the gaps between the points. */
    const bool is_mixed = (sides[0].triangles == 0) != (sides[1].triangles == 0);
    const int first = is_mixed && !given->is_one_way && sides[0].triangles > 0;
    const surfsim_status status = measure(ctx, given, sides, first, true, display);
    if (status != SURFSIM_OK || is_mixed || given->is_one_way)
        return status;
    return measure(ctx, given, sides, !first, false, display);
}

static void print_way(const char *key, const side *from)
{
    const surfsim_deviation_info *info = &from->info;
    if (!from->deviation) {
        printf("  \"%s\": null,\n", key);
        return;
    }
    printf("  \"%s\": {\n    \"mean\": %.7g,\n    \"rms\": %.7g,\n    \"signed_mean\": %.7g,\n"
           "    \"max\": %.7g,\n    \"max_bound\": %.7g,\n    \"max_at\": [%.12g, %.12g, %.12g],\n"
           "    \"area\": %.9g,\n    \"samples\": %" PRIu64 "\n  },\n",
           key, info->mean, info->rms, info->signed_mean, info->max, info->max_bound,
           info->max_at[0], info->max_at[1], info->max_at[2], info->area, info->samples);
}

/* The means are over both surfaces together, so each way weighs as its area or its points. */
static void print_result(const side sides[2])
{
    double weights = 0, sum = 0, squares = 0, max = 0;
    for (int s = 0; s < 2; s++) {
        const surfsim_deviation_info *info = &sides[s].info;
        const double weight = info->area > 0 ? info->area : (double)info->samples;
        weights += weight;
        sum += weight * info->mean;
        squares += weight * info->rms * info->rms;
        max = fmax(max, info->max);
    }
    printf("{\n  \"mean\": %.7g,\n  \"rms\": %.7g,\n  \"hausdorff\": %.7g,\n", sum / weights,
           sqrt(squares / weights), max);
    print_way("first_to_second", &sides[0]);
    print_way("second_to_first", &sides[1]);
    for (int s = 0; s < 2; s++)
        printf("  \"%s\": {\"vertices\": %zu, \"triangles\": %zu, \"dropped\": %zu}%s\n",
               s ? "second" : "first", sides[s].vertices, sides[s].triangles,
               surfsim_mesh_file_dropped(sides[s].file), s ? "\n}" : ",");
}

int command_compare(int argc, char **argv)
{
    options given = {0};
    surfsim_deviation_params_init(&given.measuring, sizeof given.measuring);
    surfsim_deviation_map_params_init(&given.mapping, sizeof given.mapping);
    if (read_options(argc, argv, &given) != EXIT_SUCCESS)
        return EXIT_BAD_INPUT;
    if (given.wants_help)
        return fputs(USAGE, stdout) < 0;

    progress_display display = progress_start();
    const surfsim_context_params params = progress_context_params(&display, given.device);
    surfsim_context *ctx;
    side sides[2] = {{0}};
    surfsim_status status = surfsim_context_create(&params, &ctx);
    if (status == SURFSIM_OK)
        status = compare(ctx, &given, sides, &display);
    progress_clear(&display);
    if (status == SURFSIM_OK)
        print_result(sides);
    const int exit_status = finish(status, ctx ? surfsim_context_message(ctx) : "out of memory");
    for (int s = 0; s < 2; s++) {
        surfsim_deviation_destroy(sides[s].deviation);
        surfsim_mesh_file_destroy(sides[s].file);
    }
    surfsim_context_destroy(ctx);
    return exit_status;
}
