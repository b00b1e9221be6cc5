/* How the wet etch scales, and what the shape of its storage costs.
 * Usage: bench_wet_etch scaling | large | bricks | trees | counts */
#include "harness.h"
#include "wet_counts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A (100) wafer in KOH 30 %, in cells. The mesa covers a quarter of a square window. */
typedef struct job {
    double width, depth;
    bool is_cantilever;
    int repeats;
    ss_storage_shape shape;
} job;

static surfsim_wafer *masked_wafer(const job *work)
{
    const double low = work->width / 4, high = 3 * low;
    const double mesa[] = {low, low, high, low, high, high, low, high};
    const double round_beam[] = {20,  20, 60,  20, 60,  120, 100, 120,
                                 100, 20, 140, 20, 140, 220, 20,  220};
    const size_t corners = work->is_cantilever ? 8 : 4;
    surfsim_wafer_params blank;
    surfsim_wafer_params_init(&blank, sizeof blank);
    blank.window_um[2] = work->width;
    blank.window_um[3] = work->width * (work->is_cantilever ? 1.5 : 1);
    blank.thickness_um = 2 * work->depth;
    blank.resolution_um = 1;
    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = (surfsim_polygons){work->is_cantilever ? round_beam : mesa, &corners, 1};
    mask.drawn = work->is_cantilever ? SURFSIM_DRAWN_OPEN : SURFSIM_DRAWN_COVERED;
    surfsim_wafer *wafer;
    require(surfsim_wafer_create(ctx, &blank, &wafer));
    require(surfsim_wafer_mask(wafer, &mask));
    return wafer;
}

static surfsim_wet_etch_params etch_of(const job *work, const surfsim_etchant *koh)
{
    surfsim_wet_etch_params etch;
    surfsim_wet_etch_params_init(&etch, sizeof etch);
    etch.etchant = koh;
    etch.until = SURFSIM_UNTIL_DEPTH;
    etch.depth_um = work->depth;
    return etch;
}

/* Seconds from making the wafer until the etch is over, less compiling. */
static double etch_once(const job *work, const surfsim_etchant *koh,
                        surfsim_wet_etch_report *report)
{
    const surfsim_wet_etch_params etch = etch_of(work, koh);
    const double start_s = work_clock_s();
    surfsim_wafer *wafer = masked_wafer(work);
    require(ss_wafer_wet_etch(wafer, &etch, work->shape));
    const double seconds = work_clock_s() - start_s;
    surfsim_wafer_wet_etch_report(wafer, report);
    surfsim_wafer_destroy(wafer);
    return seconds;
}

/* The best run counts, since other work on the machine can only add time. */
static void measure(const char *label, const void *given)
{
    const job *work = given;
    surfsim_etchant *koh;
    require(surfsim_etchant_create(ctx, NULL, &koh));
    surfsim_wet_etch_report report = {.size = sizeof report};
    double best_s = INFINITY;
    for (int run = 0; run < work->repeats; run++)
        best_s = fmin(best_s, etch_once(work, koh, &report));
    printf("%-22s %10.0f %12.0f %9.3f %11.1f %11.1f %11.1f %12.0f\n", label,
           (double)report.surface_atoms, (double)report.atoms_removed, best_s,
           1e9 * best_s / (double)report.atoms_removed, peak_device_mib(),
           peak_device_mib() * (1 << 20) / (double)report.surface_atoms, peak_process_mib());
    surfsim_etchant_destroy(koh);
}

static void count(const char *label, const void *given)
{
    (void)label;
    surfsim_etchant *koh;
    require(surfsim_etchant_create(ctx, NULL, &koh));
    const surfsim_wet_etch_params etch = etch_of(given, koh);
    surfsim_wafer *wafer = masked_wafer(given);
    print_wet_counts(wafer, &etch);
    surfsim_wafer_destroy(wafer);
    surfsim_etchant_destroy(koh);
}

/* examples/cantilever.yaml. */
static job cantilever(ss_storage_shape shape)
{
    return (job){160, 38.256, true, 9, shape};
}

static void run(const char *label, job work)
{
    run_apart(measure, label, &work, NULL);
}

/* A (100) face has two atoms to a cell, and three quarters of it are bare. */
static void run_mesa(int power, double depth)
{
    const double width = ceil(sqrt(ldexp(1, power) / 1.5));
    char label[32];
    snprintf(label, sizeof label, "mesa 2^%d", power);
    run(label, (job){width, depth > 0 ? depth : width / 16, false, power <= 18 ? 3 : 1,
                     SS_DEFAULT_STORAGE_SHAPE});
}

static void run_shapes(const ss_storage_shape *shapes, size_t count)
{
    for (const ss_storage_shape *shape = shapes; shape < shapes + count; shape++) {
        for (int is_cantilever = 0; is_cantilever < 2; is_cantilever++) {
            char label[64];
            snprintf(label, sizeof label, "%s %dx%dx%d %dx%d", is_cantilever ? "beam" : "mesa",
                     shape->core[0], shape->core[1], shape->core[2], shape->tree_levels,
                     1 << shape->tree_bits);
            run(label, is_cantilever ? cantilever(*shape) : (job){320, 20, false, 5, *shape});
        }
    }
}

int main(int argc, char **argv)
{
    static const ss_storage_shape bricks[] = {
        {{4, 4, 4}, 1, 3},    {{8, 8, 8}, 1, 3},    {{12, 12, 4}, 1, 3},  {{12, 12, 8}, 1, 3},
        {{12, 12, 12}, 1, 3}, {{12, 12, 28}, 1, 3}, {{12, 20, 12}, 1, 3}, {{12, 28, 12}, 1, 3}};
    static const ss_storage_shape trees[] = {
        {{12, 12, 12}, 1, 3}, {{12, 12, 12}, 3, 2}, {{12, 12, 12}, 6, 1}};
    const char *which = argc == 2 ? argv[1] : "";
    if (strcmp(which, "counts") == 0) {
        const job work = cantilever(SS_DEFAULT_STORAGE_SHAPE);
        run_apart(count, which, &work, NULL);
        return 0;
    }
    printf("%-22s %10s %12s %9s %11s %11s %11s %12s\n", "case", "surface", "removals", "seconds",
           "ns/removal", "device MiB", "bytes/atom", "process MiB");
    if (strcmp(which, "scaling") == 0) {
        for (int power = 16; power <= 22; power += 2)
            run_mesa(power, 0);
    } else if (strcmp(which, "large") == 0) {
        run_mesa(24, 16);
    } else if (strcmp(which, "bricks") == 0) {
        run_shapes(bricks, SS_COUNT(bricks));
    } else if (strcmp(which, "trees") == 0) {
        run_shapes(trees, SS_COUNT(trees));
    } else {
        fprintf(stderr, "usage: %s scaling | large | bricks | trees | counts\n", argv[0]);
        return 2;
    }
    return 0;
}
