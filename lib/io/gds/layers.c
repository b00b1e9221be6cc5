/* Cuts a GDSII hierarchy down to one layer, and learns its flat size without flattening it. */
#include "io/gds/gds.h"

#include <string.h>

enum {
    MOST_LISTED = 40
};

/* The lowest pairs of layer and datatype, each as layer << 16 | datatype. */
typedef struct layer_list {
    uint32_t keys[MOST_LISTED + 1];
    size_t count;
    bool several_layers, has_choice;
} layer_list;

static bool is_chosen(const gds_element *shape, const ssio_gds_choice *choice)
{
    return (choice->layer == SSIO_GDS_ANY || choice->layer == shape->layer) &&
           (choice->datatype == SSIO_GDS_ANY || choice->datatype == shape->datatype);
}

static void note_layer(layer_list *list, const gds_element *shape)
{
    const uint32_t key = (uint32_t)shape->layer << 16 | shape->datatype;
    if (list->count > 0 && list->keys[0] >> 16 != shape->layer)
        list->several_layers = true;
    size_t place = 0;
    while (place < list->count && list->keys[place] < key)
        place++;
    if (place > MOST_LISTED || (place < list->count && list->keys[place] == key))
        return;
    list->count += list->count <= MOST_LISTED;
    memmove(list->keys + place + 1, list->keys + place, (list->count - 1 - place) * sizeof key);
    list->keys[place] = key;
}

static surfsim_status list_layers(gds_library *lib, gds_cell *cell, const ssio_gds_choice *choice,
                                  layer_list *list)
{
    cell->reached = true;
    for (size_t n = 0; n < cell->element_count; n++) {
        const gds_element *e = &cell->elements[n];
        SS_TRY(ssio_pace_items(lib->pace, 1));
        if (!gds_is_reference(e)) {
            note_layer(list, e);
            list->has_choice = list->has_choice || is_chosen(e, choice);
        } else if (e->cell == GDS_NO_CELL) {
            return gds_fail(lib, SURFSIM_ERR_ARGUMENT, e->offset,
                            "cell \"%s\" refers to \"%s\", which the file does not define",
                            ssio_gds_label(cell->name).text, ssio_gds_label(e->name).text);
        } else if (!lib->cells[e->cell].reached) {
            SS_TRY(list_layers(lib, &lib->cells[e->cell], choice, list));
        }
    }
    return SURFSIM_OK;
}

static surfsim_status fail_listing(const gds_library *lib, const gds_cell *top,
                                   const ssio_gds_choice *choice, const layer_list *list)
{
    char present[MOST_LISTED * 13 + 16] = "", cause[80] = "several layers; choose from";
    for (size_t n = 0; n < list->count; n++) {
        const size_t used = strlen(present);
        if (n < MOST_LISTED)
            ssio_format(present + used, sizeof present - used, "%s%u/%u", n ? ", " : " ",
                        list->keys[n] >> 16, list->keys[n] & 0xFFFF);
        else
            ssio_format(present + used, sizeof present - used, " and more");
    }
    if (list->count == 0)
        ssio_format(cause, sizeof cause, "no shapes on any layer");
    else if (!list->has_choice && choice->datatype == SSIO_GDS_ANY)
        ssio_format(cause, sizeof cause, "no shapes on layer %d; its layers are", choice->layer);
    else if (!list->has_choice)
        ssio_format(cause, sizeof cause, "no shapes on layer %d/%d; its layers are", choice->layer,
                    choice->datatype);
    return ssio_fail(lib->ctx, SURFSIM_ERR_ARGUMENT, "%s: cell \"%s\" has %s%s", lib->path,
                     ssio_gds_label(top->name).text, cause, present);
}

static void prune(gds_library *lib, gds_cell *cell, const ssio_gds_choice *choice);

/* Each placement counts as a vertex, so that the size bounds the work too. */
static double flat_size_of(gds_library *lib, const gds_element *e, const ssio_gds_choice *choice)
{
    if (gds_is_reference(e)) {
        gds_cell *child = &lib->cells[e->cell];
        if (!child->sized)
            prune(lib, child, choice);
        return child->flat_size > 0
                   ? (child->flat_size + 1) * e->columns * e->rows + (double)gds_padding(e)
                   : 0;
    }
    return is_chosen(e, choice) && e->point_count > 0 ? (double)gds_shape_size(e) : 0;
}

static void prune(gds_library *lib, gds_cell *cell, const ssio_gds_choice *choice)
{
    size_t kept = 0;
    for (size_t n = 0; n < cell->element_count; n++) {
        const double size = flat_size_of(lib, &cell->elements[n], choice);
        if (size > 0)
            cell->elements[kept++] = cell->elements[n];
        cell->flat_size += size;
    }
    cell->element_count = kept;
    cell->sized = true;
}

surfsim_status ssio_gds_keep_layer(gds_library *library, gds_cell *top,
                                   const ssio_gds_choice *choice)
{
    layer_list list = {.count = 0};
    SS_TRY(list_layers(library, top, choice, &list));
    if (!list.has_choice || (choice->layer == SSIO_GDS_ANY && list.several_layers))
        return fail_listing(library, top, choice, &list);
    prune(library, top, choice);
    return SURFSIM_OK;
}
