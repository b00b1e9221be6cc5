#include "io/recipe/fields.h"

#include "core/ascii.h"
#include "io/file.h"
#include "io/typed.h"
#include "io/words.h"

#include <math.h>
#include <string.h>

static const char *name_of(const ssio_node *map)
{
    return map->key ? map->key : "this map";
}

static surfsim_status fail_value(surfsim_context *ctx, const ssio_node *node, const char *key,
                                 const char *wanted)
{
    if (node->kind == SSIO_NODE_SCALAR)
        return ssio_node_fail(ctx, node, "%s is \"%.80s\"; it must be %s", key, node->text, wanted);
    if (node->kind == SSIO_NODE_LIST)
        return ssio_node_fail(ctx, node, "%s is a list of %zu; it must be %s", key, node->count,
                              wanted);
    return ssio_node_fail(ctx, node, "%s is %s; it must be %s", key,
                          node->kind == SSIO_NODE_MAP ? "a map" : "empty", wanted);
}

static bool spells_infinity(const char *text)
{
    return text && (ss_alike(text, "inf") || ss_alike(text, ".inf"));
}

static bool has_other_marks(const char *text)
{
    ssio_typed_number number;
    return strchr(text, ',') ||
           (ssio_scan_typed(text, &number) && !ss_starts_alike(text, number.plain));
}

static surfsim_status read_number(surfsim_context *ctx, const ssio_node *node,
                                  const ssio_field *field, double *value)
{
    const bool may_be_infinite =
        field->range == SSIO_POSITIVE_OR_INFINITE || field->range == SSIO_EXPONENT;
    if (may_be_infinite && spells_infinity(node->text)) {
        *value = INFINITY;
        return SURFSIM_OK;
    }
    const bool is_number = node->text && ssio_parse_quantity(node->text, field->quantity, value);
    if (!is_number && node->text && has_other_marks(node->text))
        return fail_value(ctx, node, field->key,
                          "one number with a decimal point, and no comma or mark of thousands");
    if (field->range == SSIO_EXPONENT && !(is_number && *value >= 1))
        return fail_value(ctx, node, field->key, "1 or more, or inf");
    if (may_be_infinite && !(is_number && *value > 0))
        return fail_value(ctx, node, field->key, "a number above 0, or inf");
    if (!is_number)
        return fail_value(ctx, node, field->key, ssio_quantity_description(field->quantity));
    if (field->range == SSIO_POSITIVE && *value <= 0)
        return fail_value(ctx, node, field->key, "above 0");
    if (field->range == SSIO_NOT_NEGATIVE && *value < 0)
        return fail_value(ctx, node, field->key, "0 or more");
    if (field->range == SSIO_FRACTION && (*value < 0 || *value > 1))
        return fail_value(ctx, node, field->key, "from 0 to 1");
    return SURFSIM_OK;
}

surfsim_status ssio_read_steps_or_time(surfsim_context *ctx, const ssio_node *node,
                                       const char *steps, ssio_quantity time, double *value,
                                       bool *counts_steps)
{
    const char *text = node->text ? node->text : "", *unit;
    *counts_steps = false;
    if (steps && ssio_parse_number(text, &unit, value)) {
        unit += strspn(unit, " ");
        const bool names_steps = strlen(unit) + 1 >= strlen(steps) && ss_starts_alike(steps, unit);
        *counts_steps =
            (!*unit || names_steps) && *value >= 1 && *value < 1e15 && *value == floor(*value);
    }
    const bool has_time = time != SSIO_PLAIN_NUMBER;
    if (*counts_steps || (has_time && ssio_parse_quantity(text, time, value) && *value > 0))
        return SURFSIM_OK;
    return ssio_node_fail(ctx, node, "%s is \"%.80s\"; it must be above 0, and %s%s%s%s", node->key,
                          text, steps ? "a whole number of " : "", steps ? steps : "",
                          steps && has_time ? " or " : "",
                          has_time ? ssio_quantity_description(time) : "");
}

