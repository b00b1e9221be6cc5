/* Builds the tree from libyaml's events. */
#include "core/ascii.h"
#include "io/file.h"
#include "io/input.h"
#include "io/recipe/tree.h"
#include "io/typed.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum {
    MAX_FILE_BYTES = 16 << 20,
    MAX_KEYS = 1000, /* these two bound the search for repeats */
    MAX_KEY_BYTES = 256
};

typedef struct tree_parser {
    surfsim_context *ctx;
    yaml_parser_t yaml;
    yaml_event_t event; /* the latest */
    const char *text;
    const char *origin;
    bool is_file;
    size_t text_bytes, fed_bytes, node_count;
    surfsim_status progress;
    size_t scalar_end; /* of the latest, in characters */
} tree_parser;

/* A bare node that stands for a line, for messages. */
static ssio_node place_of(const tree_parser *parser, size_t line_from_0)
{
    return (ssio_node){.origin = parser->origin, .line = parser->is_file ? line_from_0 + 1 : 0};
}

static surfsim_status fail_at_event(const tree_parser *parser, const char *cause)
{
    const ssio_node place = place_of(parser, parser->event.start_mark.line);
    return ssio_node_fail(parser->ctx, &place, "%s", cause);
}

static size_t line_of_offset(const char *text, size_t offset)
{
    size_t line = 0;
    for (size_t i = 0; i < offset && text[i]; i++)
        line += text[i] == '\n';
    return line;
}

/* Past the blanks that indent the line. */
static const char *start_of_line(const char *text, size_t line)
{
    for (; line > 0 && *text; text++)
        line -= *text == '\n';
    return text + strspn(text, " ");
}

static surfsim_status fail_syntax(const tree_parser *parser)
{
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR)
        return ssio_fail(parser->ctx, SURFSIM_ERR_MEMORY, "out of memory in %s", parser->origin);
    const size_t line = yaml->error == YAML_READER_ERROR
                            ? line_of_offset(parser->text, yaml->problem_offset)
                            : yaml->problem_mark.line;
    const ssio_node place = place_of(parser, line);
    const char *start = start_of_line(parser->text, line);
    if (start[0] == '`')
        return ssio_node_fail(parser->ctx, &place,
                              "remove the Markdown fence (```) round the YAML");
    if (start[0] == '\t')
        return ssio_node_fail(parser->ctx, &place, "YAML is indented with spaces, not tabs");
    if (yaml->context && (strstr(yaml->problem, "escape") || strstr(yaml->problem, "hexdecimal")))
        return ssio_node_fail(parser->ctx, &place, SSIO_BACKSLASH_ADVICE);
    if (parser->is_file && parser->node_count == 0 && line > 0 &&
        strstr(yaml->problem, "mapping values"))
        return ssio_node_fail(
            parser->ctx, &place,
            "the text above this line is no \"key: value\"; start a title with #");
    if (yaml->context && yaml->context_mark.line != line)
        return ssio_node_fail(parser->ctx, &place, "not valid YAML: %s, %s that starts on line %zu",
                              yaml->problem, yaml->context, yaml->context_mark.line + 1);
    return ssio_node_fail(parser->ctx, &place, "not valid YAML: %s", yaml->problem);
}

/* Gives libyaml its text, 16 KiB at a time. */
static int feed(void *user, unsigned char *buffer, size_t room, size_t *count)
{
    tree_parser *parser = user;
    if (parser->fed_bytes > 0 && parser->fed_bytes < parser->text_bytes)
        parser->progress =
            ssio_read_progress(parser->ctx, (double)parser->fed_bytes, (double)parser->text_bytes);
    *count = strnlen(parser->text + parser->fed_bytes, room);
    memcpy(buffer, parser->text + parser->fed_bytes, *count);
    parser->fed_bytes += *count;
    return parser->progress == SURFSIM_OK;
}

static surfsim_status advance(tree_parser *parser)
{
    yaml_event_delete(&parser->event);
    if (!yaml_parser_parse(&parser->yaml, &parser->event))
        return parser->progress != SURFSIM_OK ? parser->progress : fail_syntax(parser);
    if (parser->event.type == YAML_ALIAS_EVENT)
        return fail_at_event(parser, "aliases (*name) are not accepted; write the value out");
    return SURFSIM_OK;
}

static surfsim_status copy_scalar(const tree_parser *parser, char **copy)
{
    const char *text = (const char *)parser->event.data.scalar.value;
    const size_t length = parser->event.data.scalar.length;
    if (strlen(text) != length)
        return fail_at_event(parser, "text cannot hold a zero character");
    *copy = ssio_copy_text(parser->ctx, text, length);
    if (!*copy)
        return SURFSIM_ERR_MEMORY;
    if (parser->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        ssio_unquote(*copy);
    return SURFSIM_OK;
}

static bool is_null(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!text[0] || strcmp(text, "~") == 0 || ss_alike(text, "null"));
}

