#include "io/mesh/ply_header.h"

#include "core/ascii.h"
#include "io/words.h"

#include <inttypes.h>
#include <string.h>

static surfsim_status read_format(const ssio_soup *soup, ssio_cursor *cursor,
                                  ssio_ply_header *header)
{
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    for (size_t i = 0; i < SS_COUNT(names); i++)
        if (ssio_take_word(cursor, names[i])) {
            header->format = (ssio_ply_format)(SSIO_PLY_TEXT + i);
            return SURFSIM_OK;
        }
    return ssio_soup_fail(soup, cursor->line, "the format is \"%s\"; accepted: %s, %s, %s",
                          ssio_quote_word(cursor->at).text, names[0], names[1], names[2]);
}

static surfsim_status read_element(const ssio_soup *soup, ssio_cursor *cursor,
                                   ssio_ply_header *header)
{
    if (header->element_count == SSIO_PLY_MOST_ELEMENTS)
        return ssio_soup_fail(soup, cursor->line, "the header has more than %d elements",
                              SSIO_PLY_MOST_ELEMENTS);
    ssio_ply_element *element = &header->elements[header->element_count++];
    element->name = ssio_quote_word(cursor->at);
    element->first_property = header->property_count;
    ssio_skip_word(cursor);
    const char *at = cursor->at;
    for (; *at >= '0' && *at <= '9' && element->count < UINT64_MAX / 10; at++)
        element->count = element->count * 10 + (uint64_t)(*at - '0');
    if (at == cursor->at || !ssio_ends_word(*at))
        return ssio_soup_fail(soup, cursor->line, "\"%s\" is not a count for the element %s",
                              ssio_quote_word(cursor->at).text, element->name.text);
    if (!header->vertices && ss_alike(element->name.text, "vertex"))
        header->vertices = element;
    return SURFSIM_OK;
}

static surfsim_status read_type(const ssio_soup *soup, ssio_cursor *cursor, ssio_ply_type *type)
{
    static const struct {
        const char *name, *sized_name;
        ssio_ply_type type;
    } types[] = {
        {"char", "int8", {'i', 1}},     {"uchar", "uint8", {'u', 1}},
        {"short", "int16", {'i', 2}},   {"ushort", "uint16", {'u', 2}},
        {"int", "int32", {'i', 4}},     {"uint", "uint32", {'u', 4}},
        {"int64", "int64", {'i', 8}},   {"uint64", "uint64", {'u', 8}},
        {"float", "float32", {'f', 4}}, {"double", "float64", {'f', 8}},
    };
    const ssio_quote given = ssio_quote_word(cursor->at);
    ssio_suggestion suggestion = {.given = given.text};
    for (size_t i = 0; i < SS_COUNT(types); i++)
        if (ssio_take_word(cursor, types[i].name) || ssio_take_word(cursor, types[i].sized_name)) {
            *type = types[i].type;
            return SURFSIM_OK;
        }
    for (size_t i = 0; i < SS_COUNT(types); i++)
        ssio_suggestion_offer(&suggestion, types[i].name);
    return ssio_soup_fail(soup, cursor->line, "\"%s\" is not a type; accepted: %s", given.text,
                          suggestion.accepted);
}

static uint8_t read_role(ssio_cursor *cursor, const ssio_ply_header *header,
                         const ssio_ply_element *element, bool is_list)
{
    static const char *const names[] = {"x", "y", "z", "nx", "ny", "nz"};
    static const char *const long_names[] = {"x", "y", "z", "normal_x", "normal_y", "normal_z"};
    if (element == header->vertices && !is_list)
        for (size_t role = 0; role < SS_COUNT(names); role++)
            if (ssio_take_word(cursor, names[role]) || ssio_take_word(cursor, long_names[role]))
                return (uint8_t)role;
    if (!is_list ||
        !(ssio_take_word(cursor, "vertex_indices") || ssio_take_word(cursor, "vertex_index")))
        return SSIO_PLY_UNUSED;
    if (ss_alike(element->name.text, "face"))
        return SSIO_PLY_POLYGON;
    return ss_alike(element->name.text, "tristrips") ? SSIO_PLY_STRIPS : SSIO_PLY_UNUSED;
}

