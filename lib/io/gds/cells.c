/* The hierarchy of a GDSII file: which cell each reference means, and which cell is the top. */
#include "io/gds/gds.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LISTED = 10
};

/* KLayout keeps notes on library cells in this one. It refers to them, but is no part of a mask. */
static const char context_cell[] = "$$$CONTEXT_INFO$$$";

/* The bytes in the printable UTF-8 character that starts `text`, or 0. */
static size_t printable_bytes(const unsigned char *text, size_t length)
{
    if (text[0] < 0xC2 || text[0] > 0xF4)
        return text[0] >= ' ' && text[0] < 0x7F;
    const size_t bytes = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    for (size_t i = 1; i < bytes; i++)
        if (i >= length || (text[i] & 0xC0) != 0x80)
            return 0;
    return bytes;
}

gds_label ssio_gds_label(gds_name name)
{
    gds_label label = {{0}};
    size_t at = 0;
    while (at < name.length && at < sizeof label.text - 8) {
        const size_t bytes =
            printable_bytes((const unsigned char *)name.text + at, name.length - at);
        memcpy(label.text + at, bytes ? name.text + at : "?", bytes ? bytes : 1);
        at += bytes ? bytes : 1;
    }
    if (at < name.length)
        memcpy(label.text + at, "...", 4);
    return label;
}

static int compare_cells(const void *left, const void *right)
{
    const gds_name *a = &((const gds_cell *)left)->name, *b = &((const gds_cell *)right)->name;
    const int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order != 0 ? order : SS_ORDER(a->length, b->length);
}

static gds_cell *find_cell(const gds_library *lib, gds_name name)
{
    return bsearch(&(gds_cell){.name = name}, lib->cells, lib->cell_count, sizeof *lib->cells,
                   compare_cells);
}

static bool is_context(const gds_cell *cell)
{
    return compare_cells(cell, &(gds_cell){.name = {context_cell, sizeof context_cell - 1}}) == 0;
}

static surfsim_status link_references(gds_library *lib, gds_cell *cell)
{
    for (size_t n = 0; n < cell->element_count; n++) {
        gds_element *e = &cell->elements[n];
        gds_cell *target = gds_is_reference(e) ? find_cell(lib, e->name) : NULL;
        e->cell = target ? (size_t)(target - lib->cells) : GDS_NO_CELL;
        if (target && !is_context(cell))
            target->referenced = true;
        SS_TRY(ssio_pace_items(lib->pace, 1));
    }
    return SURFSIM_OK;
}

static surfsim_status count_levels(gds_library *lib, gds_cell *cell, int levels_above)
{
    int levels = 1;
    cell->on_stack = true;
    for (size_t n = 0; n < cell->element_count; n++) {
        const gds_element *e = &cell->elements[n];
        SS_TRY(ssio_pace_items(lib->pace, 1));
        if (e->cell == GDS_NO_CELL)
            continue;
        gds_cell *child = &lib->cells[e->cell];
        if (child->on_stack)
            return gds_fail(lib, SURFSIM_ERR_ARGUMENT, e->offset,
                            "the references form a cycle: cell \"%s\" refers to \"%s\", which "
                            "contains it",
                            ssio_gds_label(cell->name).text, ssio_gds_label(child->name).text);
        if (levels_above + 1 + (child->levels ? child->levels : 1) > GDS_DEEPEST_NESTING)
            return gds_fail(lib, SURFSIM_ERR_TOO_LARGE, e->offset,
                            "cells are nested more than %d deep, where \"%s\" refers to \"%s\"",
                            GDS_DEEPEST_NESTING, ssio_gds_label(cell->name).text,
                            ssio_gds_label(child->name).text);
        if (child->levels == 0)
            SS_TRY(count_levels(lib, child, levels_above + 1));
        levels = child->levels < levels ? levels : child->levels + 1;
    }
    cell->on_stack = false;
    cell->levels = levels;
    return SURFSIM_OK;
}

surfsim_status ssio_gds_link(gds_library *library)
{
    gds_cell *cells = library->cells;
    if (library->cell_count == 0)
        return ssio_fail(library->ctx, SURFSIM_ERR_ARGUMENT, "%s has no cells", library->path);
    SS_TRY(ssio_pace_sort(library->pace, cells, library->cell_count, sizeof *cells, compare_cells));
    for (size_t c = 1; c < library->cell_count; c++) {
        const size_t a = cells[c - 1].offset, b = cells[c].offset;
        if (compare_cells(&cells[c - 1], &cells[c]) == 0)
            return gds_fail(library, SURFSIM_ERR_ARGUMENT, a > b ? a : b,
                            "cell \"%s\" is already defined, at byte %zu",
                            ssio_gds_label(cells[c].name).text, a > b ? b : a);
    }
    for (size_t c = 0; c < library->cell_count; c++)
        SS_TRY(link_references(library, &cells[c]));
    for (size_t c = 0; c < library->cell_count; c++)
        if (cells[c].levels == 0)
            SS_TRY(count_levels(library, &cells[c], 0));
    return SURFSIM_OK;
}

typedef struct cell_list {
    char text[MOST_LISTED * (sizeof(gds_label) + 4) + 40];
    size_t count;
    gds_cell *last;
} cell_list;

static void list_cells(const gds_library *lib, bool referenced, cell_list *list)
{
    for (size_t c = 0; c < lib->cell_count; c++) {
        gds_cell *cell = &lib->cells[c];
        if (cell->referenced != referenced || is_context(cell))
            continue;
        const size_t used = strlen(list->text);
        if (list->count < MOST_LISTED)
            ssio_format(list->text + used, sizeof list->text - used, "%s\"%s\"", used ? ", " : "",
                        ssio_gds_label(cell->name).text);
        list->count++;
        list->last = cell;
    }
}

surfsim_status ssio_gds_choose_cell(gds_library *library, const char *name, gds_cell **out)
{
    cell_list list = {.count = 0};
    list_cells(library, false, &list);
    const gds_name wanted = {name, name ? strlen(name) : 0};
    *out = name ? find_cell(library, wanted) : list.count == 1 ? list.last : NULL;
    if (*out)
        return SURFSIM_OK;
    if (name)
        list_cells(library, true, &list);
    char rest[40] = "";
    if (list.count == 0)
        return ssio_fail(library->ctx, SURFSIM_ERR_ARGUMENT, "%s has no cells", library->path);
    if (list.count > MOST_LISTED)
        ssio_format(rest, sizeof rest, " and %zu more", list.count - MOST_LISTED);
    if (name)
        return ssio_fail(library->ctx, SURFSIM_ERR_ARGUMENT, "%s has no cell \"%s\"; it has %s%s",
                         library->path, ssio_gds_label(wanted).text, list.text, rest);
    return ssio_fail(library->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s has %zu top cells; choose a cell from %s%s", library->path, list.count,
                     list.text, rest);
}
