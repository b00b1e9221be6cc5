#include "io/lava/sciara.h"

#include "io/file.h"
#include "io/lava/keys.h"
#include "io/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_RATES_BYTES = 16 << 20,
    SUFFIX_BYTES = 64
};
static const char BLANKS[] = " \t\n\v\f";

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

/* The words of a text, which is cut up in place. */
typedef struct words {
    char *rest;
    size_t rest_line;
    ssio_node place;  /* of `word` */
    const char *word; /* empty at the end */
} words;

typedef struct project {
    surfsim_context *ctx;
    ssio_node *root;
    char *sibling; /* the path of one of its files; it starts with their common stem */
    size_t stem_bytes, folder_bytes;
} project;

static const char *next_word(words *text)
{
    for (; *text->rest && strchr(BLANKS, *text->rest); text->rest++)
        text->rest_line += *text->rest == '\n';
    text->word = text->rest;
    if (*text->word)
        text->place.line = text->rest_line;
    text->rest += strcspn(text->rest, BLANKS);
    text->rest_line += *text->rest == '\n';
    if (*text->rest)
        *text->rest++ = '\0';
    return text->word;
}

static words words_of(const char *path, char *text)
{
    return (words){.rest = text, .rest_line = 1, .place = {.origin = path, .line = 1}};
}

bool ssio_is_sciara(const char *text)
{
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, BLANKS);
        for (size_t i = 0; i < SSIO_COUNT(keys); i++)
            if (keys[i].parameter && strncmp(line, keys[i].name, strlen(keys[i].name)) == 0)
                return true;
    }
    return false;
}

static surfsim_status add_parameter(surfsim_context *ctx, const words *text, size_t index,
                                    ssio_node *map, surfsim_lava_model *model)
{
    const ssio_lava_parameter *parameter = ssio_lava_find_parameter(keys[index].parameter);
    char value[128];
    if (ssio_node_find(map, parameter->key))
        return ssio_node_fail(ctx, &text->place, "%s is given twice", keys[index].name);
    if (strlen(text->word) > sizeof value - 8 ||
        !ssio_parse_number(text->word, NULL, (double *)((char *)model + parameter->offset)))
        return ssio_node_fail(ctx, &text->place,
                              "%s is \"%.80s\"; it must be a number with a decimal point",
                              keys[index].name, text->word);
    ssio_format(value, sizeof value, "%s%s%s", text->word, *parameter->unit ? " " : "",
                parameter->unit);
    return ssio_node_add_text(ctx, map, parameter->key, value, &text->place);
}

static surfsim_status read_pair(surfsim_context *ctx, words *text, ssio_node *map,
                                surfsim_lava_model *model)
{
    ssio_suggestion suggestion = {.given = text->word};
    size_t i = 0;
    while (i < SSIO_COUNT(keys) && !ssio_same_word(text->word, keys[i].name))
        ssio_suggestion_offer(&suggestion, keys[i++].name);
    if (i == SSIO_COUNT(keys)) {
        char advice[SSIO_MESSAGE_BYTES];
        ssio_suggestion_text(&suggestion, advice, sizeof advice);
        return ssio_node_fail(ctx, &text->place, "unknown key \"%.80s\"; %s", text->word, advice);
    }
    if (!*next_word(text))
        return ssio_node_fail(ctx, &text->place, "%s has no value", keys[i].name);
    if (keys[i].parameter)
        return add_parameter(ctx, text, i, map, model);
    if (strncmp(keys[i].name, "maximum_steps", 13) == 0 && strpbrk(text->word, "123456789"))
        ssio_warn(ctx,
                  "%s:%zu: the maximum of %.20s steps is ignored, as in SCIARA-fv2; use --set "
                  "steps=N",
                  text->place.origin, text->place.line, text->word);
    if (strcmp(keys[i].name, "algorithm") != 0 || ssio_same_word(text->word, "MIN"))
        return SURFSIM_OK;
    if (!ssio_same_word(text->word, "PROP"))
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
    SSIO_TRY(ssio_node_add(ctx, map, "calibrated_for", SSIO_NODE_MAP, map, &made_for));
    return ssio_node_add_text(ctx, made_for, "time_step", ssio_node_find(map, "time_step")->text,
                              map);
}

static surfsim_status read_parameters(const project *p, words text)
{
    ssio_node *map;
    surfsim_lava_model model = {0};
    SSIO_TRY(ssio_node_add(p->ctx, p->root, "parameters", SSIO_NODE_MAP, p->root, &map));
    while (*next_word(&text))
        SSIO_TRY(read_pair(p->ctx, &text, map, &model));
    for (size_t i = 0; keys[i].parameter; i++)
        if (!ssio_node_find(map, keys[i].parameter))
            return ssio_node_fail(p->ctx, &text.place, "the file ends without %s", keys[i].name);
    SSIO_TRY(ssio_node_add_text(p->ctx, map, "clock_offset_steps", "1", map));
    return add_calibration(p->ctx, map, &model);
}

