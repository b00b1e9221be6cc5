#include "dry_counts.h"

#include "harness.h"
#include "wafer/drie/step.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *after_dry_kernels(const char *more)
{
    const size_t bytes = strlen(ss_program_drie.source) + strlen(more) + 1;
    char *source = ss_alloc(ctx, bytes, 1);
    require(source ? SURFSIM_OK : SURFSIM_ERR_MEMORY);
    snprintf(source, bytes, "%s%s", ss_program_drie.source, more);
    return source;
}

typedef struct ray_counts {
    int32_t rays, steps, surface_steps;
} ray_counts;

/* In the CPU form. An element's first batch of ions stands for its others. */
static const char counting_source[] =
    "INLINE void add_ray(const listed_shape *shape, const ray_space *space, ray own, int times,\n"
    "                    global int *counts) {\n"
    "    atomic_sub(counts, times * wide_sum(own.flying < 0));\n"
    "    for (int step = 0; step < space->step_limit && wide_any(own.flying < 0); step++) {\n"
    "        const wide_int flying = own.flying < 0, word = take_step(shape, space, &own);\n"
    "        atomic_sub(counts + 1, times * wide_sum(flying));\n"
    "        atomic_sub(counts + 2, times * wide_sum(flying & (word >= 0)));\n"
    "    }\n"
    "}\n"
    "KERNEL count_rays(uint count, SHAPE_PARAMETERS(shape), global const int *peak,\n"
    "                  global const ss_material *materials, global const float *tangents,\n"
    "                  uint rays, global float *flux, global int *counts) {\n"
    "    START_KERNEL;\n"
    "    LISTED_SHAPE(shape);\n"
    "    const ray_space space = ray_space_of(&shape.slab, *peak);\n"
    "    const neutral_cast neutrals = {.rays = rays};\n"
    "    const ion_cast ions = {materials, tangents, 4 * rays / RAY_BATCH, 0, 0, flux};\n"
    "    ray_bundle bundle;\n"
    "    prepare_bundle(&bundle);\n"
    "    FOR_ITEMS (e, count) {\n"
    "        const neutral_source source = neutral_source_of(&shape, &space, e, 0);\n"
    "        for (uint n = 0; n < rays && source.casts; n += WIDTH)\n"
    "            add_ray(&shape, &space, neutral_ray(&space, &neutrals, &source, n), 1, counts);\n"
    "        ion_source lit;\n"
    "        wide_int weights[RAY_BATCH];\n"
    "        cast_ions_from(&shape, &space, &ions, e, 1, &lit, weights, &bundle);\n"
    "        for (uint n = 0; n < RAY_BATCH && source.casts; n += WIDTH)\n"
    "            add_ray(&shape, &space, ion_ray(&shape, &space, tangents, &lit, n, weights),\n"
    "                    lit.cast, counts + 3);\n"
    "    }\n"
    "}\n";

/* Adds those of neutrals and of ions on the etcher's shape. */
static void count_rays(const ss_program *program, const ss_etcher *etcher, ray_counts counts[2])
{
    const ss_shape *shape = &etcher->shape;
    ss_buffer flux, sums;
    require(ss_buffer_create(ctx, shape->element_count * sizeof(float), &flux));
    require(ss_buffer_create_from(ctx, counts, 2 * sizeof *counts, &sums));
    require(SS_RUN(ctx, program, "count_rays", shape->element_count, SS_SHAPE(*shape),
                   SS_BUFFER(shape->peak), SS_BUFFER(etcher->layers.materials),
                   SS_BUFFER(etcher->flux.tangents), SS_UINT(etcher->flux.rays), SS_BUFFER(flux),
                   SS_BUFFER(sums)));
    require(ss_buffer_read(ctx, &sums, 0, 2 * sizeof *counts, counts));
    ss_buffer_release(ctx, &flux);
    ss_buffer_release(ctx, &sums);
}

