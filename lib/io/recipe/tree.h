/* A YAML document as a tree of text, in which every node remembers where it was written. */
#ifndef SSIO_RECIPE_TREE_H
#define SSIO_RECIPE_TREE_H

#include "io/report.h"

#include <stdio.h>

enum {
    SSIO_MAX_TREE_DEPTH = 32,
    SSIO_MAX_TREE_NODES = 500000
};

typedef enum ssio_node_kind {
    SSIO_NODE_EMPTY,
    SSIO_NODE_SCALAR,
    SSIO_NODE_LIST,
    SSIO_NODE_MAP
} ssio_node_kind;

typedef struct ssio_node {
    ssio_node_kind kind;
    char *key;          /* in a map; otherwise NULL */
    char *text;         /* of a scalar; otherwise NULL */
    const char *origin; /* the file's path or the override's text, which must outlive the node */
    size_t line;        /* from 1, of the key if there is one; 0 in an override */
    size_t count;       /* of children */
    bool is_displaced;  /* by an override of a key that excludes this one */
    bool touches_comma; /* no blank parts it from the item before, as with the 5 of [1,5] */
    char *owned_origin; /* of a root: the path of a second file, which some of its nodes name */
    struct ssio_node *first, *last, *next;
} ssio_node;

/* Refuses aliases, repeated keys and a second document. An empty file gives an empty node. */
surfsim_status ssio_tree_read(surfsim_context *ctx, const char *path, ssio_node **root);
/* Reads YAML, or a .cfg file of another program. `*root` is to be destroyed even if this fails. */
surfsim_status ssio_tree_read_recipe(surfsim_context *ctx, const char *path, ssio_node **root);
/* Parses the value of the override `origin`. */
surfsim_status ssio_tree_parse_value(surfsim_context *ctx, const char *origin, const char *yaml,
                                     ssio_node **root);
/* `*copy` is to be destroyed even if this fails. */
surfsim_status ssio_tree_copy(surfsim_context *ctx, const ssio_node *root, ssio_node **copy);
void ssio_tree_destroy(ssio_node *root);
/* Writes YAML that reads back as the same tree, less what is displaced. */
surfsim_status ssio_tree_print(surfsim_context *ctx, FILE *file, const ssio_node *root);

/* Applies "dotted.path=value". Lists count from 1, the key of a list item that has only one may
 * be left out, missing maps are made, and an empty value removes what the path names. */
surfsim_status ssio_tree_override(surfsim_context *ctx, ssio_node *root, const char *assignment);
/* The node that such a path names, or NULL. */
ssio_node *ssio_tree_find(ssio_node *root, const char *path);

#define SSIO_BACKSLASH_ADVICE                                                                      \
    "a backslash between double quotes starts an escape; write a path with / or without quotes"
/* Turns the backslashes of a value into slashes where only that names a file beside `recipe`, and
 * refuses a path in which YAML has made a control character of one. */
surfsim_status ssio_tree_mend_paths(surfsim_context *ctx, const char *recipe, ssio_node *node);

/* NULL if `map` is NULL, is no map or lacks the key. Letter case counts only in the maps that hold
 * the names of a pass. */
ssio_node *ssio_node_find(const ssio_node *map, const char *key);
/* True if the entry has this key in any letter case. It is then given this spelling. */
bool ssio_node_claim(const ssio_node *entry, const char *key);
void ssio_node_append(ssio_node *parent, ssio_node *child);
surfsim_status ssio_node_set_text(surfsim_context *ctx, ssio_node *scalar, const char *text);
/* These append a node that was written where `place` was. `key` is NULL in a list. */
surfsim_status ssio_node_add(surfsim_context *ctx, ssio_node *parent, const char *key,
                             ssio_node_kind kind, const ssio_node *place, ssio_node **out);
surfsim_status ssio_node_add_text(surfsim_context *ctx, ssio_node *parent, const char *key,
                                  const char *text, const ssio_node *place);

/* "pit.yaml:7" or "--set steps.2.time=5min". */
void ssio_node_place(const ssio_node *node, char *text, size_t capacity);

/* Fails as bad input, with the node's place before the message. */
#define ssio_node_fail(ctx, node, ...)                                                             \
    (ssio_node_set_message(ctx, node, __VA_ARGS__), SURFSIM_ERR_ARGUMENT)
__attribute__((format(printf, 3, 4))) void
ssio_node_set_message(surfsim_context *ctx, const ssio_node *node, const char *format, ...);

/* Yields `status`, and if that is a failure puts a place before the context's message: that of the
 * first key of `node` that the message mentions, or else the node's own. */
surfsim_status ssio_node_blame(surfsim_context *ctx, const ssio_node *node, surfsim_status status);

#endif
