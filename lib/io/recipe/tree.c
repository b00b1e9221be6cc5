#include "io/recipe/tree.h"

#include "core/ascii.h"
#include "io/words.h"

#include <stdlib.h>
#include <string.h>

void ssio_tree_destroy(ssio_node *root)
{
    if (!root)
        return;
    for (ssio_node *child = root->first, *next; child; child = next) {
        next = child->next;
        ssio_tree_destroy(child);
    }
    free(root->key);
    free(root->text);
    free(root->owned_origin);
    free(root);
}

ssio_node *ssio_node_find(const ssio_node *map, const char *key)
{
    if (!map || map->kind != SSIO_NODE_MAP)
        return NULL;
    const bool keeps_case = map->key && ssio_is_listed(" set fields arrays ", map->key);
    ssio_node *child = map->first;
    while (child && (keeps_case ? strcmp : ss_compare_words)(child->key, key) != 0)
        child = child->next;
    return child;
}

bool ssio_node_claim(const ssio_node *entry, const char *key)
{
    if (!ss_alike(entry->key, key))
        return false;
    /* A tree that has been read once is not written to again, so threads may share it. */
    if (strcmp(entry->key, key) != 0)
        memcpy(entry->key, key, strlen(key) + 1);
    return true;
}

void ssio_node_append(ssio_node *parent, ssio_node *child)
{
    if (parent->last)
        parent->last->next = child;
    else
        parent->first = child;
    parent->last = child;
    parent->count++;
}

surfsim_status ssio_node_set_text(surfsim_context *ctx, ssio_node *scalar, const char *text)
{
    char *copy = ssio_copy_text(ctx, text, strlen(text));
    if (!copy)
        return SURFSIM_ERR_MEMORY;
    free(scalar->text);
    scalar->text = copy;
    return SURFSIM_OK;
}

surfsim_status ssio_node_add(surfsim_context *ctx, ssio_node *parent, const char *key,
                             ssio_node_kind kind, const ssio_node *place, ssio_node **out)
{
    SS_TRY(SSIO_ALLOC(ctx, *out, 1));
    **out = (ssio_node){.kind = kind, .origin = place->origin, .line = place->line};
    ssio_node_append(parent, *out);
    (*out)->key = key ? ssio_copy_text(ctx, key, strlen(key)) : NULL;
    return key && !(*out)->key ? SURFSIM_ERR_MEMORY : SURFSIM_OK;
}

surfsim_status ssio_node_add_text(surfsim_context *ctx, ssio_node *parent, const char *key,
                                  const char *text, const ssio_node *place)
{
    ssio_node *node;
    SS_TRY(ssio_node_add(ctx, parent, key, SSIO_NODE_SCALAR, place, &node));
    return ssio_node_set_text(ctx, node, text);
}

surfsim_status ssio_tree_copy(surfsim_context *ctx, const ssio_node *root, ssio_node **copy)
{
    SS_TRY(SSIO_ALLOC(ctx, *copy, 1));
    ssio_node *made = *copy;
    *made = (ssio_node){.kind = root->kind, .origin = root->origin, .line = root->line};
    made->touches_comma = root->touches_comma;
    made->key = root->key ? ssio_copy_text(ctx, root->key, strlen(root->key)) : NULL;
    if (root->key && !made->key)
        return SURFSIM_ERR_MEMORY;
    surfsim_status status = root->text ? ssio_node_set_text(ctx, made, root->text) : SURFSIM_OK;
    for (const ssio_node *child = root->first; child && status == SURFSIM_OK; child = child->next) {
        ssio_node *child_copy;
        status = ssio_tree_copy(ctx, child, &child_copy);
        if (child_copy)
            ssio_node_append(made, child_copy);
    }
    return status;
}

void ssio_node_place(const ssio_node *node, char *text, size_t capacity)
{
    if (node->line > 0)
        ssio_format(text, capacity, "%s:%zu", node->origin, node->line);
    else
        ssio_format(text, capacity, "--set %.200s", node->origin);
}

void ssio_node_set_message(surfsim_context *ctx, const ssio_node *node, const char *format, ...)
{
    char place[SSIO_MESSAGE_BYTES], cause[SSIO_MESSAGE_BYTES];
    ssio_node_place(node, place, sizeof place);
    va_list arguments;
    va_start(arguments, format);
    ssio_vformat(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ssio_set_message(ctx, "%s: %s", place, cause);
}

/* The library's names are the recipe's with a unit added, so only a word's start must match. */
static const char *find_word_start(const char *text, const char *word)
{
    const char *found = strstr(text, word);
    while (found && *found && found > text && found[-1] != ' ')
        found = strstr(found + 1, word);
    return found;
}

surfsim_status ssio_node_blame(surfsim_context *ctx, const ssio_node *node, surfsim_status status)
{
    if (status >= SURFSIM_OK || status == SURFSIM_ERR_NO_DEVICE || status == SURFSIM_ERR_IO)
        return status;
    const char *message = surfsim_context_message(ctx), *earliest = NULL;
    const ssio_node *blamed = node;
    for (const ssio_node *child = node->first; child && child->key; child = child->next) {
        const char *mention = find_word_start(message, child->key);
        if (mention && (!earliest || mention < earliest)) {
            earliest = mention;
            blamed = child;
        }
    }
    ssio_node_set_message(ctx, blamed, "%s", message);
    return status;
}
