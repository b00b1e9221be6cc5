/* The body of a PLY file, as text or binary. */
#include "io/mesh/ply_header.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    NORMAL_ROLES = 7 << 3,
    LIST_ITEMS_BETWEEN_REPORTS = 1024
};

typedef struct ply_reader {
    ssio_soup *soup;
    ssio_ply_header header;
    ssio_cursor cursor; /* its line is 0 in a binary file */
    const char *end;
    bool is_text, swaps_bytes;
    const ssio_ply_element *element;
    uint64_t record;
} ply_reader;

static surfsim_status fail_cut_off(const ply_reader *reader)
{
    return ssio_soup_fail(reader->soup, 0,
                          "the header claims %" PRIu64 " of the element %s, but the file ends "
                          "after %" PRIu64 "; it is cut off or damaged",
                          reader->element->count, reader->element->name.text, reader->record);
}

static inline double decode(const char *bytes, ssio_ply_type type, bool swaps_bytes)
{
    union {
        char bytes[8];
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } as = {{bytes[0]}};
    if (swaps_bytes)
        for (int at = 0; at < type.bytes; at++)
            as.bytes[at] = bytes[type.bytes - 1 - at];
    else if (type.bytes == 4)
        memcpy(as.bytes, bytes, 4);
    else if (type.bytes == 8)
        memcpy(as.bytes, bytes, 8);
    else if (type.bytes == 2)
        memcpy(as.bytes, bytes, 2);
    if (type.kind == 'f')
        return type.bytes == 4 ? as.f32 : as.f64;
    const bool is_signed = type.kind == 'i';
    switch (type.bytes) {
    case 1:
        return is_signed ? (double)as.i8 : (double)as.u8;
    case 2:
        return is_signed ? (double)as.i16 : (double)as.u16;
    case 4:
        return is_signed ? (double)as.i32 : (double)as.u32;
    default:
        return is_signed ? (double)as.i64 : (double)as.u64;
    }
}

static inline surfsim_status read_value(ply_reader *reader, ssio_ply_type type, double *value)
{
    if (reader->is_text)
        return ssio_take_number(reader->soup, &reader->cursor, value);
    if (reader->end - reader->cursor.at < type.bytes)
        return fail_cut_off(reader);
    *value = decode(reader->cursor.at, type, reader->swaps_bytes);
    reader->cursor.at += type.bytes;
    return SURFSIM_OK;
}

static bool is_index_below(double value, double count)
{
    return value >= 0 && value < count && value == (double)(uint64_t)value;
}

/* `strip` holds the two vertices before this one, and how many the strip has had. */
static surfsim_status extend_strip(ssio_soup *soup, uint32_t strip[3], uint32_t vertex)
{
    const uint32_t odd = strip[2]++ & 1;
    const uint32_t corners[] = {strip[odd], strip[1 - odd], vertex};
    strip[0] = strip[1];
    strip[1] = vertex;
    /* A repeated vertex only turns the strip, or joins two. */
    if (strip[2] < 3 || corners[0] == corners[1] || corners[0] == vertex || corners[1] == vertex)
        return SURFSIM_OK;
    for (int corner = 0; corner < 3; corner++)
        SS_TRY(ssio_soup_add_corner(soup, corners[corner]));
    return ssio_soup_end_face(soup);
}

static surfsim_status read_list(ply_reader *reader, const ssio_ply_property *property)
{
    ssio_soup *soup = reader->soup;
    const uint64_t vertex_count = reader->header.vertices->count;
    double length;
    SS_TRY(read_value(reader, property->length_type, &length));
    if (!is_index_below(length, UINT32_MAX))
        return ssio_soup_fail(soup, reader->cursor.line, "%s %" PRIu64 " has a list of length %g",
                              reader->element->name.text, reader->record, length);
    if (!reader->is_text &&
        length * property->type.bytes > (double)(reader->end - reader->cursor.at))
        return fail_cut_off(reader);
    uint32_t strip[3] = {0};
    for (uint32_t left = (uint32_t)length; left > 0; left--) {
        double value;
        SS_TRY(read_value(reader, property->type, &value));
        /* One list may hold all the strips of a mesh. */
        if (left % LIST_ITEMS_BETWEEN_REPORTS == 0)
            SS_TRY(ssio_soup_reach(soup, reader->cursor.at));
        if (property->role == SSIO_PLY_UNUSED)
            continue;
        if (property->role == SSIO_PLY_STRIPS && value == -1)
            strip[2] = 0;
        else if (!is_index_below(value, (double)vertex_count))
            return ssio_soup_fail(soup, reader->cursor.line,
                                  "%s %" PRIu64 " names vertex %.12g, but there are %" PRIu64
                                  ", numbered from 0",
                                  reader->element->name.text, reader->record, value, vertex_count);
        else if (property->role == SSIO_PLY_STRIPS)
            SS_TRY(extend_strip(soup, strip, (uint32_t)value));
        else
            SS_TRY(ssio_soup_add_corner(soup, (uint32_t)value));
    }
    return ssio_soup_end_face(soup);
}