static surfsim_status read_property(const ssio_soup *soup, ssio_cursor *cursor,
                                    ssio_ply_header *header)
{
    if (header->element_count == 0)
        return ssio_soup_fail(soup, cursor->line, "a property comes before any element");
    if (header->property_count == SSIO_PLY_MOST_PROPERTIES)
        return ssio_soup_fail(soup, cursor->line, "the header has more than %d properties",
                              SSIO_PLY_MOST_PROPERTIES);
    ssio_ply_element *element = &header->elements[header->element_count - 1];
    ssio_ply_property *property = &header->properties[header->property_count++];
    const bool is_list = ssio_take_word(cursor, "list");
    if (is_list)
        SS_TRY(read_type(soup, cursor, &property->length_type));
    SS_TRY(read_type(soup, cursor, &property->type));
    property->role = read_role(cursor, header, element, is_list);
    if (element->roles >> property->role & 1)
        property->role = SSIO_PLY_UNUSED;
    element->roles |= 1U << property->role;
    element->property_count++;
    return SURFSIM_OK;
}

static surfsim_status read_lines(const ssio_soup *soup, ssio_cursor *cursor,
                                 ssio_ply_header *header)
{
    for (ssio_skip_line(cursor); ssio_find_word(cursor); ssio_skip_line(cursor)) {
        if (ssio_take_word(cursor, "end_header"))
            return SURFSIM_OK;
        if (ssio_take_word(cursor, "format"))
            SS_TRY(read_format(soup, cursor, header));
        else if (ssio_take_word(cursor, "element"))
            SS_TRY(read_element(soup, cursor, header));
        else if (ssio_take_word(cursor, "property"))
            SS_TRY(read_property(soup, cursor, header));
        /* Some programs leave "comment" off their remarks, so only a slip in a keyword, after the
         * first element, could shift the data unseen. */
        else if (header->element_count > 0 && !ssio_take_word(cursor, "comment") &&
                 !ssio_take_word(cursor, "obj_info") && *cursor->at != '#')
            return ssio_soup_fail(soup, cursor->line,
                                  "\"%s\" stands where element, property, comment or end_header "
                                  "should be",
                                  ssio_quote_word(cursor->at).text);
    }
    return ssio_soup_fail(soup, cursor->line, "the header has no end_header; the file is cut off");
}

static surfsim_status check_counts(const ssio_soup *soup, const ssio_ply_header *header,
                                   size_t body_bytes)
{
    /* In text a number takes a digit and, unless it is the last, a blank. */
    uint64_t left = body_bytes + (header->format == SSIO_PLY_TEXT);
    for (size_t e = 0; e < header->element_count; e++) {
        const ssio_ply_element *element = &header->elements[e];
        uint64_t least = 0;
        for (size_t p = 0; p < element->property_count; p++) {
            const ssio_ply_property *property = &header->properties[element->first_property + p];
            const uint8_t length_bytes = property->length_type.bytes;
            least += header->format == SSIO_PLY_TEXT ? 2
                     : length_bytes                  ? length_bytes
                                                     : property->type.bytes;
        }
        if (least > 0 && element->count > left / least)
            return ssio_soup_fail(soup, 0,
                                  "the header claims %" PRIu64 " of the element %s, but the file "
                                  "has room for only %" PRIu64 "; it is cut off or damaged",
                                  element->count, element->name.text, left / least);
        left -= element->count * least;
        if (element->count > 0 && ss_alike(element->name.text, "face") &&
            !(element->roles >> SSIO_PLY_POLYGON & 1))
            return ssio_soup_fail(soup, 0, "the element face has no list called vertex_indices");
    }
    return SURFSIM_OK;
}

surfsim_status ssio_ply_read_header(const ssio_soup *soup, const char *data, size_t size,
                                    ssio_ply_header *header)
{
    memset(header, 0, sizeof *header);
    ssio_cursor cursor = {data, 1};
    ssio_find_word(&cursor);
    const char *first_end = cursor.at + strcspn(cursor.at, "\r\n");
    const bool has_bare_returns = first_end[0] == '\r' && first_end[1] != '\n';
    header->has_dos_lines = first_end[0] == '\r' && first_end[1] == '\n';
    SS_TRY(read_lines(soup, &cursor, header));
    /* Just one line ending is the header's: binary data may start with the byte of another. */
    header->body = (ssio_cursor){cursor.at + 1, cursor.line + 1};
    if (!has_bare_returns || *cursor.at != '\r') {
        ssio_skip_line(&cursor);
        header->body = cursor;
    }
    if (header->format == SSIO_PLY_UNSTATED)
        return ssio_soup_fail(soup, 0, "the header has no format line");
    if (!header->vertices || (header->vertices->roles & 7) != 7)
        return ssio_soup_fail(soup, 0,
                              "the header has no element vertex with properties x, y and z");
    return check_counts(soup, header, size - (size_t)(header->body.at - data));
}
