/* surfsim calibrate RATES.csv --out ETCHANT.yaml */
#include "commands.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <surfsim/calibration.h>

static const char USAGE[] =
    "Usage: surfsim calibrate RATES.csv --out ETCHANT.yaml\n"
    "\n"
    "Fits an etchant to measured rates, for use as a wet etch's `etchant`.\n"
    "RATES.csv has the columns plane (311 or \"3 1 1\") and rate (µm/min), and three planes\n"
    "or more, best with 100, 110 and 111 among them.\n";

typedef struct arguments {
    const char *rates, *out;
    bool help;
} arguments;

static bool refuse(const char *problem, const char *argument)
{
    refuse_usage("calibrate", "%s%s", problem, argument);
    return false;
}

static bool parse(int argc, char **argv, arguments *given)
{
    for (int i = 1; i < argc; i++) {
        if (is_help_flag(argv[i]))
            given->help = true;
        else if (strcmp(argv[i], "--out") == 0)
            given->out = ++i < argc ? argv[i] : NULL;
        else if (strncmp(argv[i], "--out=", strlen("--out=")) == 0)
            given->out = argv[i] + strlen("--out=");
        else if (argv[i][0] == '-')
            return refuse("unknown option ", argv[i]);
        else if (given->rates)
            return refuse("calibrate takes one table, but is also given ", argv[i]);
        else
            given->rates = argv[i];
    }
    if (given->help)
        return true;
    if (!given->rates)
        return refuse("calibrate needs a table of plane rates", "");
    if (!given->out || !given->out[0])
        return refuse("calibrate needs --out and the file to write", "");
    if (is_same_file(given->rates, given->out))
        return refuse("--out would overwrite the measurements in ", given->rates);
    return true;
}

static void print_comparison(const surfsim_etchant *etchant)
{
    surfsim_etchant_info info = {.size = sizeof info};
    surfsim_etchant_describe(etchant, &info);
    printf("%-12s %10s %10s %9s\n%-12s %11s %11s\n", "plane", "measured", "simulated", "error", "",
           "µm/min", "µm/min");
    for (size_t i = 0; i < info.plane_count; i++) {
        const surfsim_plane_rate *p = &info.planes[i];
        const double simulated =
            surfsim_etchant_plane_rate(etchant, (const double[3]){p->h, p->k, p->l});
        char name[48];
        const bool is_short = p->h < 10 && p->k < 10 && p->l < 10;
        snprintf(name, sizeof name, is_short ? "(%d%d%d)" : "(%d %d %d)", p->h, p->k, p->l);
        /* Adding 0 turns a negative zero into a plain one. */
        printf("%-12s %#10.4g %#10.4g %+7.1f %%\n", name, p->rate_um_per_min, simulated,
               round(1000 * (simulated / p->rate_um_per_min - 1)) / 10 + 0.0);
    }
    printf("\nWorst error: %.1f %%. A convex corner on (100) retreats %.2f depths "
           "(corner_undercut).\n",
           100 * info.worst_fit_error, info.corner_undercut);
    fflush(stdout);
    if (info.worst_fit_error > 0.3)
        fputs("surfsim: warning: the fit cannot follow these rates closely; check the planes "
              "with the largest errors, and their neighbours\n",
              stderr);
}

static void print_warning(void *user, const char *text)
{
    (void)user;
    fprintf(stderr, "surfsim: warning: %s\n", text);
}

static surfsim_status calibrate(surfsim_context *ctx, const arguments *given)
{
    surfsim_etchant *etchant;
    surfsim_status status = surfsim_etchant_calibrate(ctx, given->rates, &etchant);
    if (status == SURFSIM_OK)
        status = surfsim_etchant_write(ctx, etchant, given->out);
    if (status == SURFSIM_OK)
        print_comparison(etchant);
    surfsim_etchant_destroy(etchant);
    return status;
}

int command_calibrate(int argc, char **argv)
{
    arguments given = {0};
    if (!parse(argc, argv, &given))
        return EXIT_BAD_INPUT;
    if (given.help)
        return fputs(USAGE, stdout) < 0;
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.warning = print_warning;
    surfsim_context *ctx;
    surfsim_status status = surfsim_context_create(&params, &ctx);
    if (status == SURFSIM_OK)
        status = calibrate(ctx, &given);
    const int exit_status = finish(status, ctx ? surfsim_context_message(ctx) : "out of memory");
    surfsim_context_destroy(ctx);
    return exit_status;
}
