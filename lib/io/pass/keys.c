/* Reads the passes of a recipe. */
#include "core/ascii.h"
#include "core/memory.h"
#include "io/file.h"
#include "io/pass/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ssio_choice keep_choices[] = {{"last", 0}, {"all", 1}, {NULL, 0}};

static surfsim_status read_when(surfsim_context *ctx, ssio_pass_clock clock, ssio_recipe_pass *pass)
{
    SS_TRY(
        ssio_read_one_of(ctx, pass->node, (const char *const[]){"every", "at", NULL}, &pass->when));
    const char *key = pass->when->key;
    pass->repeats = strcmp(key, "every") == 0;
    SS_TRY(ssio_read_steps_or_time(ctx, pass->when, clock.steps, clock.time, &pass->first,
                                   &pass->counts_steps));
    if (!pass->counts_steps && pass->first < clock.least_s)
        return ssio_node_fail(ctx, pass->when, "%s must be a time step, %g s, or more", key,
                              clock.least_s);
    return SURFSIM_OK;
}

/* Folders that ignore case would mix up names that differ only in it. */
static bool is_taken(const ssio_pass_list *passes, const char *name)
{
    for (size_t i = 0; i + 1 < passes->count; i++)
        if (ss_alike(passes->items[i].name, name))
            return true;
    return false;
}

static surfsim_status choose_name(surfsim_context *ctx, const ssio_pass_list *passes,
                                  const char *given, ssio_recipe_pass *pass)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const ssio_node *node = ssio_node_find(pass->node, "name");
    if (given && (given[strspn(given, letters)] || strlen(given) >= SSIO_PASS_NAME_BYTES))
        return ssio_node_fail(ctx, node,
                              "name is \"%.80s\"; it names files, and may have up to %d ASCII "
                              "letters, digits, _ and -",
                              given, SSIO_PASS_NAME_BYTES - 1);
    if (given && is_taken(passes, given))
        return ssio_node_fail(ctx, node, "another pass has the name \"%s\" already", given);
    ssio_format(pass->name, sizeof pass->name, "%s", given ? given : pass->setup.name);
    for (size_t copy = 2; is_taken(passes, pass->name); copy++)
        ssio_format(pass->name, sizeof pass->name, "%s-%zu", pass->setup.name, copy);
    return SURFSIM_OK;
}

static surfsim_status read_value(surfsim_context *ctx, const ssio_node *entry,
                                 ssio_pass_setup *setup)
{
    const bool is_list = entry->kind == SSIO_NODE_LIST && entry->first;
    for (const ssio_node *item = is_list ? entry->first : entry; item;
         item = is_list ? item->next : NULL)
        SS_TRY(ssio_pass_setup_add_numbers(ctx, setup, entry->key, item->text ? item->text : "",
                                           item == entry || item == entry->first));
    return SURFSIM_OK;
}

static surfsim_status read_array(const ssio_job *job, const ssio_node *entry,
                                 ssio_pass_setup *setup)
{
    const char *name = "";
    SS_TRY(ssio_read_field(job->ctx, entry, &(ssio_field){entry->key, .text = &name}));
    char *path = ssio_path_beside(job->ctx, job->path, name);
    const surfsim_status status =
        path ? ssio_pass_setup_add_file(job->ctx, setup, entry->key, path) : SURFSIM_ERR_MEMORY;
    free(path);
    return ssio_node_blame(job->ctx, entry, status);
}

static surfsim_status read_inputs(const ssio_job *job, const ssio_node *values,
                                  const ssio_node *arrays, ssio_recipe_pass *pass)
{
    surfsim_context *ctx = job->ctx;
    for (const ssio_node *entry = values ? values->first : NULL; entry; entry = entry->next)
        SS_TRY(ssio_node_blame(ctx, entry, read_value(ctx, entry, &pass->setup)));
    for (const ssio_node *entry = arrays ? arrays->first : NULL; entry; entry = entry->next)
        SS_TRY(read_array(job, entry, &pass->setup));
    for (const ssio_node *entry = pass->fields ? pass->fields->first : NULL; entry;
         entry = entry->next) {
        SS_TRY(ssio_read_field(ctx, entry, &(ssio_field){entry->key, .text = &(const char *){0}}));
        if (ssio_node_find(arrays, entry->key))
            return ssio_node_fail(ctx, entry, "%.80s is under both \"fields\" and \"arrays\"",
                                  entry->key);
    }
    return SURFSIM_OK;
}

static surfsim_status read_keys(ssio_job *job, ssio_pass_clock clock, ssio_pass_list *passes)
{
    surfsim_context *ctx = job->ctx;
    ssio_recipe_pass *pass = &passes->items[passes->count - 1];
    const char *file = "", *chosen = NULL, *name = NULL;
    const ssio_node *values = NULL, *arrays = NULL;
    bool is_checked = false;
    int32_t keeps_all = 0;
    const ssio_field fields[] = {{"file", .text = &file, .required = true},
                                 {"pass", .text = &chosen},
                                 {"name", .text = &name},
                                 {"set", .map = &values},
                                 {"fields", .map = &pass->fields},
                                 {"arrays", .map = &arrays},
                                 {"checked", .flag = &is_checked},
                                 /* Last, since a pass that is a step of its own lacks them. */
                                 {"every", .node = &pass->when},
                                 {"at", .node = &pass->when},
                                 {"keep", .integer = &keeps_all, .choices = keep_choices}};
    const bool has_clock = clock.steps || clock.time != SSIO_PLAIN_NUMBER;
    SS_TRY(ssio_read_fields(ctx, pass->node, fields, SS_COUNT(fields) - (has_clock ? 0 : 3)));
    pass->keeps_all = keeps_all != 0;
    if (pass->when)
        SS_TRY(read_when(ctx, clock, pass));
    char *path = ssio_path_beside(ctx, job->path, file);
    const surfsim_status status =
        path ? ssio_pass_setup_read(ctx, path, chosen, is_checked, &pass->setup)
             : SURFSIM_ERR_MEMORY;
    free(path);
    SS_TRY(ssio_node_blame(ctx, ssio_node_find(pass->node, "file"), status));
    SS_TRY(choose_name(ctx, passes, name, pass));
    return read_inputs(job, values, arrays, pass);
}

surfsim_status ssio_read_pass(ssio_job *job, const ssio_node *map, size_t owner,
                              ssio_pass_clock clock, ssio_pass_list *passes)
{
    if (!job->allows_passes)
        return ssio_node_fail(job->ctx, map,
                              "this recipe runs a pass, which is code and can do whatever a "
                              "program can; if you trust it, add --allow-passes");
    SS_TRY(SS_RESIZE(job->ctx, passes->items, passes->count + 1));
    passes->items[passes->count++] =
        (ssio_recipe_pass){.node = map, .owner = owner, .first = INFINITY};
    return read_keys(job, clock, passes);
}

surfsim_status ssio_read_passes(ssio_job *job, const ssio_node *list, size_t owner,
                                ssio_pass_clock clock, ssio_pass_list *passes)
{
    for (const ssio_node *item = list ? list->first : NULL; item; item = item->next)
        SS_TRY(ssio_read_pass(job, item, owner, clock, passes));
    return SURFSIM_OK;
}

void ssio_pass_list_release(ssio_pass_list *passes)
{
    for (size_t i = 0; i < passes->count; i++)
        ssio_pass_setup_release(&passes->items[i].setup);
    free(passes->items);
}
