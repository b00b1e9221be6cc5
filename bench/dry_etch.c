/* How the Bosch process scales, and what difference sets and compaction save.
 * `counts` prints what bench/limits/bosch.py needs.
 * Usage: bench_dry_etch comb | scaling | savings | counts */
#include "comb.h"
#include "dry_counts.h"
#include "harness.h"
#include "wafer/drie/step.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static surfsim_bosch_params three_cycles(void)
{
    surfsim_bosch_params params;
    surfsim_bosch_params_init(&params, sizeof params);
    params.cycles = 3;
    params.strip_film = true;
    return params;
}

/* The first and the fifth of the six phases end two cycles apart. */
static double first_report_s, last_report_s;

static bool note_time(void *user, double fraction)
{
    (void)user;
    if (fraction > 0.99 / 6 && first_report_s == 0)
        first_report_s = work_clock_s();
    if (fraction > 4.99 / 6 && last_report_s == 0)
        last_report_s = work_clock_s();
    return true;
}

static void measure_cycles(const char *label, const void *job)
{
    surfsim_wafer *wafer = make_comb(job);
    const surfsim_bosch_params params = three_cycles();
    first_report_s = last_report_s = 0;
    const double start_s = work_clock_s();
    require(surfsim_wafer_bosch(wafer, &params));
    const double step_s = work_clock_s() - start_s, cycle_s = (last_report_s - first_report_s) / 2;
    const double surface = (double)wafer->dry_report.surface_voxels;
    printf("%-32s %10.0f %8.2f %8.2f %9.2f %11.0f %12.0f\n", label, surface, step_s, cycle_s,
           1e6 * cycle_s / surface, peak_device_mib(), peak_process_mib());
    surfsim_wafer_destroy(wafer);
}

static void run_combs(const comb *combs, size_t count)
{
    printf("%-32s %10s %8s %8s %9s %11s %12s\n", "comb", "surface", "step s", "cycle s", "us/voxel",
           "device MiB", "process MiB");
    for (const comb *shape = combs; shape < combs + count; shape++) {
        char label[64];
        snprintf(label, sizeof label, "%d x %d x %d, pitch %d", shape->width, shape->width,
                 shape->thickness, shape->pitch);
        run_apart(measure_cycles, label, shape, note_time);
    }
}

static double finished_s(const ss_buffer *buffer)
{
    uint32_t word;
    require(ss_buffer_read(ctx, buffer, 0, sizeof word, &word));
    return work_clock_s();
}

/* The floor moves by `cells`, a tenth of that by ions. */
static double erosion_s(ss_etcher *etcher, float cells, bool whole_spheres)
{
    const uint32_t count = etcher->shape.element_count;
    void *elements, *strokes;
    require(ss_buffer_reserve(ctx, &etcher->erosion.strokes, count * sizeof(ss_stroke)));
    require(ss_buffer_map(ctx, &etcher->shape.elements, SS_READ, &elements));
    require(ss_buffer_map(ctx, &etcher->erosion.strokes, SS_OVERWRITE, &strokes));
    for (uint32_t e = 0; e < count; e++) {
        const ss_element *element = (const ss_element *)elements + e;
        const float length = element->layer == 0 && element->normal_z > 0.5F ? cells : 0;
        ((ss_stroke *)strokes)[e] = (ss_stroke){.swell = 0.9F * length, .push = 0.1F * length};
    }
    ss_buffer_unmap(ctx, &etcher->shape.elements, elements);
    ss_buffer_unmap(ctx, &etcher->erosion.strokes, strokes);
    etcher->erosion.whole_spheres = whole_spheres;
    double best_s = INFINITY;
    for (int run = 0; run < 3; run++) {
        const double start_s = finished_s(&etcher->erosion.strokes);
        require(
            ss_erode(ctx, &etcher->erosion, &etcher->shape, &etcher->layers, 0.5F, &etcher->solid));
        require(ss_erosion_undo(ctx, &etcher->erosion, &etcher->solid));
        best_s = fmin(best_s, finished_s(&etcher->erosion.strokes) - start_s);
    }
    return best_s;
}

/* The two passes that take most of a cycle, over the list or over every cell of the slab, in the
 * CPU form. */
static const char passes_source[] =
    "INLINE uint element_for(const listed_shape *shape, uint item, uint compacted) {\n"
    "    return compacted ? item : element_at(shape, slab_corner(&shape->slab, item >> 9) +\n"
    "                                                    cell_in_brick(item & 511));\n"
    "}\n"
    "#define PASS(name) KERNEL name(uint count, uint compacted, SHAPE_PARAMETERS(shape), \\\n"
    "    global const int *peak, uint elements, global float *open, global uint *hits, \\\n"
    "    global const float *in, global float *out)\n"
    "PASS(rays_pass) {\n"
    "    neutral_source sources[MOST_SOURCES];\n"
    "    ray_bundle bundle;\n"
    "    LISTED_SHAPE(shape);\n"
    "    const ray_space space = ray_space_of(&shape.slab, *peak);\n"
    "    const neutral_cast cast = {elements, 32, 1, 0, open, hits};\n"
    "    prepare_bundle(&bundle);\n"
    "    uint first = 0, run = 0;\n"
    "    FOR_ITEMS (item, count) {\n"
    "        const uint e = element_for(&shape, item, compacted);\n"
    "        if (e != NO_ELEMENT && run++ == 0)\n"
    "            first = e;\n"
    "        if (run == BUNDLE_RAYS / 32 || item + 1 == item_end) {\n"
    "            cast_neutrals_from(&shape, &space, &cast, first, run, sources, &bundle);\n"
    "            run = 0;\n"
    "        }\n"
    "    }\n"
    "}\n"
    "PASS(solver_pass) {\n"
    "    LISTED_SHAPE(shape);\n"
    "    const hit_lists lists = {elements, 32, open, hits};\n"
    "    FOR_ITEMS (item, count) {\n"
    "        const uint e = element_for(&shape, item, compacted);\n"
    "        if (e != NO_ELEMENT)\n"
    "            out[e] = arriving(&lists, e, in);\n"
    "    }\n"
    "}\n";

