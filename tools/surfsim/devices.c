#include "commands.h"
#include "self_test/self_test.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char HELP[] =
    "Usage: surfsim devices\n"
    "       surfsim devices --test [--device NAME] [--case NAME] [--time-limit TIME]\n\n"
    "Lists the OpenCL devices, best first. Give 'surfsim run --device' an entry of the\n"
    "first column, or part of a name.\n\n"
    "  --test                runs cases with known answers on each device; prints a report to\n"
    "                        paste into a bug report, and exits with status 1 if any fails\n"
    "  --device NAME         tests only this device: cpu, gpu, gpu:1 or part of a name\n"
    "  --case NAME           runs only this case: wet, bosch, lava-single, lava-double,\n"
    "                        tectonics, tree or pass\n"
    "  --time-limit TIME     for each case, compiling included, as in 30s; default 10min";

static surfsim_status list_devices(surfsim_context *ctx)
{
    size_t count = 0;
    surfsim_status status = surfsim_device_count(ctx, &count);
    for (size_t i = 0; i < count && status == SURFSIM_OK; i++) {
        surfsim_device_info device = {.size = sizeof device};
        status = surfsim_device_describe(ctx, i, &device);
        if (status != SURFSIM_OK)
            break;
        printf("%-7s %s%s\n", device.id, device.name, i == 0 ? " (the default)" : "");
        printf("        %d compute units, %.1f GiB%s; %s %s\n", device.compute_units,
               (double)device.memory_bytes / (1 << 30),
               device.shares_host_memory ? " shared with the host" : "", device.platform,
               device.driver);
    }
    return status;
}

static int print_list(void)
{
    surfsim_context *ctx;
    surfsim_status status = surfsim_context_create(NULL, &ctx);
    if (status == SURFSIM_OK)
        status = list_devices(ctx);
    const int exit_status = finish(status, ctx ? surfsim_context_message(ctx) : "out of memory");
    surfsim_context_destroy(ctx);
    return exit_status;
}

int command_devices(int argc, char **argv)
{
    static const struct option flags[] = {
        {"test", no_argument, NULL, 't'},       {"device", required_argument, NULL, 'd'},
        {"case", required_argument, NULL, 'c'}, {"time-limit", required_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},       {0},
    };
    self_test_options options = {.limit_s = 600};
    const char *limit = NULL;
    bool tests = false;
    for (int flag; (flag = getopt_long(argc, argv, ":h", flags, NULL)) != -1;) {
        if (flag == 'h') {
            puts(HELP);
            return EXIT_SUCCESS;
        }
        if (flag == 't')
            tests = true;
        else if (flag == 'd')
            options.device = optarg;
        else if (flag == 'c')
            options.only_case = optarg;
        else if (flag == 'l')
            limit = optarg;
        else
            return refuse_option("devices", flag, argv);
    }
    if (optind < argc)
        return refuse_usage("devices", "devices takes no arguments, but got \"%s\"", argv[optind]);
    if (!tests && (options.device || options.only_case || limit))
        return refuse_usage("devices", "--device, --case and --time-limit go with --test");
    if (limit && !(read_time(limit, &options.limit_s) && options.limit_s > 0))
        return refuse_usage(
            "devices",
            "--time-limit needs a time above 0 in s, min, h or d, such as 10min; not \"%s\"",
            limit);
    return tests ? run_self_test(&options) : print_list();
}
