/* The syntax of a .cfg file: [section], key = value, lists in brackets, and # for comments. */
#include "core/ascii.h"
#include "io/tectonics/cfg.h"
#include "io/typed.h"

#include <string.h>

enum {
    MAX_ENTRIES = 2000 /* there are some 350 keys */
};

typedef struct parser {
    surfsim_context *ctx;
    ssio_node *root;
    ssio_node place;     /* of the line at hand */
    const char *section; /* NULL before the first */
    size_t entry_count;
} parser;

bool ssio_is_dynearthsol(const char *text)
{
    static const char *const starts[] = {"[sim]", "[mesh]", "[mat]", "sim.", "mesh.", "mat."};
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\n");
        for (size_t i = 0; i < SS_COUNT(starts); i++)
            if (ss_starts_alike(line, starts[i]))
                return true;
    }
    return false;
}

static char *trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

/* Ends `text` at the first `mark`, and gives what follows it, or NULL. */
static char *cut_at(char *text, char mark)
{
    char *found = strchr(text, mark);
    if (!found)
        return NULL;
    *found = '\0';
    return found + 1;
}

static surfsim_status add_list(const parser *p, ssio_node *section, const char *key, char *items)
{
    const char *after = cut_at(items, ']');
    if (!after || *after)
        return ssio_node_fail(p->ctx, &p->place,
                              "the list %.80s must end with \"]\", on the line where it starts",
                              key);
    ssio_node *list;
    SS_TRY(ssio_node_add(p->ctx, section, key, SSIO_NODE_LIST, &p->place, &list));
    for (char *rest; items; items = rest) {
        rest = cut_at(items, ',');
        char *item = trim(items);
        ssio_unquote(item);
        if (*item || rest) /* a comma may follow the last */
            SS_TRY(ssio_node_add_text(p->ctx, list, NULL, item, &p->place));
    }
    return SURFSIM_OK;
}

static surfsim_status find_section(const parser *p, const char *name, ssio_node **section)
{
    *section = ssio_node_find(p->root, name);
    if (*section && (*section)->kind == SSIO_NODE_MAP)
        return SURFSIM_OK;
    return ssio_node_add(p->ctx, p->root, name, SSIO_NODE_MAP, &p->place, section);
}

static surfsim_status add_entry(const parser *p, char *key, char *value)
{
    const char *name = p->section;
    if (!name) {
        char *dotted = key;
        key = cut_at(dotted, '.');
        name = dotted;
    }
    if (!key)
        return ssio_node_fail(p->ctx, &p->place, "%.80s stands before any [section]", name);
    ssio_node *section;
    SS_TRY(find_section(p, name, &section));
    const ssio_node *earlier = ssio_node_find(section, key);
    if (earlier)
        return ssio_node_fail(p->ctx, &p->place, "%.80s.%.80s is given twice, first on line %zu",
                              name, key, earlier->line);
    ssio_unquote(value);
    return *value == '[' ? add_list(p, section, key, value + 1)
                         : ssio_node_add_text(p->ctx, section, key, value, &p->place);
}

static surfsim_status parse_line(parser *p, char *line)
{
    cut_at(line, '#');
    line = trim(line);
    if (!*line || *line == ';')
        return SURFSIM_OK;
    if (++p->entry_count > MAX_ENTRIES)
        return ssio_node_fail(p->ctx, &p->place, "there are more than %d keys and sections",
                              MAX_ENTRIES);
    const size_t length = strlen(line);
    if (line[0] == '[' && line[length - 1] == ']') {
        line[length - 1] = '\0';
        p->section = trim(line + 1);
        ssio_node *section;
        return find_section(p, p->section, &section);
    }
    char *value = cut_at(line, '=');
    if (!value)
        return ssio_node_fail(p->ctx, &p->place,
                              "\"%.80s\" is neither [section] nor key = value; a comment starts "
                              "with #",
                              line);
    return add_entry(p, trim(line), trim(value));
}

surfsim_status ssio_cfg_parse(surfsim_context *ctx, const char *path, char *text, ssio_node **root)
{
    SS_TRY(SSIO_ALLOC(ctx, *root, 1));
    **root = (ssio_node){.kind = SSIO_NODE_MAP, .origin = path, .line = 1};
    SS_TRY(ssio_node_add_text(ctx, *root, "model", ssio_tectonics_model.name, *root));
    parser p = {.ctx = ctx, .root = *root, .place = {.origin = path}};
    for (char *rest; text; text = rest) {
        rest = cut_at(text, '\n');
        p.place.line++;
        SS_TRY(parse_line(&p, text));
    }
    return SURFSIM_OK;
}
