/* Groups a DXF file's tags into its header, blocks and entities. */
#include "core/ascii.h"
#include "core/memory.h"
#include "io/dxf/dxf.h"
#include "io/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    INVISIBLE = 60,
    IN_PAPER_SPACE = 67
};

static bool is_a(const dxf_tag *type, const char *name)
{
    return ss_alike(type->text, name);
}

static void read_header(dxf_drawing *d, dxf_tags rest)
{
    size_t count = 0;
    const char *version = "";
    for (dxf_tags variable; ssio_dxf_next_run(&rest, DXF_VARIABLE, &variable); count++) {
        const dxf_tag *integer = ssio_dxf_find(variable, 70);
        if (is_a(variable.first, "$ACADVER"))
            version = ssio_dxf_text(variable, 1, "");
        else if (is_a(variable.first, "$DWGCODEPAGE"))
            d->code_page = ssio_dxf_text(variable, 3, NULL);
        else if (is_a(variable.first, "$INSUNITS") && integer < variable.end)
            d->units = integer;
    }
    /* KLayout does not sign its files, but its header is just this version of 1988. */
    d->is_from_klayout = count == 1 && strcmp(version, "AC1006") == 0;
}

/* `rest` follows the entity's own tags, and loses the vertices of a POLYLINE. */
static surfsim_status add_entity(dxf_drawing *d, dxf_block *owner, dxf_tags tags, dxf_tags *rest)
{
    dxf_tags vertex;
    while (is_a(tags.first, "POLYLINE") && rest->first < rest->end && is_a(rest->first, "VERTEX"))
        ssio_dxf_next_run(rest, DXF_TYPE, &vertex);
    const bool is_on_paper = owner == &d->model && ssio_dxf_integer(tags, IN_PAPER_SPACE, 0);
    SS_TRY(ssio_pace_items(d->pace, 1));
    if (is_a(tags.first, "SEQEND") || is_on_paper || ssio_dxf_integer(tags, INVISIBLE, 0))
        return SURFSIM_OK;
    SS_TRY(SS_RESERVE(d->ctx, d->entities, d->entity_capacity, d->entity_count + 1));
    d->entities[d->entity_count++] = (dxf_entity){.tags = tags, .tail_end = rest->first};
    owner->count++;
    return SURFSIM_OK;
}

static surfsim_status read_blocks(dxf_drawing *d, dxf_tags rest)
{
    dxf_block *open = NULL;
    for (dxf_tags tags; ssio_dxf_next_run(&rest, DXF_TYPE, &tags);) {
        if (is_a(tags.first, "BLOCK")) {
            SS_TRY(SS_RESERVE(d->ctx, d->blocks, d->block_capacity, d->block_count + 1));
            open = &d->blocks[d->block_count++];
            *open = (dxf_block){
                .name = ssio_dxf_text(tags, DXF_NAME, ""), .tags = tags, .first = d->entity_count};
        } else if (is_a(tags.first, "ENDBLK")) {
            open = NULL;
        } else if (open) {
            SS_TRY(add_entity(d, open, tags, &rest));
        } else {
            return dxf_fail(d, tags.first->place, "%s", "this entity lies between two blocks");
        }
    }
    return SURFSIM_OK;
}

static surfsim_status read_entities(dxf_drawing *d, dxf_tags section, dxf_tags rest)
{
    if (d->model.tags.first)
        return dxf_fail(d, section.first->place, "%s", "this is a second ENTITIES section");
    d->model = (dxf_block){.tags = section, .first = d->entity_count};
    for (dxf_tags tags; ssio_dxf_next_run(&rest, DXF_TYPE, &tags);)
        SS_TRY(add_entity(d, &d->model, tags, &rest));
    return SURFSIM_OK;
}

/* `section` holds the tags up to the first entity, and `rest` loses the others. */
static surfsim_status read_section(dxf_drawing *d, dxf_tags section, dxf_tags *rest)
{
    const char *name = ssio_dxf_text(section, DXF_NAME, "");
    dxf_tags body = {rest->first, NULL}, tags;
    do {
        SS_TRY(ssio_pace_items(d->pace, 1));
        if (!ssio_dxf_next_run(rest, DXF_TYPE, &tags) || is_a(tags.first, "SECTION"))
            return dxf_fail(d, section.first->place, "%s",
                            "this section has no ENDSEC; the file is cut off or damaged");
    } while (!is_a(tags.first, "ENDSEC"));
    body.end = tags.first;
    if (ss_alike(name, "HEADER"))
        read_header(d, section);
    if (ss_alike(name, "BLOCKS"))
        return read_blocks(d, body);
    return ss_alike(name, "ENTITIES") ? read_entities(d, section, body) : SURFSIM_OK;
}

static int compare_blocks(const void *a, const void *b)
{
    return ss_compare_words(((const dxf_block *)a)->name, ((const dxf_block *)b)->name);
}

surfsim_status ssio_dxf_read_sections(dxf_drawing *d)
{
    dxf_tags rest = {d->tags, d->tags ? d->tags + d->tag_count : NULL};
    for (dxf_tags tags; ssio_dxf_next_run(&rest, DXF_TYPE, &tags);) {
        if (is_a(tags.first, "SECTION"))
            SS_TRY(read_section(d, tags, &rest));
        else if (!is_a(tags.first, "EOF") && rest.first < rest.end)
            return dxf_fail(d, tags.first->place, "%s", "this entity lies outside any SECTION");
    }
    if (!d->model.tags.first)
        return ssio_fail(d->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has no ENTITIES section; it is cut off, or is not a DXF file",
                         d->path);
    return ssio_pace_sort(d->pace, d->blocks, d->block_count, sizeof *d->blocks, compare_blocks);
}

dxf_block *ssio_dxf_find_block(const dxf_drawing *d, const char *raw_name)
{
    const dxf_block key = {.name = raw_name};
    return d->blocks ? bsearch(&key, d->blocks, d->block_count, sizeof key, compare_blocks) : NULL;
}

surfsim_status ssio_dxf_choose_block(dxf_drawing *d, const char *name, dxf_block **out)
{
    *out = &d->model;
    if (!name)
        return SURFSIM_OK;
    char present[SSIO_MESSAGE_BYTES / 2] = "";
    for (size_t n = 0; n < d->block_count; n++) {
        const dxf_name its = ssio_dxf_name(d, d->blocks[n].name);
        *out = &d->blocks[n];
        if (ss_alike(its.text, name))
            return SURFSIM_OK;
        if (d->blocks[n].count > 0 && its.text[0] != '*')
            ssio_list_quoted(present, sizeof present, its.text);
    }
    return ssio_fail(d->ctx, SURFSIM_ERR_ARGUMENT, "%s has no block \"%.80s\"; it has %s", d->path,
                     name, present[0] ? present : "none");
}