/* The voxels in the boxes of the latest erosion's strokes that move. */
static double swept_voxels(const ss_erosion *erosion, uint32_t element_count)
{
    void *strokes;
    require(ss_buffer_map(ctx, &erosion->strokes, SS_READ, &strokes));
    double sum = 0;
    for (uint32_t e = 0; e < element_count; e++) {
        const ss_stroke *stroke = (const ss_stroke *)strokes + e;
        double voxels = stroke->swell + stroke->push > 0;
        for (int axis = 0; axis < 3; axis++)
            voxels *= stroke->high[axis] - stroke->low[axis] + 1;
        sum += voxels;
    }
    ss_buffer_unmap(ctx, &erosion->strokes, strokes);
    return sum;
}

static surfsim_wafer *make_hole(void)
{
    enum {
        CHORDS = 256
    };
    surfsim_wafer_params blank;
    surfsim_wafer_params_init(&blank, sizeof blank);
    blank.window_um[2] = blank.window_um[3] = 2;
    blank.thickness_um = 10;
    blank.resolution_um = 0.05;
    double xy[CHORDS][2];
    for (int n = 0; n < CHORDS; n++) {
        xy[n][0] = cos(2 * SS_PI * n / CHORDS);
        xy[n][1] = sin(2 * SS_PI * n / CHORDS);
    }
    const size_t corners = CHORDS;
    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = (surfsim_polygons){xy[0], &corners, 1};
    mask.material = "resist";
    mask.thickness_um = 0.6;
    surfsim_wafer *wafer;
    require(surfsim_wafer_create(ctx, &blank, &wafer));
    require(surfsim_wafer_mask(wafer, &mask));
    return wafer;
}

void count_hole(const char *label, const void *job)
{
    (void)job;
    surfsim_wafer *wafer = make_hole();
    surfsim_bosch_params params;
    surfsim_bosch_params_init(&params, sizeof params);
    params.cycles = 10;
    params.strip_film = true;
    const ss_distance *fields[] = {&wafer->layers[0].field, &wafer->layers[1].field};
    ss_dry_plan plan;
    ss_etcher etcher;
    require(ss_bosch_plan(wafer, &params, &plan));
    require(ss_etcher_create(wafer, fields, &plan, &(ss_dry_state){0}, &etcher));
    char *source = after_dry_kernels(counting_source);
    static ss_program program = {.name = "counting"};
    program.source = source;
    ray_counts rays[2] = {0};
    double elements = 0, bricks = 0, solved_hits = 0, swept = 0;
    while (etcher.cursor.cycle < plan.cycles) {
        require(ss_etcher_advance(&etcher));
        const uint32_t count = etcher.shape.element_count;
        const int32_t rays_before = rays[0].rays;
        count_rays(&program, &etcher, rays);
        elements += count;
        bricks += etcher.shape.brick_count;
        require(ss_etcher_advance(&etcher));
        swept += swept_voxels(&etcher.erosion, count);
        /* Four solves, each with a sweep for its first residual and two for each iteration. */
        const uint32_t *taken = etcher.flux.iterations;
        solved_hits +=
            (4.0 + 2 * (taken[FLUX_DEPOSITOR] + taken[FLUX_COVERED]) + 4 * taken[FLUX_BARE]) *
            (rays[0].rays - rays_before);
    }
    printf("{\"case\": \"%s\", \"cycles\": %u, \"elements\": %.0f, \"bricks\": %.0f, "
           "\"solved_hits\": %.0f, \"swept_voxels\": %.0f",
           label, plan.cycles, elements, bricks, solved_hits, swept);
    for (int kind = 0; kind < 2; kind++)
        printf(", \"%s\": {\"rays\": %d, \"steps\": %d, \"surface_steps\": %d}",
               kind == 0 ? "neutrals" : "ions", rays[kind].rays, rays[kind].steps,
               rays[kind].surface_steps);
    puts("}");
    ss_program_release(ctx, &program);
    free(source);
    ss_etcher_release(&etcher);
    free(plan.phases);
    surfsim_wafer_destroy(wafer);
}
