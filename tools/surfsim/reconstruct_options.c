#include "reconstruct_options.h"

#include "commands.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/tree.h>

const char RECONSTRUCT_HELP[] =
    "Usage: surfsim reconstruct POINTS --out MESH [OPTION]...\n"
    "\n"
    "Makes a watertight mesh from points (PLY or XYZ), with or without normals, and prints a\n"
    "summary as JSON. MESH ends in .ply or .stl. A PLY file gives each vertex its `distance` to\n"
    "the nearest point, which is large where surface was invented.\n"
    "\n"
    "  --depth N          2^N cells a side, 4 to 12; default: a cell for each point or so\n"
    "  --shape KIND       closed, scan (a height scan: gets walls and a floor) or auto\n"
    "  --floor Z          where a scan's floor lies; default: a little below the lowest point\n"
    "  --orient WAY       estimate normals anew, and turn them: up, tree or auto\n"
    "  --sensor X,Y,Z     estimate normals anew, and turn them towards this point\n"
    "  --neighbours N     points that a normal is fitted to, 4 to 64; default 16\n"
    "  --tolerance CELLS  merge facets, moving the surface by this much at most\n"
    "  --max-triangles N  merge facets until there are no more than this\n"
    "  --device NAME      see 'surfsim devices'";

static const char NAME[] = "reconstruct";

static const struct option FLAGS[] = {
    {"out", required_argument, NULL, 'o'},
    {"depth", required_argument, NULL, 'D'},
    {"shape", required_argument, NULL, 's'},
    {"floor", required_argument, NULL, 'f'},
    {"orient", required_argument, NULL, 'r'},
    {"sensor", required_argument, NULL, 'e'},
    {"neighbours", required_argument, NULL, 'k'},
    {"tolerance", required_argument, NULL, 't'},
    {"max-triangles", required_argument, NULL, 'm'},
    {"device", required_argument, NULL, 'd'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

/* Finite numbers with commas between them. */
static bool read_numbers(const char *text, int count, double *numbers)
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static int read_whole(const char *flag, int32_t least, int32_t most, int32_t *out)
{
    double number;
    if (!read_numbers(optarg, 1, &number) || number != floor(number) || number < least ||
        number > most)
        return refuse_usage(NAME, "%s needs a whole number from %d to %d, not \"%s\"", flag, least,
                            most, optarg);
    *out = (int32_t)number;
    return EXIT_SUCCESS;
}

static int read_shape(surfsim_reconstruction_params *params)
{
    if (strcmp(optarg, "closed") == 0)
        params->shape = SURFSIM_CLOUD_CLOSED;
    else if (strcmp(optarg, "scan") == 0)
        params->shape = SURFSIM_CLOUD_SCAN;
    else if (strcmp(optarg, "auto") != 0)
        return refuse_usage(NAME, "--shape is closed, scan or auto, not \"%s\"", optarg);
    return EXIT_SUCCESS;
}

static int read_orientation(bool is_sensor, reconstruct_options *options)
{
    surfsim_reconstruction_params *params = &options->params;
    if (options->estimates_normals)
        return refuse_usage(NAME, "give one --orient or one --sensor");
    options->estimates_normals = true;
    if (is_sensor) {
        params->orientation = SURFSIM_NORMALS_SENSOR;
        if (!read_numbers(optarg, 3, params->sensor))
            return refuse_usage(NAME, "--sensor needs a point such as 0,0,1.5, not \"%s\"", optarg);
    } else if (strcmp(optarg, "up") == 0) {
        params->orientation = SURFSIM_NORMALS_UP;
    } else if (strcmp(optarg, "tree") == 0) {
        params->orientation = SURFSIM_NORMALS_TREE;
    } else if (strcmp(optarg, "auto") != 0) {
        return refuse_usage(NAME, "--orient is up, tree or auto, not \"%s\"", optarg);
    }
    return EXIT_SUCCESS;
}

static int read_merging(bool is_budget, reconstruct_options *options)
{
    surfsim_mesh_params *merge = &options->merge;
    options->params.merge = merge;
    if (is_budget) {
        int32_t budget = 0;
        const int exit_status = read_whole("--max-triangles", 4, INT32_MAX, &budget);
        merge->max_triangles = (size_t)budget;
        return exit_status;
    }
    if (!read_numbers(optarg, 1, &merge->tolerance_cells) || merge->tolerance_cells < 0)
        return refuse_usage(NAME, "--tolerance needs a number of cells, 0 or more, not \"%s\"",
                            optarg);
    return EXIT_SUCCESS;
}

static int read_flag(int flag, char **argv, reconstruct_options *options)
{
    surfsim_reconstruction_params *params = &options->params;
    switch (flag) {
    case 'o':
        options->out = optarg;
        return EXIT_SUCCESS;
    case 'd':
        options->device = optarg;
        return EXIT_SUCCESS;
    case 'h':
        options->wants_help = true;
        return EXIT_SUCCESS;
    case 'D':
        return read_whole("--depth", SURFSIM_RECONSTRUCT_MIN_DEPTH, SURFSIM_RECONSTRUCT_MAX_DEPTH,
                          &params->depth);
    case 'k':
        return read_whole("--neighbours", 4, SURFSIM_TREE_MAX_NEIGHBOURS, &params->neighbours);
    case 's':
        return read_shape(params);
    case 'f':
        return read_numbers(optarg, 1, &params->floor_z)
                   ? EXIT_SUCCESS
                   : refuse_usage(NAME, "--floor needs a number, in the points' unit, not \"%s\"",
                                  optarg);
    case 'r':
    case 'e':
        return read_orientation(flag == 'e', options);
    case 't':
    case 'm':
        return read_merging(flag == 'm', options);
    default:
        return refuse_option(NAME, flag, argv);
    }
}

int read_reconstruct_options(int argc, char **argv, reconstruct_options *options)
{
    *options = (reconstruct_options){0};
    surfsim_reconstruction_params_init(&options->params, sizeof options->params);
    surfsim_mesh_params_init(&options->merge, sizeof options->merge);
    options->merge.max_triangles = SIZE_MAX;
    for (int flag; (flag = getopt_long(argc, argv, ":h", FLAGS, NULL)) != -1;) {
        const int exit_status = read_flag(flag, argv, options);
        if (exit_status != EXIT_SUCCESS)
            return exit_status;
    }
    if (options->wants_help)
        return EXIT_SUCCESS;
    if (optind == argc)
        return refuse_usage(NAME, "give the points, as in: surfsim reconstruct scan.xyz --out "
                                  "solid.ply");
    if (optind + 1 < argc)
        return refuse_usage(NAME, "give one file of points, not both \"%s\" and \"%s\"",
                            argv[optind], argv[optind + 1]);
    options->points = argv[optind];
    if (!options->out)
        return refuse_usage(NAME, "give the mesh to write with --out MESH");
    return EXIT_SUCCESS;
}