/* `values` has a place for each role, up to SSIO_PLY_UNUSED. */
static surfsim_status read_record(ply_reader *reader, double *values)
{
    if (reader->is_text && !ssio_find_word(&reader->cursor))
        return fail_cut_off(reader);
    const ssio_ply_property *property = &reader->header.properties[reader->element->first_property];
    for (size_t left = reader->element->property_count; left > 0; left--, property++)
        SS_TRY(property->length_type.bytes
                   ? read_list(reader, property)
                   : read_value(reader, property->type, &values[property->role]));
    if (reader->is_text && !ssio_ends_line(*reader->cursor.at) && *reader->cursor.at != '#')
        return ssio_soup_fail(reader->soup, reader->cursor.line,
                              "this line has more numbers than the header gives the element %s",
                              reader->element->name.text);
    return SURFSIM_OK;
}

static surfsim_status read_element(ply_reader *reader)
{
    ssio_soup *soup = reader->soup;
    const ssio_ply_element *element = reader->element;
    const bool is_vertex = element == reader->header.vertices;
    const bool has_normals = (element->roles & NORMAL_ROLES) == NORMAL_ROLES;
    if (is_vertex)
        SS_TRY(ssio_array_reserve(soup, &soup->vertices, element->count, 3 * sizeof(double)));
    if (has_normals)
        SS_TRY(ssio_array_reserve(soup, &soup->normals, element->count, 3 * sizeof(double)));
    for (reader->record = 0; reader->record < element->count; reader->record++) {
        double values[SSIO_PLY_UNUSED + 1];
        SS_TRY(read_record(reader, values));
        SS_TRY(ssio_soup_reach(soup, reader->cursor.at));
        if (is_vertex)
            SS_TRY(ssio_soup_add(soup, &soup->vertices, values));
        if (has_normals)
            SS_TRY(ssio_soup_add(soup, &soup->normals, values + 3));
    }
    return SURFSIM_OK;
}

static surfsim_status check_end(ply_reader *reader)
{
    const ssio_soup *soup = reader->soup;
    const size_t left = (size_t)(reader->end - reader->cursor.at);
    if (reader->is_text && ssio_find_word(&reader->cursor) && *reader->cursor.at != '#')
        return ssio_soup_fail(soup, reader->cursor.line,
                              "the file goes on after all that its header counts");
    if (reader->is_text || (left <= 2 && strspn(reader->cursor.at, "\r\n") == left))
        return SURFSIM_OK;
    if (reader->header.has_dos_lines)
        return ssio_soup_fail(soup, 0,
                              "it is %zu bytes longer than its header says; it seems to have been "
                              "written or copied as text, which damages binary data",
                              left);
    ssio_warn(soup->ctx, "%s: the %zu bytes after all that its header counts were ignored",
              soup->path, left);
    return SURFSIM_OK;
}

surfsim_status ssio_read_ply(ssio_soup *soup, const unsigned char *data, size_t size)
{
    ply_reader reader = {.soup = soup, .end = (const char *)data + size};
    const ssio_ply_header *header = &reader.header;
    SS_TRY(ssio_ply_read_header(soup, (const char *)data, size, &reader.header));
    const uint16_t one = 1;
    const bool is_host_little = *(const unsigned char *)&one == 1;
    reader.is_text = header->format == SSIO_PLY_TEXT;
    reader.swaps_bytes = is_host_little != (header->format == SSIO_PLY_LITTLE_ENDIAN);
    reader.cursor = (ssio_cursor){header->body.at, reader.is_text ? header->body.line : 0};
    for (size_t e = 0; e < header->element_count; e++) {
        reader.element = &header->elements[e];
        if (reader.element->property_count > 0)
            SS_TRY(read_element(&reader));
    }
    return check_end(&reader);
}
