/* Cuts a drawing down to one layer, and bounds its flat size without flattening it. */
#include "core/ascii.h"
#include "io/dxf/dxf.h"
#include "io/words.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LISTED = 40,
    TAGS_PER_VERTEX = 4,
    IS_EXTERNAL = 4 /* among a block's flags */
};

/* The layers that have shapes, spelled as in the file. */
typedef struct layer_list {
    dxf_drawing *drawing;
    const char *wanted; /* or NULL */
    const char *names[MOST_LISTED + 1];
    size_t count;
    bool has_wanted;
} layer_list;

bool ssio_dxf_is_annotation(const dxf_entity *entity)
{
    static const char *const types[] = {
        "TEXT",   "MTEXT",   "ATTRIB",      "ATTDEF",    "DIMENSION",  "ARC_DIMENSION",
        "LEADER", "MLEADER", "MULTILEADER", "TOLERANCE", "ACAD_TABLE", "LARGE_RADIAL_DIMENSION",
        "POINT",  "RAY",     "XLINE",       "VIEWPORT"};
    for (size_t n = 0; n < SS_COUNT(types); n++)
        if (ss_alike(entity->tags.first->text, types[n]))
            return true;
    return false;
}

void ssio_dxf_array_size(const dxf_entity *insert, int size[2])
{
    for (int axis = 0; axis < 2; axis++) {
        const int count = ssio_dxf_integer(insert->tags, 70 + axis, 1);
        const bool is_spread = ssio_dxf_number(insert->tags, 44 + axis, 0) != 0;
        size[axis] = count > 1 && is_spread ? count : 1;
    }
}

static const char *layer_of(const dxf_entity *entity)
{
    const char *name = ssio_dxf_text(entity->tags, DXF_LAYER, "");
    return name[0] ? name : "0";
}

static void note_layer(layer_list *list, const char *name, bool is_wanted)
{
    list->has_wanted = list->has_wanted || is_wanted;
    for (size_t n = 0; n < list->count; n++)
        if (ss_alike(list->names[n], name))
            return;
    if (list->count <= MOST_LISTED)
        list->names[list->count++] = name;
}

static bool is_named(const dxf_drawing *d, const char *raw, const char *wanted)
{
    return ss_alike(ssio_dxf_name(d, raw).text, wanted);
}

static surfsim_status survey(layer_list *list, dxf_block *block, int depth);

static surfsim_status link_insert(layer_list *list, dxf_entity *insert, int depth)
{
    const dxf_drawing *d = list->drawing;
    const char *name = ssio_dxf_text(insert->tags, DXF_NAME, ""), *fault = NULL;
    dxf_block *block = insert->block = ssio_dxf_find_block(d, name);
    if (!block)
        fault = "which the file does not define";
    else if ((block > d->blocks && ss_alike(block[-1].name, name)) ||
             (block + 1 < d->blocks + d->block_count && ss_alike(block[1].name, name)))
        fault = "which the file defines twice";
    else if (ssio_dxf_integer(block->tags, DXF_FLAGS, 0) & IS_EXTERNAL)
        fault = "which is in another file; bind it to this drawing";
    else if (block->on_stack)
        fault = "which contains itself";
    if (fault)
        return dxf_fail(d, insert->tags.first->place, "this INSERT places block \"%s\", %s",
                        ssio_dxf_name(d, name).text, fault);
    if (depth + (block->levels ? block->levels : 1) > DXF_DEEPEST_NESTING)
        return dxf_fail_as(SURFSIM_ERR_TOO_LARGE, d, insert->tags.first->place,
                           "blocks are nested more than %d deep", DXF_DEEPEST_NESTING);
    return block->levels ? SURFSIM_OK : survey(list, block, depth + 1);
}

static surfsim_status survey(layer_list *list, dxf_block *block, int depth)
{
    int levels_below = 0;
    block->on_stack = true;
    for (size_t n = 0; n < block->count; n++) {
        dxf_entity *e = &list->drawing->entities[block->first + n];
        SS_TRY(ssio_pace_items(list->drawing->pace, 1));
        const char *layer = layer_of(e);
        bool has_shapes = !ssio_dxf_is_annotation(e);
        if (ss_alike(e->tags.first->text, "INSERT")) {
            SS_TRY(link_insert(list, e, depth));
            has_shapes = e->block->has_shapes_on_zero;
            levels_below = e->block->levels > levels_below ? e->block->levels : levels_below;
        }
        e->is_on_zero = strcmp(layer, "0") == 0;
        e->is_on_chosen = list->wanted && is_named(list->drawing, layer, list->wanted);
        if (has_shapes && e->is_on_zero)
            block->has_shapes_on_zero = true;
        else if (has_shapes)
            note_layer(list, layer, e->is_on_chosen);
    }
    block->on_stack = false;
    block->levels = levels_below + 1;
    return SURFSIM_OK;
}

