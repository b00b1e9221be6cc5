/* STL lists the corners of each triangle. Those at one place become one vertex. */
#include "core/random.h"
#include "io/mesh/cursor.h"

#include <stdlib.h>
#include <string.h>

enum {
    COUNT_AT = 80,
    BODY_AT = 84,
    FACET_BYTES = 50,
    FIRST_SLOT_BITS = 10
};

/* An open hash table of vertices, at most half full. */
typedef struct welder {
    ssio_soup *soup;
    uint32_t *slots; /* a vertex's index plus 1, or 0 */
    int slot_bits;
} welder;

static uint32_t *find_slot(const welder *table, const double xyz[3])
{
    uint64_t bits[3], hash = 0;
    memcpy(bits, xyz, sizeof bits);
    for (int axis = 0; axis < 3; axis++) {
        hash ^= bits[axis];
        hash = (hash ^ hash >> 32) * SS_GOLDEN_STEP;
    }
    const unsigned char *held = table->soup->vertices.items;
    const size_t mask = ((size_t)1 << table->slot_bits) - 1;
    size_t at = (size_t)(hash >> (64 - table->slot_bits));
    while (table->slots[at] &&
           memcmp(held + (table->slots[at] - 1) * sizeof bits, bits, sizeof bits) != 0)
        at = (at + 1) & mask;
    return &table->slots[at];
}

static surfsim_status make_room(welder *table, size_t vertex_count)
{
    if (table->slots && 2 * vertex_count <= (size_t)1 << table->slot_bits)
        return SURFSIM_OK;
    table->slot_bits = FIRST_SLOT_BITS;
    while (2 * vertex_count > (size_t)1 << table->slot_bits)
        table->slot_bits++;
    free(table->slots);
    SS_TRY(SSIO_ALLOC(table->soup->ctx, table->slots, (size_t)1 << table->slot_bits));
    const double *held = table->soup->vertices.items;
    for (size_t v = 0; v < table->soup->vertices.count; v++) {
        *find_slot(table, held + 3 * v) = (uint32_t)v + 1;
        SS_TRY(ssio_pace_spend(table->soup->pace, 1));
    }
    return SURFSIM_OK;
}

static surfsim_status add_corner(welder *table, const double given[3])
{
    ssio_soup *soup = table->soup;
    /* Adding 0 turns -0 into 0. */
    const double xyz[] = {given[0] + 0.0, given[1] + 0.0, given[2] + 0.0};
    SS_TRY(make_room(table, soup->vertices.count + 1));
    uint32_t *slot = find_slot(table, xyz);
    if (!*slot) {
        SS_TRY(ssio_soup_add(soup, &soup->vertices, xyz));
        *slot = (uint32_t)soup->vertices.count;
    }
    return ssio_soup_add_corner(soup, *slot - 1);
}

static uint32_t word_at(const unsigned char *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

bool ssio_is_binary_stl(const unsigned char *data, size_t size)
{
    return size >= BODY_AT && size - BODY_AT == (uint64_t)word_at(data + COUNT_AT) * FACET_BYTES;
}

static surfsim_status read_facets(welder *table, const unsigned char *facet, size_t count)
{
    /* A closed surface has half as many vertices as triangles. */
    SS_TRY(make_room(table, count / 2 + 2));
    for (; count > 0; count--, facet += FACET_BYTES) {
        for (size_t corner = 1; corner <= 3; corner++) {
            double xyz[3];
            for (size_t axis = 0; axis < 3; axis++) {
                const uint32_t word = word_at(facet + sizeof(float) * (3 * corner + axis));
                float value;
                memcpy(&value, &word, sizeof value);
                xyz[axis] = value;
            }
            SS_TRY(add_corner(table, xyz));
        }
        SS_TRY(ssio_soup_end_face(table->soup));
        SS_TRY(ssio_soup_reach(table->soup, facet));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_read_binary_stl(ssio_soup *soup, const unsigned char *data, size_t size)
{
    if (size < BODY_AT)
        return ssio_soup_fail(soup, 0,
                              "its %zu bytes are fewer than the header of a binary STL file", size);
    const size_t held = (size - BODY_AT) / FACET_BYTES;
    size_t count = word_at(data + COUNT_AT);
    /* A program that writes to a pipe cannot go back to fill in the count. */
    if (count == 0 && (size - BODY_AT) % FACET_BYTES == 0)
        count = held;
    if (count > held)
        return ssio_soup_fail(soup, 0,
                              "the header claims %zu triangles, but the file holds only %zu; it is "
                              "cut off, or is not STL",
                              count, held);
    if (count < held)
        ssio_warn(soup->ctx, "%s: the %zu bytes after its %zu triangles were ignored", soup->path,
                  size - BODY_AT - count * FACET_BYTES, count);
    welder table = {.soup = soup};
    const surfsim_status status = read_facets(&table, data + BODY_AT, count);
    free(table.slots);
    return status;
}

/* Starts after the word "facet". The normal is not read: the order of the corners gives it. */
static surfsim_status read_facet(welder *table, ssio_cursor *cursor)
{
    ssio_soup *soup = table->soup;
    const size_t first_line = cursor->line;
    if (ssio_take_word(cursor, "normal"))
        for (int axis = 0; axis < 3 && !ssio_ends_line(*cursor->at); axis++)
            ssio_skip_word(cursor);
    while (ssio_find_word(cursor)) {
        if (ssio_take_word(cursor, "vertex")) {
            double xyz[3];
            for (int axis = 0; axis < 3; axis++)
                SS_TRY(ssio_take_number(soup, cursor, &xyz[axis]));
            SS_TRY(add_corner(table, xyz));
        } else if (ssio_take_word(cursor, "endfacet")) {
            return soup->face_corners >= 3
                       ? ssio_soup_end_face(soup)
                       : ssio_soup_fail(soup, first_line, "this facet has %zu corners, not 3",
                                        soup->face_corners);
        } else if (!ssio_take_word(cursor, "outer") && !ssio_take_word(cursor, "loop") &&
                   !ssio_take_word(cursor, "endloop")) {
            return ssio_soup_fail(soup, cursor->line,
                                  "\"%s\" stands where vertex, endloop or endfacet should be",
                                  ssio_quote_word(cursor->at).text);
        }
    }
    return ssio_soup_fail(soup, first_line, "the file is cut off inside this facet");
}

static surfsim_status read_solids(welder *table, ssio_cursor *cursor)
{
    bool is_ended = false;
    while (ssio_find_word(cursor)) {
        SS_TRY(ssio_soup_reach(table->soup, cursor->at));
        if (ssio_take_word(cursor, "facet")) {
            SS_TRY(read_facet(table, cursor));
            is_ended = false;
            continue;
        }
        if (ssio_take_word(cursor, "endsolid") || ssio_take_word(cursor, "end"))
            is_ended = true;
        else if (!ssio_take_word(cursor, "solid") && !ssio_take_word(cursor, "color") &&
                 *cursor->at != '#')
            return ssio_soup_fail(table->soup, cursor->line,
                                  "\"%s\" stands where solid, facet or endsolid should be",
                                  ssio_quote_word(cursor->at).text);
        ssio_skip_line(cursor);
    }
    if (!is_ended && table->soup->triangles.count > 0)
        ssio_warn(table->soup->ctx, "%s has no endsolid, so it may be cut off", table->soup->path);
    return SURFSIM_OK;
}

surfsim_status ssio_read_text_stl(ssio_soup *soup, const char *text)
{
    welder table = {.soup = soup};
    const surfsim_status status = read_solids(&table, &(ssio_cursor){text, 1});
    free(table.slots);
    return status;
}
