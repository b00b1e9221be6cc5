#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static void print_distribution(void)
{
    FILE *file = fopen("/etc/os-release", "r");
    if (!file)
        return;
    char line[256], name[128];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "PRETTY_NAME=\"%127[^\"]", name) == 1)
            printf(", %s", name);
    fclose(file);
}

/* The report gets published, so it shows no other variable, and no path. */
static void print_settings(void)
{
    static const char *const starts[] = {"SURFSIM_KERNELS=", "POCL_", "OCL_ICD_", "RUSTICL_",
                                         "CL_CONFIG_"};
    for (char **entry = environ; *entry; entry++)
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
            if (strncmp(*entry, starts[i], strlen(starts[i])) != 0)
                continue;
            if (strchr(*entry, '/'))
                printf("setting   %.*s=(a path)\n", (int)strcspn(*entry, "="), *entry);
            else
                printf("setting   %s\n", *entry);
        }
}

void print_machine(void)
{
    printf("surfsim %s self-test\n", surfsim_version());
    struct utsname system;
    if (uname(&system) == 0) {
        printf("system    %s %s %s", system.sysname, system.release, system.machine);
        print_distribution();
        putchar('\n');
    }
    print_settings();
}

void print_device(const surfsim_device_info *device)
{
    const char *form = getenv("SURFSIM_KERNELS");
    printf("\n%-9s %s\n", device->id, device->name);
    printf("platform  %s\n", device->platform);
    printf("driver    %s\n", device->driver);
    printf("limits    %d compute units, %.1f GiB%s\n", device->compute_units,
           (double)device->memory_bytes / (1 << 30),
           device->shares_host_memory ? " shared with the host" : "");
    printf("kernels   %.3s form\n\n", form && *form ? form : device->id);
}
