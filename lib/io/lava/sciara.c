#include "io/lava/sciara.h"

#include "core/ascii.h"
#include "io/file.h"
#include "io/input.h"
#include "io/lava/keys.h"
#include "io/lava/sciara_words.h"
#include "io/words.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_RATES_BYTES = 4 << 20,
    MAX_VENTS = 1000,
    SUFFIX_BYTES = 64
};

/* Those without a parameter may be left out, and change nothing: the program ignores them too. */
static const struct {
    const char *name, *parameter;
} keys[] = {{"Pclock", "time_step"},
            {"PTsol", "solid_temperature"},
            {"PTvent", "vent_temperature"},
            {"Pr(Tsol)", "solid_relaxation"},
            {"Pr(Tvent)", "vent_relaxation"},
            {"Phc(Tsol)", "solid_critical_height"},
            {"Phc(Tvent)", "vent_critical_height"},
            {"Pcool", "cooling"},
            {"Prho", "density"},
            {"Pepsilon", "emissivity"},
            {"Psigma", "stefan_boltzmann"},
            {"Pcv", "specific_heat"},
            {"algorithm", NULL},
            {"maximum_steps_(0_for_loop)", NULL},
            {"stopping_threshold_(height)", NULL},
            {"refreshing_step", NULL},
            {"thickness_visual_threshold", NULL}};

typedef struct project {
    surfsim_context *ctx;
    ssio_node *root;
    char *sibling; /* the path of one of its files; it starts with their common stem */
    size_t stem_bytes, folder_bytes;
} project;

static size_t find_key(const char *word)
{
    size_t i = 0;
    while (i < SS_COUNT(keys) && !ss_alike(word, keys[i].name))
        i++;
    return i;
}

bool ssio_is_sciara(const char *text)
{
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, SSIO_WORD_BREAKS);
        for (size_t i = 0; keys[i].parameter; i++)
            if (ss_starts_alike(line, keys[i].name) &&
                strchr(SSIO_WORD_BREAKS, line[strlen(keys[i].name)]))
                return true;
    }
    return false;
}

static surfsim_status add_parameter(surfsim_context *ctx, const ssio_words *text, size_t index,
                                    ssio_node *map, surfsim_lava_model *model)
{
    const ssio_lava_parameter *parameter = ssio_lava_find_parameter(keys[index].parameter);
    if (ssio_node_find(map, parameter->key))
        return ssio_node_fail(ctx, &text->place, "%s is given twice", keys[index].name);
    ssio_typed_number number;
    SS_TRY(ssio_words_number(ctx, text, keys[index].name, &number));
    *(double *)((char *)model + parameter->offset) = number.value;
    char value[sizeof number.plain + 8];
    ssio_format(value, sizeof value, "%s%s%s", number.plain, *parameter->unit ? " " : "",
                parameter->unit);
    return ssio_node_add_text(ctx, map, parameter->key, value, &text->place);
}

static surfsim_status read_pair(surfsim_context *ctx, ssio_words *text, ssio_node *map,
                                surfsim_lava_model *model)
{
    const size_t i = find_key(text->word);
    if (i == SS_COUNT(keys)) {
        ssio_suggestion suggestion = {.given = text->word};
        for (size_t k = 0; k < SS_COUNT(keys); k++)
            ssio_suggestion_offer(&suggestion, keys[k].name);
        char advice[SSIO_MESSAGE_BYTES];
        ssio_suggestion_text(&suggestion, advice, sizeof advice);
        return ssio_node_fail(ctx, &text->place, "unknown key \"%.80s\"; %s", text->word, advice);
    }
    if (!*ssio_words_next(text))
        return ssio_node_fail(ctx, &text->place, "%s has no value", keys[i].name);
    if (keys[i].parameter)
        return add_parameter(ctx, text, i, map, model);
    if (strncmp(keys[i].name, "maximum_steps", 13) == 0 && strpbrk(text->word, "123456789"))
        ssio_warn(ctx,
                  "%s:%zu: the maximum of %.20s steps is ignored, as in SCIARA-fv2; use --set "
                  "steps=N",
                  text->place.origin, text->place.line, text->word);
    if (strcmp(keys[i].name, "algorithm") != 0 || ss_alike(text->word, "MIN"))
        return SURFSIM_OK;
    if (!ss_alike(text->word, "PROP"))
        return ssio_node_fail(ctx, &text->place, "algorithm is \"%.80s\"; it must be MIN or PROP",
                              text->word);
    ssio_warn(ctx, "%s:%zu: the algorithm PROP runs as MIN, as it does in SCIARA-fv2",
              text->place.origin, text->place.line);
    return SURFSIM_OK;
}

/* The file does not say what it was calibrated for, but a published set can be recognised. */
static surfsim_status add_calibration(surfsim_context *ctx, ssio_node *map,
                                      const surfsim_lava_model *model)
{
    const char *preset = ssio_lava_preset_of(model);
    if (preset)
        return ssio_node_add_text(ctx, map, "preset", preset, map);
    ssio_node *made_for;
    SS_TRY(ssio_node_add(ctx, map, "calibrated_for", SSIO_NODE_MAP, map, &made_for));
    return ssio_node_add_text(ctx, made_for, "time_step", ssio_node_find(map, "time_step")->text,
                              map);
}

