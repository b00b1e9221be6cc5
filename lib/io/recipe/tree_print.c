/* Writes a tree as YAML, through libyaml, which quotes whatever text needs it. */
#include "io/recipe/tree.h"

#include <string.h>
#include <yaml.h>

enum {
    LINE_COLUMNS = 100,
    MOST_KEYS_IN_LINE = 3
};

static bool emit_text(yaml_emitter_t *emitter, const char *text)
{
    const bool seems_empty =
        text && (!text[0] || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
    yaml_event_t event;
    return yaml_scalar_event_initialize(
               &event, NULL, NULL, (const yaml_char_t *)(text ? text : "~"), -1, 1, 1,
               seems_empty ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

/* Lists of numbers, however deep, and short maps of them. */
static bool goes_in_line(const ssio_node *node)
{
    for (const ssio_node *child = node->first; child; child = child->next)
        if (child->kind == SSIO_NODE_MAP || !goes_in_line(child))
            return false;
    return node->kind != SSIO_NODE_MAP || (node->key && node->count <= MOST_KEYS_IN_LINE);
}

static bool emit_start(yaml_emitter_t *emitter, const ssio_node *node)
{
    const bool in_line = goes_in_line(node);
    yaml_event_t event;
    const int made = node->kind == SSIO_NODE_MAP
                         ? yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                                               in_line ? YAML_FLOW_MAPPING_STYLE
                                                                       : YAML_BLOCK_MAPPING_STYLE)
                         : yaml_sequence_start_event_initialize(
                               &event, NULL, NULL, 1,
                               in_line ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    return made && yaml_emitter_emit(emitter, &event);
}

static bool emit_node(yaml_emitter_t *emitter, const ssio_node *node)
{
    if (node->kind == SSIO_NODE_EMPTY || node->kind == SSIO_NODE_SCALAR)
        return emit_text(emitter, node->text);
    bool ok = emit_start(emitter, node);
    for (const ssio_node *child = node->first; child && ok; child = child->next)
        if (!child->is_displaced)
            ok = (!child->key || emit_text(emitter, child->key)) && emit_node(emitter, child);
    yaml_event_t event;
    return ok &&
           (node->kind == SSIO_NODE_MAP ? yaml_mapping_end_event_initialize(&event)
                                        : yaml_sequence_end_event_initialize(&event)) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_document(yaml_emitter_t *emitter, const ssio_node *root)
{
    yaml_event_t event;
    return yaml_emitter_open(emitter) &&
           yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
           yaml_emitter_emit(emitter, &event) && emit_node(emitter, root) &&
           yaml_document_end_event_initialize(&event, 1) && yaml_emitter_emit(emitter, &event) &&
           yaml_emitter_close(emitter);
}

surfsim_status ssio_tree_print(surfsim_context *ctx, FILE *file, const ssio_node *root)
{
    yaml_emitter_t emitter;
    if (!yaml_emitter_initialize(&emitter))
        return ssio_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory for writing a recipe");
    yaml_emitter_set_output_file(&emitter, file);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, LINE_COLUMNS);
    surfsim_status status = SURFSIM_OK;
    if (!emit_document(&emitter, root))
        status = ssio_fail(ctx, SURFSIM_ERR_IO, "cannot write the recipe: %s",
                           emitter.problem ? emitter.problem : "a name in it is not UTF-8");
    yaml_emitter_delete(&emitter);
    return status;
}