static surfsim_status fail_listing(const layer_list *list)
{
    const dxf_drawing *d = list->drawing;
    char present[SSIO_MESSAGE_BYTES / 2] = "";
    for (size_t n = 0; n < list->count && n < MOST_LISTED; n++)
        ssio_list_quoted(present, sizeof present, ssio_dxf_name(d, list->names[n]).text);
    const char *more = list->count > MOST_LISTED ? " and more" : "";
    if (list->count == 0)
        return ssio_fail(d->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has no shapes on any layer; text, paper space and blocks that "
                         "nothing places do not count",
                         d->path);
    if (!list->wanted)
        return ssio_fail(d->ctx, SURFSIM_ERR_ARGUMENT, "%s has several layers; choose from %s%s",
                         d->path, present, more);
    return ssio_fail(d->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s has no shapes on layer \"%.80s\"; its layers are %s%s", d->path,
                     list->wanted, present, more);
}

/* An estimate that bounds the work. Curves are counted exactly as they are drawn. */
static double flat_size_of(const dxf_entity *e, bool zero_is_chosen)
{
    const bool is_chosen = dxf_is_chosen(e, zero_is_chosen);
    const double own_size = ceil((double)(e->tail_end - e->tags.first) / TAGS_PER_VERTEX);
    if (!e->block) {
        const bool is_circle = ss_alike(e->tags.first->text, "CIRCLE");
        return is_chosen ? fmax(own_size, is_circle ? DXF_LEAST_CHORDS : 1) : 0;
    }
    int size[2];
    ssio_dxf_array_size(e, size);
    const double each = e->block->flat_size[is_chosen];
    const dxf_tags head = e->block->tags;
    const double head_size = floor((double)(head.end - head.first) / (8 * TAGS_PER_VERTEX));
    return each > 0 ? own_size + head_size + (each + 1) * size[0] * size[1] : 0;
}

static surfsim_status prune(const layer_list *list, dxf_block *block)
{
    size_t kept = 0;
    double passed_over = 0; /* the cost of the entities kept only for the other case */
    for (size_t n = 0; n < block->count; n++) {
        dxf_entity *entities = list->drawing->entities + block->first, *e = &entities[n];
        SS_TRY(ssio_pace_items(list->drawing->pace, 1));
        if (e->block && !e->block->is_sized)
            SS_TRY(prune(list, e->block));
        if (!list->wanted)
            e->is_on_chosen = ss_alike(layer_of(e), list->names[0]);
        const double size[2] = {flat_size_of(e, false), flat_size_of(e, true)};
        if (size[1] == 0)
            continue;
        passed_over += size[0] == 0;
        block->flat_size[0] += size[0];
        block->flat_size[1] += size[1];
        entities[kept++] = *e;
    }
    if (block->flat_size[0] > 0)
        block->flat_size[0] += passed_over;
    block->count = kept;
    block->is_sized = true;
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_keep_layer(dxf_drawing *d, dxf_block *top, const char *layer,
                                   bool *zero_is_chosen)
{
    layer_list list = {.drawing = d, .wanted = layer};
    SS_TRY(survey(&list, top, 0));
    *zero_is_chosen = layer ? strcmp(layer, "0") == 0 : top->has_shapes_on_zero;
    if (top->has_shapes_on_zero)
        note_layer(&list, "0", *zero_is_chosen);
    if (layer ? !list.has_wanted : list.count != 1)
        return fail_listing(&list);
    SS_TRY(prune(&list, top));
    if (top->flat_size[*zero_is_chosen] > DXF_MOST_VERTICES)
        return ssio_fail(d->ctx, SURFSIM_ERR_TOO_LARGE,
                         "%s: flattening this layer takes %.3g vertices and placements, and the "
                         "limit is %d; name a smaller block as the cell",
                         d->path, top->flat_size[*zero_is_chosen], DXF_MOST_VERTICES);
    return SURFSIM_OK;
}