/* Leaves its path in `p->sibling`; if there is none, that of the usual spelling. */
static bool find_grid(const project *p, const char *name)
{
    static const char *const endings[] = {"asc", "stt", "ASC", "STT", "asc"};
    for (size_t i = 0; i < SSIO_COUNT(endings); i++) {
        ssio_format(p->sibling + p->stem_bytes, SUFFIX_BYTES, "_%s.%s", name, endings[i]);
        if (access(p->sibling, F_OK) == 0)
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
    for (size_t i = 0; i < SSIO_COUNT(grids); i++) {
        if (!find_grid(p, grids[i][0]))
            continue;
        if (!initial)
            SSIO_TRY(ssio_node_add(p->ctx, p->root, "initial", SSIO_NODE_MAP, p->root, &initial));
        SSIO_TRY(add_sibling(p, initial, grids[i][1]));
    }
    return find_grid(p, "RealEvent") ? add_sibling(p, p->root, "mapped_flow") : SURFSIM_OK;
}

static surfsim_status expect(surfsim_context *ctx, const words *text, bool is_right,
                             const char *wanted)
{
    if (is_right)
        return SURFSIM_OK;
    if (!*text->word)
        return ssio_node_fail(ctx, &text->place, "the file ends where it needs %s", wanted);
    return ssio_node_fail(ctx, &text->place, "\"%.80s\" stands where the file needs %s", text->word,
                          wanted);
}

static surfsim_status read_id(const project *p, words *text, const ssio_node *vents, char id[16])
{
    double number = 0;
    const bool is_id = ssio_parse_number(next_word(text), NULL, &number) && number >= 1 &&
                       number <= INT32_MAX && number == floor(number);
    SSIO_TRY(expect(p->ctx, text, is_id, "a vent's id, a whole number from 1"));
    ssio_format(id, 16, "%d", (int)number);
    for (const ssio_node *vent = vents->first; vent; vent = vent->next)
        if (strcmp(ssio_node_find(vent, "id")->text, id) == 0)
            return ssio_node_fail(p->ctx, &text->place, "vent %s has rates already", id);
    return SURFSIM_OK;
}

/* Starts at [VENT_ID], and stops at the heading after its rates. */
static surfsim_status read_vent(const project *p, words *text, const char *every, ssio_node *vents)
{
    surfsim_context *ctx = p->ctx;
    ssio_node *vent, *rate, *steps;
    char id[16];
    SSIO_TRY(read_id(p, text, vents, id));
    SSIO_TRY(ssio_node_add(ctx, vents, NULL, SSIO_NODE_MAP, &text->place, &vent));
    SSIO_TRY(add_sibling(p, vent, "grid"));
    SSIO_TRY(ssio_node_add_text(ctx, vent, "id", id, vent));
    SSIO_TRY(ssio_node_add(ctx, vent, "rate", SSIO_NODE_MAP, vent, &rate));
    SSIO_TRY(ssio_node_add_text(ctx, rate, "every", every, vent));
    SSIO_TRY(ssio_node_add(ctx, rate, "steps", SSIO_NODE_LIST, vent, &steps));
    if (ssio_same_word(next_word(text), "[EMISSION_RATE]"))
        while (*next_word(text) && text->word[0] != '[')
            SSIO_TRY(ssio_node_add_text(ctx, steps, NULL, text->word, &text->place));
    if (steps->count == 0)
        return ssio_node_fail(ctx, vent, "vent %s has no rates; they follow [EMISSION_RATE]", id);
    return SURFSIM_OK;
}

static surfsim_status read_rates(const project *p, words text)
{
    surfsim_context *ctx = p->ctx;
    double every_s = 0;
    char every[64];
    SSIO_TRY(expect(ctx, &text, ssio_same_word(next_word(&text), "[TIME]"), "[TIME]"));
    const bool is_time = ssio_parse_number(next_word(&text), NULL, &every_s) && every_s > 0;
    SSIO_TRY(expect(ctx, &text, is_time, "the seconds that each rate lasts"));
    ssio_format(every, sizeof every, "%.17g s", every_s);
    ssio_node *vents;
    SSIO_TRY(ssio_node_add(ctx, p->root, "vents", SSIO_NODE_LIST, &text.place, &vents));
    find_grid(p, "Vents");
    next_word(&text);
    while (ssio_same_word(text.word, "[VENT_ID]"))
        SSIO_TRY(read_vent(p, &text, every, vents));
    return expect(ctx, &text, ssio_same_word(text.word, "[END]"), "[VENT_ID] or [END]");
}

/* The vents' nodes name this file as their origin, so the root keeps its path. */
static surfsim_status add_vents(const project *p)
{
    ssio_format(p->sibling + p->stem_bytes, SUFFIX_BYTES, "_EmissionRate.txt");
    char *path = p->root->owned_origin = ssio_copy_text(p->ctx, p->sibling, strlen(p->sibling));
    if (!path)
        return SURFSIM_ERR_MEMORY;
    char *text;
    SSIO_TRY(ssio_read_text(p->ctx, path, MAX_RATES_BYTES, &text));
    const surfsim_status status = read_rates(p, words_of(path, text));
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

static surfsim_status build(const project *p, words text)
{
    warn_of_saved_state(p);
    SSIO_TRY(ssio_node_add_text(p->ctx, p->root, "model", "lava", p->root));
    find_grid(p, "Morphology");
    SSIO_TRY(add_sibling(p, p->root, "terrain"));
    SSIO_TRY(read_parameters(p, text));
    SSIO_TRY(add_vents(p));
    return add_optional_grids(p);
}

surfsim_status ssio_sciara_read(surfsim_context *ctx, const char *path, char *text,
                                ssio_node **root)
{
    SSIO_TRY(SSIO_ALLOC(ctx, *root, 1));
    **root = (ssio_node){.kind = SSIO_NODE_MAP, .origin = path, .line = 1};
    const char *slash = strrchr(path, '/');
    project p = {.ctx = ctx,
                 .root = *root,
                 .stem_bytes = strlen(path) - strlen(".cfg"),
                 .folder_bytes = slash ? (size_t)(slash + 1 - path) : 0};
    SSIO_TRY(SSIO_ALLOC(ctx, p.sibling, p.stem_bytes + SUFFIX_BYTES));
    memcpy(p.sibling, path, p.stem_bytes);
    const surfsim_status status = build(&p, words_of(path, text));
    free(p.sibling);
    return status;
}
