/* The XML of a .vtu file, up to its appended data, which need not be XML. */
#include "core/memory.h"
#include "io/file.h"
#include "io/tetrahedra/vtu_file.h"

#include <expat.h>
#include <math.h>
#include <string.h>

enum {
    CHUNK_BYTES = 1 << 20,
    GROUP_DEPTH = 4, /* VTKFile, UnstructuredGrid, Piece, then Points, Cells and the like */
    ARRAY_DEPTH = 5,
    MOST_DEPTH = 64
};

typedef struct parse {
    ssio_vtu_file *file;
    XML_Parser xml;
    surfsim_status status;
    int depth, piece_count;
    char group[16];
    ssio_vtu_array *open_array;
} parse;

#define FAIL(state, format, ...)                                                                   \
    ssio_fail((state)->file->ctx, SURFSIM_ERR_ARGUMENT, "%s:%zu: " format, (state)->file->path,    \
              (size_t)XML_GetCurrentLineNumber((state)->xml), __VA_ARGS__)

static const char *attribute(const char **attributes, const char *name, const char *otherwise)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return otherwise;
}

/* VTK pads these with blanks. */
static surfsim_status read_count(const parse *state, const char **attributes, const char *name,
                                 const char *otherwise, size_t *count)
{
    const char *text = attribute(attributes, name, otherwise), *end;
    double value;
    if (!ssio_parse_number(text + strspn(text, " "), &end, &value) || end[strspn(end, " ")] ||
        value < 0 || value != floor(value) || value > (double)SSIO_MAX_TETRAHEDRA_FILE_BYTES)
        return FAIL(state, "%s is \"%.40s\"; it must be a count", name, text);
    *count = (size_t)value;
    return SURFSIM_OK;
}

static surfsim_status start_file(parse *state, const char *name, const char **attributes)
{
    ssio_vtu_file *file = state->file;
    const char *type = strcmp(name, "VTKFile") == 0 ? attribute(attributes, "type", "") : name;
    if (strcmp(type, "UnstructuredGrid") != 0)
        return FAIL(state, "this holds a \"%.40s\"; it must be a VTK UnstructuredGrid", type);
    file->is_big_endian = strcmp(attribute(attributes, "byte_order", ""), "BigEndian") == 0;
    file->has_wide_headers = strcmp(attribute(attributes, "header_type", ""), "UInt64") == 0;
    ssio_format(file->compressor, sizeof file->compressor, "%s",
                attribute(attributes, "compressor", ""));
    return SURFSIM_OK;
}

static surfsim_status start_piece(parse *state, const char **attributes)
{
    if (++state->piece_count > 1)
        return FAIL(state, "this is piece %d; join the pieces, as ParaView's Clean to Grid does",
                    state->piece_count);
    SS_TRY(read_count(state, attributes, "NumberOfPoints", "", &state->file->point_count));
    return read_count(state, attributes, "NumberOfCells", "", &state->file->cell_count);
}

/* SSIO_VTU_ARRAY_COUNT for an array that is not wanted. */
static int role_of(const parse *state, const char *name)
{
    static const char *const of_cells[] = {"connectivity", "offsets", "types"};
    if (strcmp(state->group, "Points") == 0)
        return SSIO_VTU_POINTS;
    for (int i = 0; strcmp(state->group, "Cells") == 0 && i < 3; i++)
        if (strcmp(name, of_cells[i]) == 0)
            return SSIO_VTU_CONNECTIVITY + i;
    const bool on_nodes = strcmp(state->group, "PointData") == 0;
    if (!on_nodes && strcmp(state->group, "CellData") != 0)
        return SSIO_VTU_ARRAY_COUNT;
    const ssio_tet_field field =
        ssio_tet_field_named(state->file->ctx, state->file->path, name, on_nodes);
    return field == SSIO_TET_FIELD_COUNT ? SSIO_VTU_ARRAY_COUNT : (int)field;
}

static surfsim_status start_array(parse *state, const char **attributes)
{
    const char *name = attribute(attributes, "Name", state->group);
    const int role = role_of(state, name);
    if (role == SSIO_VTU_ARRAY_COUNT)
        return SURFSIM_OK;
    ssio_vtu_array *array = state->open_array = &state->file->arrays[role];
    if (array->line > 0)
        return FAIL(state, "\"%.40s\" repeats \"%s\" of line %zu", name, array->name, array->line);
    array->line = XML_GetCurrentLineNumber(state->xml);
    ssio_format(array->name, sizeof array->name, "%s", name);
    ssio_format(array->type, sizeof array->type, "%s", attribute(attributes, "type", ""));
    ssio_format(array->format, sizeof array->format, "%s",
                attribute(attributes, "format", "ascii"));
    SS_TRY(read_count(state, attributes, "NumberOfComponents", "1", &array->components));
    return read_count(state, attributes, "offset", "0", &array->offset);
}

