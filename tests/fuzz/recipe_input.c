#include "recipe_input.h"

#include "io/file.h"
#include "io/fit/model.h"
#include "io/hazard/plan.h"
#include "io/tectonics/plan.h"

#include <stdlib.h>
#include <string.h>

#define FRAME "ncols 5\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
#define IDS FRAME "0 0 0 0 0\n0 1 0 7 0\n0 0 1 0 0\n0 0 0 0 0\n"
#define GROUND FRAME "9 8 7 6 5\n8 7 6 5 4\n8 7 6 5 4\n9 8 7 6 5\n"

static const char *const companions[][2] = {
    {"hill.asc", GROUND},
    {"ids.asc", IDS},
    {"run_000000000100_Morphology.asc", GROUND},
    {"run_000000000100_Vents.asc", IDS},
    {"run_000000000100_SolidifiedLavaThickness.stt", IDS},
    {"run_000000000100_RealEvent.asc", IDS},
    {"depths.csv", "width,depth\n2,30\n9,38\n50,45\n"},
    {"flux.csv", "hours,east,west\n0,1,2\n4,2,0\n"},
    {"line.geojson",
     "{\"type\": \"Feature\", \"properties\": {\"name\": \"dam\", \"height\": 4},"
     "\"geometry\": {\"type\": \"LineString\", \"coordinates\": [[15,15],[35,25]]}}"},
    {"rock.node", "5 3 0 0\n1 0 0 0\n2 9 0 0\n3 0 9 0\n4 0 0 -9\n5 9 9 -9\n"},
    {"rock.ele", "2 4 1\n1 1 3 2 4 1\n2 2 4 3 5 2\n"},
    {"a.dxf",
     "0\nSECTION\n2\nENTITIES\n0\nCIRCLE\n8\ntop\n10\n4\n20\n2\n40\n1\n0\nENDSEC\n0\nEOF\n"},
    {"a.pass", "pass p(in float v[], in float3 marks[], float2 k) {}"},
    {"marks.xyz", "1 2 3\n"},
    {"bath.yaml", "etchant_format: 1\nplanes: [{plane: [1, 0, 0], rate: 1}, {plane: [1, 1, 0], "
                  "rate: 2}, {plane: [1, 1, 1], rate: 0.01}]\n"}};

char *fuzz_text(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    FUZZ_REQUIRE(text);
    return size ? memcpy(text, data, size) : text;
}

char *fuzz_cut(char *text, const char *mark)
{
    char *found = strstr(text, mark);
    if (!found)
        return NULL;
    *found = '\0';
    return found + strlen(mark);
}

static void write_companions(void)
{
    static bool are_written;
    for (size_t i = 0; !are_written && i < SS_COUNT(companions); i++)
        fuzz_file(companions[i][0], companions[i][1], strlen(companions[i][1]));
    are_written = true;
}

/* So that no input opens a file of the machine's. */
static bool stays_in_folder(const ssio_node *node)
{
    for (const ssio_node *child = node->first; child; child = child->next)
        if (!stays_in_folder(child))
            return false;
    return !node->text || (node->text[0] != '/' && !strstr(node->text, ".."));
}

static surfsim_status skip_search(struct ssio_fitting *fit)
{
    (void)fit;
    return SURFSIM_OK;
}

/* A fit as far as its search. */
static surfsim_status read_unknowns(ssio_job *job, ssio_model model, const ssio_node *root,
                                    const void *plan, char *lines)
{
    const char *requests[SSIO_MAX_UNKNOWNS + 1];
    surfsim_fit_params params = {.size = sizeof params, .vary = requests};
    for (; lines && *lines && params.vary_count < SS_COUNT(requests); lines = fuzz_cut(lines, "\n"))
        requests[params.vary_count++] = lines;
    char *depths = ssio_path_beside(job->ctx, job->path, "depths.csv");
    ssio_fit_model fit = model.fit ? *model.fit : (ssio_fit_model){0};
    params.measurements = fit.search ? NULL : depths;
    fit.search = skip_search;
    model.fit = model.fit ? &fit : NULL;
    const surfsim_status status = ssio_fit(job, &model, root, plan, &params);
    free(depths);
    return status;
}

static surfsim_status read_plan(ssio_job *job, const ssio_node *root, char *varied)
{
    static const ssio_model *const models[] = {&ssio_wafer_model, &ssio_lava_model,
                                               &ssio_hazard_model, &ssio_tectonics_model};
    const ssio_node *name = ssio_node_find(root, "model");
    for (size_t i = 0; name && name->text && i < SS_COUNT(models); i++) {
        if (strcmp(name->text, models[i]->name) != 0 || !stays_in_folder(root))
            continue;
        void *plan = NULL;
        surfsim_status status = models[i]->read(job, root, &plan);
        if (status == SURFSIM_OK && varied)
            status = read_unknowns(job, *models[i], root, plan, varied);
        if (plan)
            models[i]->destroy(plan);
        return status;
    }
    return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT, "no model, or a path that leaves the folder");
}

surfsim_status fuzz_check_recipe(surfsim_context *ctx, const char *name, char *text)
{
    write_companions();
    char *varied = fuzz_cut(text, "\n--vary\n");
    char *assignment = fuzz_cut(text, "\n--set ");
    ssio_job job = {.ctx = ctx, .path = fuzz_file(name, text, strlen(text)), .allows_passes = true};
    ssio_node *root = NULL;
    surfsim_status status = ssio_tree_read_recipe(ctx, job.path, &root);
    for (char *next; assignment && status == SURFSIM_OK; assignment = next) {
        next = fuzz_cut(assignment, "\n--set ");
        fuzz_cut(assignment, "\n");
        status = ssio_tree_override(ctx, root, assignment);
    }
    if (status == SURFSIM_OK)
        status = read_plan(&job, root, varied);
    ssio_tree_destroy(root);
    return status;
}
