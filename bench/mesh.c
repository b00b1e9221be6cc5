/* Times surfsim_wafer_mesh on etched wafers, and prints the table of docs/performance.md. */
#include <surfsim/surfsim.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct pit_case {
    const char *name;
    double window[2], thickness, opening, depth; /* in cells, which are 1 µm */
} pit_case;

static const pit_case cases[] = {
    {"blank", {160, 240}, 200, 0, 0},
    {"pyramid pit", {160, 240}, 200, 100, 80},
    {"blank", {1000, 1000}, 500, 0, 0},
    {"cavity", {1000, 1000}, 500, 800, 100},
};

static surfsim_context *ctx;

static void require(surfsim_status status)
{
    if (status == SURFSIM_OK)
        return;
    fprintf(stderr, "%s\n", ctx ? surfsim_context_message(ctx) : "out of memory");
    exit(EXIT_FAILURE);
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double status_mib(const char *key)
{
    FILE *file = fopen("/proc/self/status", "r");
    double kib = 0;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0)
            kib = strtod(line + strlen(key), NULL);
    if (file)
        fclose(file);
    return kib / 1024;
}

/* Makes Linux measure the peak afresh, from what is in use now. */
static void forget_peak_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (file) {
        fputs("5", file);
        fclose(file);
    }
}

static void etch_opening(surfsim_wafer *wafer, const pit_case *pit)
{
    const double x0 = (pit->window[0] - pit->opening) / 2, x1 = x0 + pit->opening;
    const double y0 = (pit->window[1] - pit->opening) / 2, y1 = y0 + pit->opening;
    const double square[] = {x0, y0, x1, y0, x1, y1, x0, y1};
    const size_t corners = 4;
    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = (surfsim_polygons){square, &corners, 1};
    require(surfsim_wafer_mask(wafer, &mask));

    surfsim_etchant *koh;
    require(surfsim_etchant_create(ctx, NULL, &koh));
    surfsim_wet_etch_params etch;
    surfsim_wet_etch_params_init(&etch, sizeof etch);
    etch.etchant = koh;
    etch.until = SURFSIM_UNTIL_DEPTH;
    etch.depth_um = pit->depth;
    require(surfsim_wafer_wet_etch(wafer, &etch));
    surfsim_etchant_destroy(koh);
}

static void measure(const pit_case *pit)
{
    surfsim_wafer_params params;
    surfsim_wafer_params_init(&params, sizeof params);
    memcpy(params.window_um + 2, pit->window, sizeof pit->window);
    params.thickness_um = pit->thickness;
    params.resolution_um = 1;
    surfsim_wafer *wafer;
    require(surfsim_wafer_create(ctx, &params, &wafer));
    if (pit->opening > 0)
        etch_opening(wafer, pit);

    surfsim_mesh *mesh;
    require(surfsim_wafer_mesh(wafer, "silicon", NULL, &mesh)); /* compiles the kernels */
    surfsim_mesh_destroy(mesh);
    forget_peak_memory();
    const double held_mib = status_mib("VmRSS:");
    const double wall_s = seconds_on(CLOCK_MONOTONIC), cpu_s = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    require(surfsim_wafer_mesh(wafer, "silicon", NULL, &mesh));
    size_t triangles;
    surfsim_mesh_triangles(mesh, &triangles);
    printf("| %s | %g × %g × %g | %zu | %.2f | %.2f | %.0f |\n", pit->name, pit->window[0],
           pit->window[1], pit->thickness, triangles, seconds_on(CLOCK_MONOTONIC) - wall_s,
           seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_s, status_mib("VmHWM:") - held_mib);
    surfsim_mesh_destroy(mesh);
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    require(surfsim_context_create(NULL, &ctx));
    puts("| Wafer | Cells | Triangles | Wall s | CPU s | MiB |\n|---|---|---|---|---|---|");
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
        measure(&cases[c]);
    surfsim_context_destroy(ctx);
    return 0;
}