static surfsim_status start_appended(parse *state, const char **attributes)
{
    ssio_vtu_file *file = state->file;
    const char *at =
        file->data + XML_GetCurrentByteIndex(state->xml) + XML_GetCurrentByteCount(state->xml);
    at += strspn(at, " \t\r\n");
    if (*at != '_')
        return FAIL(state, "appended data must start with %s", "an underscore");
    file->appended = at + 1;
    file->appended_is_raw = strcmp(attribute(attributes, "encoding", ""), "raw") == 0;
    return SURFSIM_OK;
}

static void start_element(void *user, const char *name, const char **attributes)
{
    parse *state = user;
    if (++state->depth == 1)
        state->status = start_file(state, name, attributes);
    else if (state->depth > MOST_DEPTH)
        state->status = FAIL(state, "elements are nested more than %d deep", MOST_DEPTH);
    else if (strcmp(name, "Piece") == 0)
        state->status = start_piece(state, attributes);
    else if (strcmp(name, "AppendedData") == 0)
        state->status = start_appended(state, attributes);
    else if (state->depth == GROUP_DEPTH)
        ssio_format(state->group, sizeof state->group, "%s", name);
    else if (state->depth == ARRAY_DEPTH && strcmp(name, "DataArray") == 0)
        state->status = start_array(state, attributes);
    if (state->status != SURFSIM_OK || state->file->appended)
        XML_StopParser(state->xml, XML_FALSE);
}

static void end_element(void *user, const char *name)
{
    (void)name;
    parse *state = user;
    if (state->depth-- == ARRAY_DEPTH)
        state->open_array = NULL;
}

/* VTK writes none, and entities that nest can grow beyond any memory. */
static void start_doctype(void *user, const char *name, const char *system, const char *public,
                          int has_declarations)
{
    (void)system;
    (void)public;
    parse *state = user;
    if (!has_declarations)
        return;
    state->status = FAIL(state, "the DOCTYPE \"%.40s\" has declarations, which are not read", name);
    XML_StopParser(state->xml, XML_FALSE);
}

/* ParaView puts further elements, with text of their own, inside an array. */
static void take_text(void *user, const char *text, int length)
{
    parse *state = user;
    ssio_vtu_array *array = state->open_array;
    if (!array || state->depth != ARRAY_DEPTH || state->status != SURFSIM_OK)
        return;
    const size_t needed = array->text_bytes + (size_t)length + 1;
    state->status = SS_RESERVE(state->file->ctx, array->text, array->text_capacity, needed);
    if (state->status != SURFSIM_OK) {
        XML_StopParser(state->xml, XML_FALSE);
        return;
    }
    memcpy(array->text + array->text_bytes, text, (size_t)length);
    array->text_bytes += (size_t)length;
    array->text[array->text_bytes] = '\0';
}

static surfsim_status feed(parse *state)
{
    const ssio_vtu_file *file = state->file;
    ssio_pace_stage(file->pace, SSIO_TET_READ_FRACTION / 4, file->bytes);
    for (size_t done = 0;; done += CHUNK_BYTES) {
        SS_TRY(ssio_pace_reach(file->pace, done));
        const bool is_last = file->bytes - done <= CHUNK_BYTES;
        const int length = is_last ? (int)(file->bytes - done) : CHUNK_BYTES;
        const bool parsed = XML_Parse(state->xml, file->data + done, length, is_last);
        if (state->status != SURFSIM_OK || file->appended || (parsed && is_last))
            return state->status;
        if (!parsed)
            return FAIL(state, "%s: %s",
                        state->depth > 0 ? "the XML is damaged or cut off"
                                         : "this is not VTK's XML",
                        XML_ErrorString(XML_GetErrorCode(state->xml)));
    }
}

surfsim_status ssio_vtu_parse(ssio_vtu_file *file)
{
    parse state = {.file = file, .xml = XML_ParserCreate(NULL)};
    if (!state.xml)
        return ssio_fail(file->ctx, SURFSIM_ERR_MEMORY, "out of memory for an XML parser");
    XML_SetUserData(state.xml, &state);
    XML_SetElementHandler(state.xml, start_element, end_element);
    XML_SetStartDoctypeDeclHandler(state.xml, start_doctype);
    XML_SetCharacterDataHandler(state.xml, take_text);
    const surfsim_status status = feed(&state);
    XML_ParserFree(state.xml);
    return status;
}