bool ssio_is_ramp(const ssio_node *node)
{
    return ssio_node_find(node, "from") || ssio_node_find(node, "to");
}

static surfsim_status read_ramp(surfsim_context *ctx, const ssio_node *node,
                                const ssio_field *field)
{
    const ssio_node *ends[2] = {node, node};
    const ssio_field keys[] = {{"from", .node = &ends[0], .required = true},
                               {"to", .node = &ends[1], .required = true}};
    SS_TRY(ssio_read_fields(ctx, node, keys, SS_COUNT(keys)));
    const ssio_node *end = ends[field->ramp->end];
    if (spells_infinity(end->text))
        return fail_value(ctx, end, field->key, "finite at both ends of a ramp");
    field->ramp->found = true;
    return read_number(ctx, end, field, field->number);
}

static surfsim_status read_element(surfsim_context *ctx, const ssio_node *node,
                                   const ssio_field *field, size_t index)
{
    double value = 0;
    SS_TRY(read_number(ctx, node, field, &value));
    if (field->number)
        field->number[index] = value;
    else if (value == floor(value) && fabs(value) <= INT32_MAX)
        field->integer[index] = (int32_t)value;
    else
        return fail_value(ctx, node, field->key, "a whole number below 2^31");
    return SURFSIM_OK;
}

static surfsim_status read_numbers(surfsim_context *ctx, const ssio_node *node,
                                   const ssio_field *field)
{
    if (field->count == 0)
        return read_element(ctx, node, field, 0);
    if (node->kind != SSIO_NODE_LIST || node->count != field->count) {
        char wanted[80];
        ssio_format(wanted, sizeof wanted, "a list of %zu numbers, in brackets and with commas",
                    field->count);
        return fail_value(ctx, node, field->key, wanted);
    }
    size_t index = 0;
    for (const ssio_node *item = node->first; item; item = item->next)
        SS_TRY(read_element(ctx, item, field, index++));
    return SURFSIM_OK;
}

const char *ssio_choice_name(const ssio_choice *choices, int32_t value)
{
    while (choices->name && choices->value != value)
        choices++;
    return choices->name;
}

static const ssio_choice *find_choice(const ssio_choice *choices, const ssio_node *node)
{
    for (; node->text && choices->name; choices++)
        if (ss_alike(node->text, choices->name))
            return choices;
    return NULL;
}

static surfsim_status read_choice(surfsim_context *ctx, const ssio_node *node,
                                  const ssio_field *field)
{
    const ssio_choice *choice = find_choice(field->choices, node);
    if (choice) {
        *field->integer = choice->value;
        return SURFSIM_OK;
    }
    char wanted[256] = "";
    for (choice = field->choices; choice->name; choice++) {
        const size_t used = strlen(wanted);
        const char *joint = choice[1].name ? ", " : " or ";
        ssio_format(wanted + used, sizeof wanted - used, "%s%s", used ? joint : "", choice->name);
    }
    return fail_value(ctx, node, field->key, wanted);
}

static surfsim_status read_flag(surfsim_context *ctx, const ssio_node *node,
                                const ssio_field *field)
{
    static const ssio_choice flags[] = {{"true", 1}, {"false", 0}, {"yes", 1}, {"no", 0},
                                        {"on", 1},   {"off", 0},   {NULL, 0}};
    const ssio_choice *choice = find_choice(flags, node);
    if (!choice)
        return fail_value(ctx, node, field->key, "true or false");
    *field->flag = choice->value != 0;
    return SURFSIM_OK;
}

static surfsim_status read_branch(surfsim_context *ctx, const ssio_node *node,
                                  const ssio_field *field)
{
    if (node->kind == SSIO_NODE_EMPTY && !field->required)
        return SURFSIM_OK;
    if (node->kind != (field->list ? SSIO_NODE_LIST : SSIO_NODE_MAP))
        return fail_value(ctx, node, field->key,
                          field->list ? "a list, in brackets or with \"- \" before each item"
                                      : "a map of \"key: value\" pairs");
    *(field->list ? field->list : field->map) = node;
    return SURFSIM_OK;
}