static surfsim_status read_parameters(const project *p, ssio_words text)
{
    ssio_node *map;
    surfsim_lava_model model = {0};
    SS_TRY(ssio_node_add(p->ctx, p->root, "parameters", SSIO_NODE_MAP, p->root, &map));
    while (*ssio_words_next(&text) && find_key(text.word) == SS_COUNT(keys))
        ssio_words_skip_line(&text); /* of a title */
    for (; *text.word; ssio_words_next(&text))
        SS_TRY(read_pair(p->ctx, &text, map, &model));
    for (size_t i = 0; keys[i].parameter; i++)
        if (!ssio_node_find(map, keys[i].parameter))
            return ssio_node_fail(p->ctx, &text.place, "the file ends without %s", keys[i].name);
    SS_TRY(ssio_node_add_text(p->ctx, map, "clock_offset_steps", "1", map));
    return add_calibration(p->ctx, map, &model);
}

/* As on Windows, letter case does not count. `p->sibling` gets the file's own spelling. */
static bool find_sibling(const project *p)
{
    if (access(p->sibling, F_OK) == 0)
        return true;
    char *name = p->sibling + p->folder_bytes;
    const char first = *name;
    *name = '\0';
    DIR *folder = opendir(p->folder_bytes ? p->sibling : ".");
    *name = first;
    const struct dirent *entry = NULL;
    while (folder && (entry = readdir(folder)) && !ss_alike(entry->d_name, name))
        continue;
    if (entry)
        memcpy(name, entry->d_name, strlen(name));
    const bool is_found = entry != NULL;
    if (folder)
        closedir(folder);
    return is_found;
}

/* Leaves its path in `p->sibling`; if there is none, that of the usual spelling. */
static bool find_grid(const project *p, const char *name)
{
    static const char *const endings[] = {"asc", "stt", "asc"};
    for (size_t i = 0; i < SS_COUNT(endings); i++) {
        ssio_format(p->sibling + p->stem_bytes, SUFFIX_BYTES, "_%s.%s", name, endings[i]);
        if (i + 1 < SS_COUNT(endings) && find_sibling(p))
            return true;
    }
    return false;
}

static surfsim_status add_sibling(const project *p, ssio_node *map, const char *key)
{
    return ssio_node_add_text(p->ctx, map, key, p->sibling + p->folder_bytes, map);
}

static surfsim_status add_optional_grids(const project *p)
{
    static const char *const grids[][2] = {{"Thickness", "liquid"},
                                           {"Temperature", "temperature"},
                                           {"SolidifiedLavaThickness", "solid"}};
    ssio_node *initial = NULL;
    for (size_t i = 0; i < SS_COUNT(grids); i++) {
        if (!find_grid(p, grids[i][0]))
            continue;
        if (!initial)
            SS_TRY(ssio_node_add(p->ctx, p->root, "initial", SSIO_NODE_MAP, p->root, &initial));
        SS_TRY(add_sibling(p, initial, grids[i][1]));
    }
    return find_grid(p, "RealEvent") ? add_sibling(p, p->root, "mapped_flow") : SURFSIM_OK;
}

static surfsim_status expect(surfsim_context *ctx, const ssio_words *text, bool is_right,
                             const char *wanted)
{
    if (is_right)
        return SURFSIM_OK;
    if (!*text->word)
        return ssio_node_fail(ctx, &text->place, "the file ends where it needs %s", wanted);
    return ssio_node_fail(ctx, &text->place, "\"%.80s\" stands where the file needs %s", text->word,
                          wanted);
}

static surfsim_status read_id(const project *p, ssio_words *text, const ssio_node *vents,
                              char id[16])
{
    double number = 0;
    const bool is_id = ssio_parse_number(ssio_words_next(text), NULL, &number) && number >= 1 &&
                       number <= INT32_MAX && number == floor(number);
    SS_TRY(expect(p->ctx, text, is_id, "a vent's id, a whole number from 1"));
    if (vents->count == MAX_VENTS)
        return ssio_node_fail(p->ctx, &text->place, "there are more than %d vents", MAX_VENTS);
    ssio_format(id, 16, "%d", (int)number);
    for (const ssio_node *vent = vents->first; vent; vent = vent->next)
        if (strcmp(ssio_node_find(vent, "id")->text, id) == 0)
            return ssio_node_fail(p->ctx, &text->place, "vent %s has rates already", id);
    return SURFSIM_OK;
}

