/* Reads a pass and what is given to it. */
#include "io/pass/setup.h"

#include "core/ascii.h"
#include "core/memory.h"
#include "core/params.h"
#include "io/file.h"
#include "io/report.h"
#include "io/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/pass_files.h>

enum {
    MAX_SOURCE_BYTES = 1 << 24 /* the compiler has its own limit, and names it */
};

surfsim_status surfsim_module_read(surfsim_context *ctx, const char *path,
                                   const surfsim_module_params *params, surfsim_module **out)
{
    if (!ctx || !path || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_module_params full;
    surfsim_module_params_init(&full, sizeof full);
    SS_TRY(ss_params_read(ctx, &full, sizeof full, params));
    full.file = path;
    char *text;
    SS_TRY(ssio_read_text(ctx, path, MAX_SOURCE_BYTES, &text));
    const surfsim_status status = surfsim_module_create(ctx, &full, text, strlen(text), out);
    free(text);
    return status;
}

surfsim_status ssio_pass_translate(surfsim_context *ctx, const ssio_pass_setup *setup,
                                   surfsim_module **out)
{
    surfsim_module_params params;
    surfsim_module_params_init(&params, sizeof params);
    params.file = setup->path;
    params.checked = setup->is_checked;
    return surfsim_module_create(ctx, &params, setup->text, strlen(setup->text), out);
}

static surfsim_status choose_pass(surfsim_context *ctx, const surfsim_module *module,
                                  const char *name, ssio_pass_setup *setup)
{
    ssio_suggestion names = {.given = name ? name : ""};
    const char *held;
    for (size_t i = 0; (held = surfsim_module_pass_name(module, i)); i++) {
        ssio_suggestion_offer(&names, held);
        if (name ? strcmp(name, held) == 0 : !surfsim_module_pass_name(module, 1)) {
            ssio_format(setup->name, sizeof setup->name, "%s", held);
            return SURFSIM_OK;
        }
    }
    if (!name)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s holds several passes; choose one with --pass, or \"pass\" in a "
                         "recipe: %s",
                         setup->path, names.accepted);
    char advice[SSIO_MESSAGE_BYTES / 2];
    ssio_suggestion_text(&names, advice, sizeof advice);
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s has no pass \"%.80s\"; %s", setup->path, name,
                     advice);
}

surfsim_status ssio_pass_setup_read(surfsim_context *ctx, const char *path, const char *name,
                                    bool is_checked, ssio_pass_setup *out)
{
    out->is_checked = is_checked;
    out->path = ssio_copy_text(ctx, path, strlen(path));
    if (!out->path)
        return SURFSIM_ERR_MEMORY;
    SS_TRY(ssio_read_text(ctx, path, MAX_SOURCE_BYTES, &out->text));
    surfsim_module *module;
    SS_TRY(ssio_pass_translate(ctx, out, &module));
    const surfsim_status status = choose_pass(ctx, module, name, out);
    surfsim_module_destroy(module);
    return status;
}

/* NULL if nothing is given for that name. */
static const ssio_pass_input *find_input(const ssio_pass_setup *setup, const char *name)
{
    for (size_t i = setup->input_count; i-- > 0;)
        if (strcmp(setup->inputs[i].name, name) == 0)
            return &setup->inputs[i];
    return NULL;
}

static surfsim_status add_input(surfsim_context *ctx, ssio_pass_setup *setup, const char *name)
{
    SS_TRY(SS_RESIZE(ctx, setup->inputs, setup->input_count + 1));
    ssio_pass_input *input = &setup->inputs[setup->input_count++];
    *input = (ssio_pass_input){0};
    ssio_format(input->name, sizeof input->name, "%s", name);
    return SURFSIM_OK;
}

static bool names_mesh_file(const char *path)
{
    static const char *const suffixes[] = {".ply", ".stl", ".obj", ".xyz"};
    for (size_t i = 0; i < SS_COUNT(suffixes); i++)
        if (ss_ends_alike(path, suffixes[i]))
            return true;
    return false;
}

surfsim_status ssio_pass_setup_add_file(surfsim_context *ctx, ssio_pass_setup *setup,
                                        const char *name, const char *path)
{
    if (find_input(setup, name))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is given twice", name);
    SS_TRY(add_input(ctx, setup, name));
    ssio_pass_input *input = &setup->inputs[setup->input_count - 1];
    input->path = ssio_copy_text(ctx, path, strlen(path));
    if (!input->path)
        return SURFSIM_ERR_MEMORY;
    return names_mesh_file(path) ? surfsim_mesh_file_read(ctx, path, &input->mesh)
                                 : ssio_npy_read(ctx, path, &input->array, &input->memory);
}

/* Gives its end, or NULL if no number starts there. */
static const char *parse_value(const char *at, double *value)
{
    static const struct {
        const char *word;
        double value;
    } words[] = {{"true", 1}, {"false", 0}, {"inf", INFINITY}, {"-inf", -INFINITY}, {"nan", NAN}};
    const size_t length = strcspn(at, ", ])");
    char word[8];
    ssio_format(word, sizeof word, "%.*s", (int)(length < 7 ? length : 7), at);
    for (size_t i = 0; i < SS_COUNT(words); i++)
        if (ss_alike(word, words[i].word)) {
            *value = words[i].value;
            return at + length;
        }
    const char *end;
    return ssio_parse_number(at, &end, value) && end == at + length ? end : NULL;
}

surfsim_status ssio_pass_setup_add_numbers(surfsim_context *ctx, ssio_pass_setup *setup,
                                           const char *name, const char *text, bool is_new)
{
    if (is_new)
        SS_TRY(add_input(ctx, setup, name));
    ssio_pass_input *input = &setup->inputs[setup->input_count - 1];
    const char *at = text + strspn(text, " [(");
    do {
        at = input->number_count < SSIO_MAX_COMPONENTS
                 ? parse_value(at, &input->numbers[input->number_count++])
                 : NULL;
        if (!at)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                             "%s is \"%.80s\"; it must be a number without a unit, true or false, "
                             "or for a vector up to %d numbers between commas",
                             name, text, SSIO_MAX_COMPONENTS);
        at += strspn(at, ", ])");
    } while (*at);
    return SURFSIM_OK;
}

void ssio_pass_setup_release(ssio_pass_setup *setup)
{
    for (size_t i = 0; i < setup->input_count; i++) {
        free(setup->inputs[i].path);
        free(setup->inputs[i].memory);
        surfsim_mesh_file_destroy(setup->inputs[i].mesh);
    }
    free(setup->inputs);
    free(setup->path);
    free(setup->text);
}