surfsim_status ssio_read_field(surfsim_context *ctx, const ssio_node *node, const ssio_field *field)
{
    if (field->node) {
        *field->node = node;
        return SURFSIM_OK;
    }
    if (field->choices)
        return read_choice(ctx, node, field);
    if (field->ramp && node->kind == SSIO_NODE_MAP)
        return read_ramp(ctx, node, field);
    if (field->number || field->integer)
        return read_numbers(ctx, node, field);
    if (field->flag)
        return read_flag(ctx, node, field);
    if (field->list || field->map)
        return read_branch(ctx, node, field);
    if (!node->text || !node->text[0])
        return fail_value(ctx, node, field->key, "a name");
    *field->text = node->text;
    return SURFSIM_OK;
}

static surfsim_status check_key(surfsim_context *ctx, const ssio_node *entry,
                                const ssio_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ssio_node_claim(entry, fields[i].key))
            return SURFSIM_OK;
    /* Between braces, "time:5" is a key without a value, and so is the 2 of "bias: 0,2". */
    if (entry->kind == SSIO_NODE_EMPTY && strchr(entry->key, ':'))
        return ssio_node_fail(ctx, entry, "\"%.80s\" needs a space after its colon", entry->key);
    if (entry->kind == SSIO_NODE_EMPTY && entry->key[0] >= '0' && entry->key[0] <= '9')
        return ssio_node_fail(ctx, entry,
                              "\"%.80s\" stands alone after a comma; write numbers with a decimal "
                              "point, and lists in brackets",
                              entry->key);
    ssio_suggestion suggestion = {.given = entry->key};
    for (size_t i = 0; i < count; i++)
        ssio_suggestion_offer(&suggestion, fields[i].key);
    char advice[SSIO_MESSAGE_BYTES];
    ssio_suggestion_text(&suggestion, advice, sizeof advice);
    return ssio_node_fail(ctx, entry, "unknown key \"%.80s\"; %s", entry->key, advice);
}

surfsim_status ssio_read_fields(surfsim_context *ctx, const ssio_node *map,
                                const ssio_field *fields, size_t count)
{
    if (map->kind != SSIO_NODE_MAP && map->kind != SSIO_NODE_EMPTY)
        return fail_value(ctx, map, map->key ? map->key : "this item",
                          "a map of \"key: value\" pairs");
    for (const ssio_node *entry = map->first; entry; entry = entry->next)
        SS_TRY(check_key(ctx, entry, fields, count));
    for (size_t i = 0; i < count; i++) {
        const ssio_node *entry = ssio_node_find(map, fields[i].key);
        if (entry)
            SS_TRY(ssio_read_field(ctx, entry, &fields[i]));
        else if (fields[i].required)
            return ssio_node_fail(ctx, map, "%s needs the key \"%s\"", name_of(map), fields[i].key);
    }
    return SURFSIM_OK;
}

surfsim_status ssio_read_one_of(surfsim_context *ctx, const ssio_node *map, const char *const *keys,
                                const ssio_node **given)
{
    ssio_node *in_file = NULL, *overridden = NULL;
    ssio_suggestion names = {.given = ""};
    for (; *keys; keys++) {
        ssio_suggestion_offer(&names, *keys);
        ssio_node *entry = ssio_node_find(map, *keys);
        if (!entry)
            continue;
        ssio_node **slot = entry->line > 0 ? &in_file : &overridden;
        if (*slot)
            return ssio_node_fail(ctx, entry, "%s gives both \"%s\" and \"%s\"; keep one",
                                  name_of(map), (*slot)->key, entry->key);
        *slot = entry;
    }
    if (overridden && in_file)
        in_file->is_displaced = true;
    *given = overridden ? overridden : in_file;
    if (!*given)
        return ssio_node_fail(ctx, map, "%s needs one of the keys %s", name_of(map),
                              names.accepted);
    return SURFSIM_OK;
}
