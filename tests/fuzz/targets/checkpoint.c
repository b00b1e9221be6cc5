/* The container, and the sections of a recipe's run. The seeds lack the simulator's state, which
 * has targets of its own. */
#include "io/checkpoint/inputs.h"
#include "io/lava/results.h"
#include "io/pass/step.h"
#include "io/recipe/recipe.h"
#include "io/tectonics/run.h"
#include "io/wafer/plan.h"
#include "saved.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* A flow and its pass, opened once. */
static ssio_lava_run *lava_run(void)
{
    static surfsim_recipe *recipe;
    static ssio_lava_run run;
    if (recipe)
        return &run;
    const surfsim_recipe_params params = {.size = sizeof params, .allow_passes = 1};
    FUZZ_REQUIRE(
        !surfsim_recipe_load(SOURCE_ROOT "/" FUZZ_SAVED_FOLDER "lava.yaml", &params, &recipe));
    run = (ssio_lava_run){.job = &recipe->job, .plan = recipe->plan};
    FUZZ_REQUIRE(!ssio_lava_create(run.job->ctx, &run.plan->setting, NULL, &run.lava));
    FUZZ_REQUIRE(
        !ssio_passes_open(run.job, &run.plan->passes, surfsim_lava_fields(run.lava), &run.passes));
    return &run;
}

static void read_passes(ssio_container *file)
{
    ssio_passes *passes = &lava_run()->passes;
    ssio_pass_step *step = passes->steps;
    const long header_bytes = ftell(step->table.stream);
    ssio_container_section(file, "PASS");
    ssio_passes_store(file, passes);
    ssio_passes_next(passes, SSIO_WHOLE_RUN);
    ssio_pass_release_carried(step);
    step->kept = NULL;
    step->due = INFINITY;
    fseek(step->table.stream, header_bytes, SEEK_SET);
    rewind(step->printed.stream);
}

static void read_wafer_place(ssio_container *file)
{
    const ssio_wafer_plan plan = {.step_count = 4};
    ssio_job job = {.ctx = file->ctx};
    ssio_wafer_run run = {.job = &job, .plan = &plan};
    ssio_wafer_checkpoint.store_place(file, &run);
    ssio_json_splice(&job.results, &run.snapshots);
    ssio_release_frames(&run);
    free(job.results.text);
    free(run.films.text);
    free(run.snapshots.text);
}

static void read_lava_place(ssio_container *file)
{
    ssio_lava_run run = *lava_run();
    ssio_lava_checkpoint.store_place(file, &run);
    free(run.snapshots.text);
}

static void read_tectonic_place(ssio_container *file)
{
    static const ssio_tectonics_plan plan;
    ssio_tectonics_run run = {.plan = &plan, .info = {.time_steps = 1 << 20, .time_s = 1e20}};
    ssio_tectonics_checkpoint.store_place(file, &run);
    free(run.frames);
}

static void read_inputs(ssio_container *file)
{
    ssio_given_value terrain = {"terrain", "valley.asc", true, 1, 2};
    ssio_inputs then = {0},
                now = {(ssio_given_value[]){{.key = "model", .text = "lava"}, terrain}, 2, 2};
    char difference[256];
    ssio_container_section(file, "INPT");
    ssio_inputs_store(file, &then);
    if (file->status == SURFSIM_OK) {
        FUZZ_REQUIRE(!ssio_inputs_differ(&then, &then, difference, sizeof difference));
        ssio_inputs_differ(&then, &now, difference, sizeof difference);
        ssio_inputs_differ(&now, &then, difference, sizeof difference);
    }
    ssio_inputs_release(&then);
}

static surfsim_status read_sections(ssio_container *file)
{
    read_inputs(file);
    ssio_container_section(file, "PLAC");
    if (ssio_container_has(file, SSIO_WAFER_TAG))
        read_wafer_place(file);
    else if (ssio_container_has(file, SSIO_LAVA_TAG))
        read_lava_place(file);
    else
        read_tectonic_place(file);
    read_passes(file);
    return file->status;
}

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    uint8_t *mended = malloc(size + 1);
    FUZZ_REQUIRE(mended);
    memcpy(mended, data, size);
    if (size >= sizeof(uint32_t)) {
        const uint32_t crc = (uint32_t)crc32_z(0, data, size - sizeof crc);
        memcpy(mended + size - sizeof crc, &crc, sizeof crc);
    }
    const char *path = fuzz_file("checkpoint.bin", mended, size);
    free(mended);
    surfsim_context *own = lava_run()->job->ctx;
    ssio_container file;
    surfsim_status status = ssio_container_open(own, path, &file);
    if (status == SURFSIM_OK)
        status = read_sections(&file);
    ssio_container_close(&file);
    return status < 0 ? surfsim_context_report(ctx, status, surfsim_context_message(own)) : status;
}

const fuzz_target fuzz_checkpoint = {.run = run};
