#include "commands.h"

#include <stdio.h>
#include <stdlib.h>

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

int command_devices(int argc, char **argv)
{
    if (argc > 1 && is_help_flag(argv[1])) {
        puts("Usage: surfsim devices\n\n"
             "Lists the OpenCL devices, best first. Give 'surfsim run --device' an entry of the\n"
             "first column, or part of a name.");
        return EXIT_SUCCESS;
    }
    if (argc > 1)
        return refuse_usage("devices", "devices takes no arguments, but got \"%s\"", argv[1]);
    surfsim_context *ctx;
    surfsim_status status = surfsim_context_create(NULL, &ctx);
    if (status == SURFSIM_OK)
        status = list_devices(ctx);
    const int exit_status = finish(status, ctx ? surfsim_context_message(ctx) : "out of memory");
    surfsim_context_destroy(ctx);
    return exit_status;
}