static double pass_s(const ss_program *program, const char *name, const ss_etcher *etcher,
                     bool compacted)
{
    const ss_shape *shape = &etcher->shape;
    const ss_flux *flux = &etcher->flux;
    const int places = shape->slab.bricks_x * shape->slab.bricks_y * shape->slab.bricks_z;
    double best_s = INFINITY;
    for (int run = 0; run < 3; run++) {
        const double start_s = finished_s(&flux->open);
        require(SS_RUN(ctx, program, name,
                       compacted ? shape->element_count : (uint32_t)places * VOXEL_BRICK_SIZE,
                       SS_UINT(compacted), SS_SHAPE(*shape), SS_BUFFER(shape->peak),
                       SS_UINT(shape->element_count), SS_BUFFER(flux->open), SS_BUFFER(flux->hits),
                       SS_BUFFER(flux->vectors), SS_BUFFER(etcher->exposure)));
        best_s = fmin(best_s, finished_s(&flux->open) - start_s);
    }
    return best_s;
}

static void print_saving(const char *label, double without_s, double with_s)
{
    printf("%-36s %10.4f %10.4f %7.1fx\n", label, without_s, with_s, without_s / with_s);
}

static void measure_compaction(ss_etcher *etcher)
{
    char *source = after_dry_kernels(passes_source);
    static ss_program program = {.name = "passes"};
    program.source = source;
    require(ss_buffer_reserve(ctx, &etcher->exposure, etcher->shape.element_count * sizeof(float)));
    require(ss_etcher_advance(etcher));
    print_saving("compaction, rays", pass_s(&program, "rays_pass", etcher, false),
                 pass_s(&program, "rays_pass", etcher, true));
    print_saving("compaction, a sweep of the solver",
                 pass_s(&program, "solver_pass", etcher, false),
                 pass_s(&program, "solver_pass", etcher, true));
    free(source);
}

static void measure_savings(const char *label, const void *job)
{
    surfsim_wafer *wafer = make_comb(job);
    const surfsim_bosch_params params = three_cycles();
    const ss_distance *fields[] = {&wafer->layers[0].field, &wafer->layers[1].field};
    ss_dry_plan plan;
    ss_etcher etcher;
    require(ss_bosch_plan(wafer, &params, &plan));
    require(ss_etcher_create(wafer, fields, &plan, &(ss_dry_state){0}, &etcher));
    const ss_slab *slab = &etcher.shape.slab;
    printf("%s: %u surface voxels among %d\n%-36s %10s %10s %8s\n", label,
           etcher.shape.element_count,
           slab->cells_x * slab->cells_y * slab->bricks_z * VOXEL_BRICK_EDGE, "", "without s",
           "with s", "saving");
    for (int cells = 3; cells <= 12; cells *= 2) {
        char name[48];
        snprintf(name, sizeof name, "difference sets, strokes of %d", cells);
        print_saving(name, erosion_s(&etcher, (float)cells, true),
                     erosion_s(&etcher, (float)cells, false));
    }
    measure_compaction(&etcher);
    ss_etcher_release(&etcher);
    free(plan.phases);
    surfsim_wafer_destroy(wafer);
}

int main(int argc, char **argv)
{
    /* More surface in the same volume, then the same surface in more volume. */
    static const comb scaling[] = {{256, 256, 256, 128}, {256, 256, 128, 128},
                                   {256, 256, 64, 128},  {256, 256, 32, 128},
                                   {256, 1024, 64, 128}, {256, 4096, 64, 128}};
    const char *which = argc == 2 ? argv[1] : "";
    if (strcmp(which, "comb") == 0) {
        run_combs(&(comb){1024, 256, 64, 128}, 1);
    } else if (strcmp(which, "scaling") == 0) {
        run_combs(scaling, SS_COUNT(scaling));
    } else if (strcmp(which, "savings") == 0) {
        run_apart(measure_savings, "256 x 256 x 256, pitch 64", &scaling[2], NULL);
    } else if (strcmp(which, "counts") == 0) {
        run_apart(count_hole, "hole", NULL, NULL);
    } else {
        fprintf(stderr, "usage: %s comb | scaling | savings | counts\n", argv[0]);
        return 2;
    }
    return 0;
}