static surfsim_status read_key(tree_parser *parser, const ssio_node *map, ssio_node *entry)
{
    if (parser->event.type != YAML_SCALAR_EVENT)
        return fail_at_event(parser, "a key must be a word, not a list or a map");
    if (map->count >= MAX_KEYS)
        return ssio_node_fail(parser->ctx, entry, "a map has more than %d keys", MAX_KEYS);
    if (parser->event.data.scalar.length > MAX_KEY_BYTES)
        return ssio_node_fail(parser->ctx, entry, "a key is longer than %d bytes", MAX_KEY_BYTES);
    SS_TRY(copy_scalar(parser, &entry->key));
    const ssio_node *earlier = ssio_node_find(map, entry->key);
    if (earlier && earlier->line > 0)
        return ssio_node_fail(parser->ctx, entry, "\"%.80s\" was already given on line %zu",
                              entry->key, earlier->line);
    if (earlier)
        return ssio_node_fail(parser->ctx, entry, "\"%.80s\" is given twice", entry->key);
    return advance(parser);
}

static surfsim_status read_value(tree_parser *parser, ssio_node *node, int depth);

static surfsim_status read_children(tree_parser *parser, ssio_node *parent, int depth)
{
    if (depth >= SSIO_MAX_TREE_DEPTH)
        return ssio_node_fail(parser->ctx, parent,
                              "lists and maps are nested too deeply; the limit is %d",
                              SSIO_MAX_TREE_DEPTH);
    for (;;) {
        SS_TRY(advance(parser));
        if (parser->event.type == YAML_SEQUENCE_END_EVENT ||
            parser->event.type == YAML_MAPPING_END_EVENT)
            return SURFSIM_OK;
        if (++parser->node_count > SSIO_MAX_TREE_NODES)
            return ssio_node_fail(parser->ctx, parent,
                                  "there are more than %d values; put large shapes and tables "
                                  "into files of their own",
                                  SSIO_MAX_TREE_NODES);
        ssio_node *child;
        SS_TRY(SSIO_ALLOC(parser->ctx, child, 1));
        *child = place_of(parser, parser->event.start_mark.line);
        const surfsim_status status =
            parent->kind == SSIO_NODE_MAP ? read_key(parser, parent, child) : SURFSIM_OK;
        ssio_node_append(parent, child);
        SS_TRY(status);
        SS_TRY(read_value(parser, child, depth + 1));
    }
}

static surfsim_status read_value(tree_parser *parser, ssio_node *node, int depth)
{
    if (parser->event.type != YAML_SCALAR_EVENT) {
        node->kind =
            parser->event.type == YAML_MAPPING_START_EVENT ? SSIO_NODE_MAP : SSIO_NODE_LIST;
        return read_children(parser, node, depth);
    }
    if (is_null(&parser->event))
        return SURFSIM_OK;
    node->kind = SSIO_NODE_SCALAR;
    node->touches_comma = parser->event.start_mark.index == parser->scalar_end + 1;
    parser->scalar_end = parser->event.end_mark.index;
    return copy_scalar(parser, &node->text);
}

/* Empty documents, such as a closing "---" leaves, are passed over. */
static surfsim_status read_stream(tree_parser *parser, ssio_node *root)
{
    *root = place_of(parser, 0);
    /* libyaml compares each with all before it. */
    if (strncmp(parser->text, "%TAG ", 5) == 0 || strstr(parser->text, "\n%TAG "))
        return ssio_node_fail(parser->ctx, root, "%%TAG directives are not accepted");
    while (parser->event.type != YAML_STREAM_END_EVENT) {
        const bool starts_document = parser->event.type == YAML_DOCUMENT_START_EVENT;
        SS_TRY(advance(parser));
        if (!starts_document ||
            (parser->event.type == YAML_SCALAR_EVENT && is_null(&parser->event)))
            continue;
        if (root->kind != SSIO_NODE_EMPTY)
            return fail_at_event(parser, "a second YAML document starts here; give only one");
        *root = place_of(parser, parser->event.start_mark.line);
        SS_TRY(read_value(parser, root, 0));
    }
    return SURFSIM_OK;
}

static surfsim_status parse(tree_parser *parser, ssio_node **root)
{
    *root = NULL;
    if (!yaml_parser_initialize(&parser->yaml))
        return ssio_fail(parser->ctx, SURFSIM_ERR_MEMORY, "out of memory in %s", parser->origin);
    parser->text_bytes = strlen(parser->text);
    yaml_parser_set_input(&parser->yaml, feed, parser);
    surfsim_status status = SSIO_ALLOC(parser->ctx, *root, 1);
    if (status == SURFSIM_OK)
        status = read_stream(parser, *root);
    yaml_event_delete(&parser->event);
    yaml_parser_delete(&parser->yaml);
    if (status != SURFSIM_OK) {
        ssio_tree_destroy(*root);
        *root = NULL;
    }
    return status;
}

surfsim_status ssio_tree_read(surfsim_context *ctx, const char *path, ssio_node **root)
{
    char *text;
    *root = NULL;
    SS_TRY(ssio_read_text(ctx, path, MAX_FILE_BYTES, &text));
    ssio_make_plain(text);
    tree_parser parser = {.ctx = ctx, .text = text, .origin = path, .is_file = true};
    const surfsim_status status = parse(&parser, root);
    free(text);
    return status;
}

surfsim_status ssio_tree_parse_value(surfsim_context *ctx, const char *origin, const char *yaml,
                                     ssio_node **root)
{
    tree_parser parser = {.ctx = ctx, .text = yaml, .origin = origin};
    return parse(&parser, root);
}