/* Starts at [VENT_ID], and stops at the heading after its rates. */
static surfsim_status read_vent(const project *p, ssio_words *text, const char *every,
                                ssio_node *vents)
{
    surfsim_context *ctx = p->ctx;
    ssio_node *vent, *rate, *steps;
    char id[16];
    SS_TRY(read_id(p, text, vents, id));
    SS_TRY(ssio_node_add(ctx, vents, NULL, SSIO_NODE_MAP, &text->place, &vent));
    SS_TRY(add_sibling(p, vent, "grid"));
    SS_TRY(ssio_node_add_text(ctx, vent, "id", id, vent));
    SS_TRY(ssio_node_add(ctx, vent, "rate", SSIO_NODE_MAP, vent, &rate));
    SS_TRY(ssio_node_add_text(ctx, rate, "every", every, vent));
    SS_TRY(ssio_node_add(ctx, rate, "steps", SSIO_NODE_LIST, vent, &steps));
    if (ss_alike(ssio_words_next(text), "[EMISSION_RATE]"))
        while (*ssio_words_next(text) && text->word[0] != '[') {
            if (text->count > SSIO_MAX_TREE_NODES)
                return ssio_node_fail(ctx, &text->place, "there are more than %d values",
                                      SSIO_MAX_TREE_NODES);
            ssio_typed_number number;
            SS_TRY(ssio_item_progress(ctx, text->count, SSIO_MAX_TREE_NODES));
            SS_TRY(ssio_words_number(ctx, text, "a rate", &number));
            SS_TRY(ssio_node_add_text(ctx, steps, NULL, number.plain, &text->place));
        }
    if (steps->count == 0)
        return ssio_node_fail(ctx, vent, "vent %s has no rates; they follow [EMISSION_RATE]", id);
    return SURFSIM_OK;
}

static surfsim_status read_rates(const project *p, ssio_words text)
{
    surfsim_context *ctx = p->ctx;
    while (*ssio_words_next(&text) && text.word[0] != '[')
        ssio_words_skip_line(&text); /* of a title */
    SS_TRY(expect(ctx, &text, ss_alike(text.word, "[TIME]"), "[TIME]"));
    ssio_typed_number every_s = {0};
    if (*ssio_words_next(&text))
        SS_TRY(ssio_words_number(ctx, &text, "the time", &every_s));
    SS_TRY(expect(ctx, &text, every_s.value > 0, "the seconds that each rate lasts"));
    char every[64];
    ssio_format(every, sizeof every, "%.17g s", every_s.value);
    ssio_node *vents;
    SS_TRY(ssio_node_add(ctx, p->root, "vents", SSIO_NODE_LIST, &text.place, &vents));
    find_grid(p, "Vents");
    ssio_words_next(&text);
    while (ss_alike(text.word, "[VENT_ID]"))
        SS_TRY(read_vent(p, &text, every, vents));
    return expect(ctx, &text, ss_alike(text.word, "[END]"), "[VENT_ID] or [END]");
}

/* The vents' nodes name this file as their origin, so the root keeps its path. */
static surfsim_status add_vents(const project *p)
{
    ssio_format(p->sibling + p->stem_bytes, SUFFIX_BYTES, "_EmissionRate.txt");
    find_sibling(p);
    char *path = p->root->owned_origin = ssio_copy_text(p->ctx, p->sibling, strlen(p->sibling));
    if (!path)
        return SURFSIM_ERR_MEMORY;
    char *text;
    SS_TRY(ssio_read_text(p->ctx, path, MAX_RATES_BYTES, &text));
    const surfsim_status status = read_rates(p, ssio_words_of(path, text));
    free(text);
    return status;
}

/* SCIARA saves its state as a project whose name ends in the step's number, in 12 digits. */
static void warn_of_saved_state(const project *p)
{
    const char *mark = strrchr(p->sibling + p->folder_bytes, '_');
    const bool is_numbered = mark && strspn(mark + 1, "0123456789") == 12 && !mark[13];
    const long long step = is_numbered ? strtoll(mark + 1, NULL, 10) : 0;
    if (step > 0)
        ssio_warn(p->ctx,
                  "%s was saved at step %lld, but the rates start from their beginning unless you "
                  "add --set parameters.clock_offset_steps=%lld",
                  p->root->origin, step, step + 1);
}

static surfsim_status build(const project *p, ssio_words text)
{
    warn_of_saved_state(p);
    SS_TRY(ssio_node_add_text(p->ctx, p->root, "model", "lava", p->root));
    find_grid(p, "Morphology");
    SS_TRY(add_sibling(p, p->root, "terrain"));
    SS_TRY(read_parameters(p, text));
    SS_TRY(add_vents(p));
    return add_optional_grids(p);
}

surfsim_status ssio_sciara_read(surfsim_context *ctx, const char *path, char *text,
                                ssio_node **root)
{
    SS_TRY(SSIO_ALLOC(ctx, *root, 1));
    **root = (ssio_node){.kind = SSIO_NODE_MAP, .origin = path, .line = 1};
    const char *slash = strrchr(path, '/');
    project p = {.ctx = ctx,
                 .root = *root,
                 .stem_bytes = strlen(path) - strlen(".cfg"),
                 .folder_bytes = slash ? (size_t)(slash + 1 - path) : 0};
    SS_TRY(SSIO_ALLOC(ctx, p.sibling, p.stem_bytes + SUFFIX_BYTES));
    memcpy(p.sibling, path, p.stem_bytes);
    const surfsim_status status = build(&p, ssio_words_of(path, text));
    free(p.sibling);
    return status;
}
