/* Wavefront OBJ: vertices, normals and faces. Textures, groups, lines and the rest are passed over.
 */
#include "io/mesh/cursor.h"

#include <stdlib.h>
#include <string.h>

typedef struct obj_reader {
    ssio_soup *soup;
    ssio_cursor cursor;
    ssio_array listed_normals; /* of double[3], as the vn lines give them */
    ssio_array normal_uses;    /* of uint32_t: how many corners gave each vertex a normal */
    /* A face may come before its vertices, so the highest index is checked at the end. */
    int64_t highest_index;
    size_t highest_line, free_form_line;
} obj_reader;

/* Goes on to the next line after a backslash. False at the end of the statement. */
static bool has_more(ssio_cursor *cursor)
{
    while (*cursor->at == '\\') {
        ssio_cursor after = {cursor->at + 1, cursor->line};
        ssio_skip_blanks(&after);
        if (!ssio_ends_line(*after.at))
            break;
        ssio_skip_line(cursor);
        ssio_skip_blanks(cursor);
    }
    return !ssio_ends_line(*cursor->at) && *cursor->at != '#';
}

/* A weight or a colour may follow. */
static surfsim_status read_triple(obj_reader *reader, ssio_array *array)
{
    double xyz[3];
    for (int axis = 0; axis < 3; axis++) {
        has_more(&reader->cursor);
        SS_TRY(ssio_take_number(reader->soup, &reader->cursor, &xyz[axis]));
    }
    return ssio_soup_add(reader->soup, array, xyz);
}

/* Gives 0 if there is no number. */
static int64_t scan_index(const char **at)
{
    const bool is_negative = **at == '-';
    int64_t index = 0;
    for (*at += is_negative || **at == '+'; **at >= '0' && **at <= '9'; ++*at)
        if (index <= UINT32_MAX)
            index = index * 10 + (**at - '0');
    return is_negative ? -index : index;
}

/* Gives each vertex read so far a normal, zero until a corner names one. */
static surfsim_status extend_normals(obj_reader *reader)
{
    ssio_soup *soup = reader->soup;
    SS_TRY(ssio_array_reserve(soup, &reader->normal_uses, soup->vertices.count, sizeof(uint32_t)));
    while (soup->normals.count < soup->vertices.count) {
        ((uint32_t *)reader->normal_uses.items)[soup->normals.count] = 0;
        SS_TRY(ssio_soup_add(soup, &soup->normals, (double[3]){0}));
    }
    return SURFSIM_OK;
}

/* A vertex gets the mean of its corners' normals. */
static surfsim_status use_normal(obj_reader *reader, size_t vertex, int64_t index)
{
    const int64_t listed = (int64_t)reader->listed_normals.count;
    index += index < 0 ? listed : -1;
    if (index < 0 || index >= listed || vertex >= reader->soup->vertices.count)
        return SURFSIM_OK;
    SS_TRY(extend_normals(reader));
    const double *normal = (double *)reader->listed_normals.items + 3 * index;
    double *mean = (double *)reader->soup->normals.items + 3 * vertex;
    const uint32_t uses = ++((uint32_t *)reader->normal_uses.items)[vertex];
    for (int axis = 0; axis < 3; axis++)
        mean[axis] += (normal[axis] - mean[axis]) / uses;
    return SURFSIM_OK;
}

static surfsim_status read_corner(obj_reader *reader)
{
    ssio_soup *soup = reader->soup;
    ssio_cursor *cursor = &reader->cursor;
    const char *at = cursor->at;
    SS_TRY(ssio_soup_reach(soup, at));
    int64_t indices[3] = {scan_index(&at)};
    for (int part = 1; part < 3 && *at == '/'; part++) {
        at++;
        indices[part] = scan_index(&at);
    }
    if (indices[0] == 0 || !(ssio_ends_word(*at) || *at == '#' || *at == '\\'))
        return ssio_soup_fail(soup, cursor->line,
                              "\"%s\" is not a corner such as 7, 7/2, 7//3 or 7/2/3; vertices are "
                              "numbered from 1",
                              ssio_quote_word(cursor->at).text);
    const int64_t vertex = indices[0] + (indices[0] < 0 ? (int64_t)soup->vertices.count : -1);
    if (vertex < 0)
        return ssio_soup_fail(soup, cursor->line,
                              "the corner %s counts back past the first of the %zu vertices so far",
                              ssio_quote_word(cursor->at).text, soup->vertices.count);
    if (indices[0] > reader->highest_index) {
        reader->highest_index = indices[0];
        reader->highest_line = cursor->line;
    }
    cursor->at = at;
    ssio_skip_blanks(cursor);
    SS_TRY(use_normal(reader, (size_t)vertex, indices[2]));
    return ssio_soup_add_corner(soup, (uint32_t)vertex);
}

/* A no-break space or a byte-order mark, as pasting and joining files leave them. */
static bool has_unseen_character(const char *word)
{
    for (; !ssio_ends_word(*word) && *word != '#'; word++)
        if (*word == '\xA0' || strncmp(word, "\xEF\xBB\xBF", 3) == 0)
            return word[*word == '\xA0' ? 1 : 3] != '#';
    return false;
}

static surfsim_status read_statement(obj_reader *reader)
{
    ssio_cursor *cursor = &reader->cursor;
    if (ssio_take_word(cursor, "v"))
        return read_triple(reader, &reader->soup->vertices);
    if (ssio_take_word(cursor, "vn"))
        return read_triple(reader, &reader->listed_normals);
    if (ssio_take_word(cursor, "f")) {
        while (has_more(cursor))
            SS_TRY(read_corner(reader));
        if (reader->soup->face_corners < 3 && !*cursor->at)
            return ssio_soup_fail(reader->soup, cursor->line,
                                  "the file is cut off inside this face");
        return ssio_soup_end_face(reader->soup);
    }
    /* Passing over a vertex would renumber all that follow. */
    if (has_unseen_character(cursor->at))
        return ssio_soup_fail(reader->soup, cursor->line,
                              "\"%s\" holds a character that cannot be seen; retype the line",
                              ssio_quote_word(cursor->at).text);
    if (ssio_take_word(cursor, "surf"))
        reader->free_form_line = cursor->line;
    return SURFSIM_OK;
}

static surfsim_status read_statements(obj_reader *reader)
{
    ssio_soup *soup = reader->soup;
    /* The rest of a continued statement that is passed over starts with no keyword. */
    for (; ssio_find_word(&reader->cursor); ssio_skip_line(&reader->cursor)) {
        SS_TRY(ssio_soup_reach(soup, reader->cursor.at));
        SS_TRY(read_statement(reader));
    }
    if (reader->free_form_line)
        return ssio_soup_fail(soup, reader->free_form_line,
                              "free-form (NURBS) surfaces are not read; export a polygon mesh");
    if (reader->highest_index > (int64_t)soup->vertices.count)
        return ssio_soup_fail(soup, reader->highest_line,
                              "a face names vertex %lld, but the file has %zu",
                              (long long)reader->highest_index, soup->vertices.count);
    if (soup->normals.count > 0)
        return extend_normals(reader);
    /* A point cloud lists its normals in the order of its points. */
    if (reader->listed_normals.count == soup->vertices.count) {
        soup->normals = reader->listed_normals;
        reader->listed_normals = (ssio_array){0};
    }
    return SURFSIM_OK;
}

surfsim_status ssio_read_obj(ssio_soup *soup, const char *text)
{
    obj_reader reader = {.soup = soup, .cursor = {text, 1}};
    const surfsim_status status = read_statements(&reader);
    free(reader.listed_normals.items);
    free(reader.normal_uses.items);
    return status;
}
