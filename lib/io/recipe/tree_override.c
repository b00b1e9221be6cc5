/* --set dotted.path=value */
#include "core/ascii.h"
#include "io/recipe/tree.h"
#include "io/typed.h"

#include <stdlib.h>
#include <string.h>

typedef struct override {
    surfsim_context *ctx;
    ssio_node place;
    ssio_node *value;
} override;

static ssio_node *numbered_item(const ssio_node *list, const char *name)
{
    char *end;
    const long number = strtol(name, &end, 10);
    ssio_node *item = number >= 1 && !*end ? list->first : NULL;
    for (long i = 1; i < number && item; i++)
        item = item->next;
    return item;
}

static surfsim_status find_item(const override *set, const ssio_node *list, const char *name,
                                ssio_node **item)
{
    *item = numbered_item(list, name);
    if (!*item)
        return ssio_node_fail(set->ctx, &set->place,
                              "%s is a list of %zu, counted from 1, and has no item \"%.80s\"",
                              list->key ? list->key : "this", list->count, name);
    return SURFSIM_OK;
}

static surfsim_status find_or_add(const override *set, ssio_node *parent, const char *name,
                                  ssio_node **child)
{
    if (parent->kind == SSIO_NODE_LIST)
        return find_item(set, parent, name, child);
    if (parent->kind == SSIO_NODE_SCALAR)
        return ssio_node_fail(set->ctx, &set->place,
                              "\"%.80s\" is a single value and has no key \"%.80s\"",
                              parent->key ? parent->key : parent->text, name);
    parent->kind = SSIO_NODE_MAP;
    *child = ssio_node_find(parent, name);
    if (*child)
        return SURFSIM_OK;
    char *key = ssio_copy_text(set->ctx, name, strlen(name));
    if (!key || SSIO_ALLOC(set->ctx, *child, 1) != SURFSIM_OK) {
        free(key);
        return SURFSIM_ERR_MEMORY;
    }
    **child = set->place;
    (*child)->key = key;
    ssio_node_append(parent, *child);
    return SURFSIM_OK;
}

static void remove_child(ssio_node *parent, ssio_node *unwanted)
{
    ssio_node *child = parent->first;
    parent->first = parent->last = NULL;
    parent->count = 0;
    for (ssio_node *next; child; child = next) {
        next = child->next;
        child->next = NULL;
        if (child != unwanted)
            ssio_node_append(parent, child);
    }
    ssio_tree_destroy(unwanted);
}

/* Leaves the old content in `value`, to be destroyed with it. */
static void swap_content(ssio_node *target, ssio_node *value)
{
    const ssio_node old = *target;
    *target = *value;
    *value = old;
    target->key = old.key;
    target->next = old.next;
    value->key = NULL;
}

/* In "- wet_etch: {time: ...}", steps.2.time means steps.2.wet_etch.time. */
static ssio_node *skip_only_key(ssio_node *item, const char *name)
{
    const bool skip = !item->key && item->kind == SSIO_NODE_MAP && item->count == 1 &&
                      item->first->kind == SSIO_NODE_MAP && !ss_alike(item->first->key, name);
    return skip ? item->first : item;
}

ssio_node *ssio_tree_find(ssio_node *root, const char *path)
{
    for (ssio_node *node = root; node; path++) {
        char name[SSIO_MESSAGE_BYTES];
        const size_t length = strcspn(path, ".");
        ssio_format(name, sizeof name, "%.*s", (int)length, path);
        if (node != root)
            node = skip_only_key(node, name);
        node =
            node->kind == SSIO_NODE_LIST ? numbered_item(node, name) : ssio_node_find(node, name);
        path += length;
        if (!*path)
            return node;
    }
    return NULL;
}

static surfsim_status apply(const override *set, ssio_node *parent, char *path)
{
    for (int depth = 0; depth < SSIO_MAX_TREE_DEPTH; depth++) {
        char *dot = strchr(path, '.');
        if (dot)
            *dot = '\0';
        if (!path[0])
            return ssio_node_fail(set->ctx, &set->place, "a part of the path is empty");
        if (depth > 0)
            parent = skip_only_key(parent, path);
        const bool removes = !dot && set->value->kind == SSIO_NODE_EMPTY;
        if (removes && parent->kind != SSIO_NODE_LIST && !ssio_node_find(parent, path))
            return ssio_node_fail(set->ctx, &set->place,
                                  "no value is given, and there is no \"%.80s\" to remove", path);
        ssio_node *child;
        SS_TRY(find_or_add(set, parent, path, &child));
        if (removes)
            remove_child(parent, child);
        else if (!dot)
            swap_content(child, set->value);
        if (!dot)
            return SURFSIM_OK;
        parent = child;
        path = dot + 1;
    }
    return ssio_node_fail(set->ctx, &set->place, "the path is too long");
}

/* Only a list, a map or quoted text is read as YAML, so that "#" and ": " in a name stay text. */
static surfsim_status read_value(override *set, const char *text)
{
    text += strspn(text, " ");
    if (!text[0] || strchr("[{\"'", text[0]))
        return ssio_tree_parse_value(set->ctx, set->place.origin, text, &set->value);
    SS_TRY(SSIO_ALLOC(set->ctx, set->value, 1));
    *set->value = set->place;
    set->value->kind = SSIO_NODE_SCALAR;
    set->value->text = ssio_copy_text(set->ctx, text, strlen(text));
    if (!set->value->text)
        return SURFSIM_ERR_MEMORY;
    ssio_unquote(set->value->text);
    return SURFSIM_OK;
}

surfsim_status ssio_tree_override(surfsim_context *ctx, ssio_node *root, const char *assignment)
{
    override set = {.ctx = ctx, .place = {.origin = assignment}};
    if (!strchr(assignment, '='))
        return ssio_node_fail(ctx, &set.place, "write KEY=VALUE, as in steps.2.time=30min");
    char *path = ssio_copy_text(ctx, assignment, strlen(assignment));
    if (!path)
        return SURFSIM_ERR_MEMORY;
    ssio_make_plain(path);
    char *end = strchr(path, '=');
    surfsim_status status = read_value(&set, end + 1);
    while (end > path && end[-1] == ' ')
        end--;
    *end = '\0';
    if (status == SURFSIM_OK)
        status = ssio_tree_mend_paths(ctx, root->origin, set.value);
    if (status == SURFSIM_OK)
        status = apply(&set, root, path);
    ssio_tree_destroy(set.value);
    free(path);
    return status;
}
