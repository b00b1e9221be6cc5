/* How long a cancel waits in a whole recipe of each model, from the first step to the last file.
 * Each is cancelled once, which writes its checkpoint, and then goes on to its end. */
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for nftw
#include "cancel.h"
#include "io/recipe/recipe.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void run(const char *name, const char *override)
{
    char path[4096], folder[] = "cancel-XXXXXX";
    snprintf(path, sizeof path, "%s/%s", EXAMPLES, name);
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.context = &(surfsim_context_params){sizeof *params.context, .progress = note_gap};
    params.overrides = &override;
    params.override_count = override != NULL;
    params.resume = 1;
    surfsim_recipe *recipe;
    const surfsim_status status = surfsim_recipe_load(path, &params, &recipe);
    require(status < 0 ? surfsim_context_report(ctx, status, surfsim_recipe_message(recipe))
                       : status);
    if (!mkdtemp(folder)) {
        perror(folder);
        exit(EXIT_FAILURE);
    }
    /* The meter asks `ctx` for the time spent compiling. */
    surfsim_context *own = ctx;
    ctx = recipe->job.ctx;
    GAP_CANCELLED(name, 0.05, surfsim_recipe_run(recipe, folder));
    GAP("  resumed", surfsim_recipe_run(recipe, folder));
    ctx = own;
    surfsim_recipe_destroy(recipe);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void wet(void)
{
    run("cantilever.yaml", NULL);
}

static void bosch(void)
{
    run("bosch_trenches.yaml", "steps.2.cycles=20");
}

static void lava(void)
{
    run("lava/diversion.yaml", NULL);
}

static void hazard(void)
{
    run("lava/hazard.yaml", NULL);
}

static void tectonics(void)
{
    run("tectonics/rift.yaml", "steps=1000");
}

int main(int argc, char **argv)
{
    const cancel_case cases[] = {{"wet", wet},
                                 {"bosch", bosch},
                                 {"lava", lava},
                                 {"hazard", hazard},
                                 {"tectonics", tectonics}};
    return run_cancel_cases(cases, sizeof cases / sizeof *cases, argc, argv);
}
