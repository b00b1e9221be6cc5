/* A text table with a point on each row: XYZ, CSV, PTS, or the XYZ of chemistry. */
#include "io/mesh/xyz.h"

#include "io/typed.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TITLE_LINES = 1000,
    CONSULTED_ROWS = 20
};

/* In the order in which they are tried: where blanks part numbers, a comma is a decimal mark. */
static const char DELIMITERS[] = ";|\t ,";

typedef struct xyz_reader {
    ssio_soup *soup;
    ssio_cursor cursor; /* at the start of a line */
    ssio_xyz_layout layout;
    size_t header_line, first_line;
    bool is_header_a_comment;
    size_t degrees_line; /* of a heading such as "longitude" */
    size_t count_line;   /* of the last line that only counts the points after it */
    double claimed;      /* the sum of those counts */
    unsigned marks;      /* the decimal marks met so far */
    ssio_marks shown;
    size_t doubt_line; /* of the first number whose mark may separate thousands */
    char doubt[16];
} xyz_reader;

static const char *first_word(const char *line)
{
    return line + strspn(line, " \t");
}

static bool take_count(xyz_reader *reader, const ssio_xyz_row *row)
{
    const double count = row->filled == 1 ? row->cells[0].value : NAN;
    if (!(count >= 0 && count == floor(count)) || ssio_xyz_mark(&row->cells[0]))
        return false;
    reader->claimed = (double)reader->soup->vertices.count + count;
    reader->count_line = reader->cursor.line;
    return true;
}

/* Where three numbers start, after at most one label such as an atom's element; or -1. */
static int find_numbers(const ssio_xyz_row *row)
{
    int first = 0;
    while (first < row->filled && first < SSIO_XYZ_MOST_CELLS - 4 && row->cells[first].length == 0)
        first++;
    /* A first number with a comma after it is no label, and sodium is no missing value. */
    const ssio_xyz_cell *label = &row->cells[first];
    if (row->filled >= first + 4 && label->length > 0 &&
        (!label->is_number || (label->length == 2 && strncmp(label->text, "Na", 2) == 0)) &&
        !memchr(label->text, ',', label->length))
        first++;
    if (row->filled < first + 3)
        return -1;
    const ssio_xyz_cell *cells = row->cells + first;
    return cells[0].is_number && cells[1].is_number && cells[2].is_number ? first : -1;
}

static bool fits_header(const xyz_reader *reader, const ssio_xyz_row *row)
{
    const ssio_xyz_layout *layout = &reader->layout;
    int numbers = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int column = layout->columns[axis];
        if (column >= row->count)
            return false;
        numbers += row->cells[column].is_number;
    }
    /* A header in a comment may run on in words, as in "x y z in metres". */
    const bool starts_with_xyz = layout->columns[0] + layout->columns[1] + layout->columns[2] == 3;
    return numbers > 0 &&
           ((row->filled <= layout->cell_count && row->count >= layout->cell_count) ||
            (starts_with_xyz && row->count > layout->columns[5] &&
             (layout->delimiter == ' ' || row->filled <= layout->cell_count)));
}

/* The first row may lack a value or have a slip, which must not shift the columns. */
static void consult_next_rows(ssio_cursor cursor, int cell_count, ssio_xyz_layout *layout)
{
    int first = layout->columns[0];
    for (int rows = 0; rows < CONSULTED_ROWS && *cursor.at; rows++) {
        ssio_skip_line(&cursor);
        ssio_xyz_row row;
        ssio_xyz_split(cursor.at, layout->delimiter, &row);
        if (row.count != cell_count)
            continue;
        while (first > 0 && !isnan(row.cells[first - 1].value))
            first--;
        layout->cell_count = row.filled > layout->cell_count ? row.filled : layout->cell_count;
    }
    for (int axis = 0; axis < 3; axis++)
        layout->columns[axis] = first + axis;
}

/* Sets the layout if this line is the first point. */
static surfsim_status try_first_row(xyz_reader *reader, const char *line)
{
    ssio_xyz_layout *layout = &reader->layout;
    ssio_xyz_row row;
    for (const char *delimiter = DELIMITERS; *delimiter && layout->is_named; delimiter++) {
        ssio_xyz_split(line, *delimiter, &row);
        if (fits_header(reader, &row) &&
            (*delimiter == layout->delimiter || find_numbers(&row) >= 0)) {
            layout->delimiter = *delimiter;
            layout->cell_count = row.filled > layout->cell_count ? row.filled : layout->cell_count;
            reader->first_line = reader->cursor.line;
            return SURFSIM_OK;
        }
    }
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        ssio_xyz_split(line, *delimiter, &row);
        const int first = find_numbers(&row);
        if (first < 0)
            continue;
        if (layout->is_named && !reader->is_header_a_comment)
            return ssio_soup_fail(reader->soup, reader->cursor.line,
                                  "this row has %d cells, but the header on line %zu names %d",
                                  row.filled, reader->header_line, layout->cell_count);
        *layout = (ssio_xyz_layout){
            *delimiter, row.filled, {first, first + 1, first + 2, -1, -1, -1}, {1, 1, 1}, false};
        consult_next_rows(reader->cursor, row.count, layout);
        reader->first_line = reader->cursor.line;
        break;
    }
    return SURFSIM_OK;
}

static void try_header(xyz_reader *reader, const char *line, bool is_comment)
{
    if (!is_comment && ssio_xyz_names_degrees(line))
        reader->degrees_line = reader->cursor.line;
    if (is_comment && reader->layout.is_named && !reader->is_header_a_comment)
        return;
    for (const char *delimiter = ";|\t, "; *delimiter; delimiter++)
        if (ssio_xyz_name_columns(line, *delimiter, &reader->layout)) {
            reader->header_line = reader->cursor.line;
            reader->is_header_a_comment = is_comment;
            return;
        }
}

/* True for a line that starts as a point does, so that passing it over could lose one. */
static bool seems_a_point(const char *line)
{
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        ssio_xyz_row row;
        ssio_xyz_split(line, *delimiter, &row);
        if (row.count >= 3 &&
            row.cells[0].is_number + row.cells[1].is_number + row.cells[2].is_number >= 2)
            return true;
    }
    return false;
}

/* An instrument's settings, above the header, may look like labelled points. */
static void skip_to_header(xyz_reader *reader)
{
    ssio_cursor cursor = reader->cursor;
    for (; *cursor.at && cursor.line <= MOST_TITLE_LINES; ssio_skip_line(&cursor)) {
        if (ssio_xyz_comment_sign(first_word(cursor.at)))
            continue;
        for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
            ssio_xyz_row row;
            ssio_xyz_split(cursor.at, *delimiter, &row);
            if (find_numbers(&row) == 0)
                return;
            if (ssio_xyz_name_columns(cursor.at, *delimiter, &(ssio_xyz_layout){0})) {
                reader->cursor = cursor;
                return;
            }
        }
    }
}

/* Passes over titles, comments, a count and a header. `*body` is the first line that is or seems a
 * point, and the cursor stops at the first that has three numbers. */
static surfsim_status find_first_row(xyz_reader *reader, ssio_cursor *body)
{
    ssio_cursor *cursor = &reader->cursor;
    for (size_t titles = 0; *cursor->at && titles < MOST_TITLE_LINES; ssio_skip_line(cursor)) {
        SS_TRY(ssio_soup_reach(reader->soup, cursor->at));
        const char *word = first_word(cursor->at);
        const size_t sign = ssio_xyz_comment_sign(word);
        ssio_xyz_row row;
        ssio_xyz_split(word, ' ', &row);
        if (sign || row.count == 0) {
            try_header(reader, word + sign, true);
            continue;
        }
        if ((titles == 0 || reader->layout.is_named) && take_count(reader, &row))
            continue;
        SS_TRY(try_first_row(reader, cursor->at));
        if (!body->at && (reader->first_line || seems_a_point(cursor->at)))
            *body = *cursor;
        if (reader->first_line)
            return SURFSIM_OK;
        if (!body->at)
            try_header(reader, cursor->at, false);
        titles += !body->at;
    }
    return ssio_soup_fail(
        reader->soup, body->line,
        "found no row with the three numbers x, y and z, parted by blanks, commas "
        "or semicolons");
}

static surfsim_status check_cell_count(const xyz_reader *reader, const ssio_xyz_row *row)
{
    const ssio_xyz_layout *layout = &reader->layout;
    int needed = layout->is_named ? 0 : layout->cell_count;
    for (int role = 0; role < 6; role++)
        needed = layout->columns[role] >= needed ? layout->columns[role] + 1 : needed;
    if (row->count >= needed && row->filled <= layout->cell_count)
        return SURFSIM_OK;
    return ssio_soup_fail(
        reader->soup, reader->cursor.line, "this row has %d cell%s, but line %zu has %d",
        row->filled, row->filled == 1 ? "" : "s",
        layout->is_named ? reader->header_line : reader->first_line, layout->cell_count);
}

static char mark_of(const xyz_reader *reader)
{
    return reader->marks == SSIO_XYZ_COMMA ? ',' : '.';
}

static void note_mark(xyz_reader *reader, const ssio_xyz_cell *cell)
{
    if (!ssio_marks_leave_open(&reader->shown, mark_of(reader)))
        return;
    char text[sizeof reader->doubt] = "";
    memcpy(text, cell->text, cell->length < sizeof text ? cell->length : sizeof text - 1);
    if (ssio_marks_note(&reader->shown, text) && !reader->doubt_line) {
        reader->doubt_line = reader->cursor.line;
        memcpy(reader->doubt, text, sizeof text);
    }
}

/* An empty cell is a missing value. */
static surfsim_status read_point(xyz_reader *reader, const ssio_xyz_row *row)
{
    ssio_soup *soup = reader->soup;
    const ssio_xyz_layout *layout = &reader->layout;
    SS_TRY(check_cell_count(reader, row));
    const int role_count = layout->columns[3] >= 0 ? 6 : 3;
    double values[6];
    for (int role = 0; role < role_count; role++) {
        const ssio_xyz_cell *cell = &row->cells[layout->columns[role]];
        if (!cell->is_number && cell->length > 0)
            return ssio_soup_fail(soup, reader->cursor.line, "\"%s\" in column %d is not a number",
                                  ssio_quote_text(cell->text, cell->length).text,
                                  layout->columns[role] + 1);
        reader->marks |= ssio_xyz_mark(cell);
        if (reader->marks == (SSIO_XYZ_POINT | SSIO_XYZ_COMMA))
            return ssio_soup_fail(soup, reader->cursor.line,
                                  "\"%s\" has another decimal mark than the numbers before it; use "
                                  "one mark, and none between thousands",
                                  ssio_quote_text(cell->text, cell->length).text);
        note_mark(reader, cell);
        values[role] = role < 3 ? cell->value * layout->scales[role] : cell->value;
    }
    if (role_count == 6)
        SS_TRY(ssio_soup_add(soup, &soup->normals, values + 3));
    return ssio_soup_add(soup, &soup->vertices, values);
}

static surfsim_status check_claim(const xyz_reader *reader)
{
    const double missing = reader->claimed - (double)reader->soup->vertices.count;
    if (missing <= 0)
        return SURFSIM_OK;
    return ssio_soup_fail(reader->soup, reader->count_line,
                          "this line claims %.0f more points than follow it; the file is cut off",
                          missing);
}

/* Files that were joined end to end repeat their header. */
static bool is_same_header(const xyz_reader *reader, const ssio_xyz_row *row)
{
    const ssio_xyz_layout *layout = &reader->layout;
    ssio_xyz_layout again;
    return layout->is_named &&
           !(layout->columns[0] < row->count && row->cells[layout->columns[0]].is_number) &&
           ssio_xyz_name_columns(reader->cursor.at, layout->delimiter, &again) &&
           memcmp(again.columns, layout->columns, sizeof again.columns) == 0 &&
           again.scales[1] == layout->scales[1] && again.scales[2] == layout->scales[2];
}

static surfsim_status read_rows(xyz_reader *reader)
{
    const char delimiter = reader->layout.delimiter;
    reader->shown.suggests_comma = delimiter == ';';
    for (ssio_cursor *cursor = &reader->cursor; *cursor->at; ssio_skip_line(cursor)) {
        SS_TRY(ssio_soup_reach(reader->soup, cursor->at));
        if (ssio_xyz_comment_sign(first_word(cursor->at)))
            continue;
        ssio_xyz_row row;
        ssio_xyz_split(cursor->at, delimiter, &row);
        if (delimiter == '\t' && row.count != reader->layout.cell_count &&
            memchr(cursor->at, ' ', (size_t)(row.end - cursor->at)))
            ssio_xyz_split(cursor->at, ' ', &row);
        /* A PTS file has a count before each scan. */
        const bool may_count = reader->count_line && row.filled == 1 &&
                               reader->claimed <= (double)reader->soup->vertices.count;
        if (row.filled > 0 && !(may_count && take_count(reader, &row)) &&
            !is_same_header(reader, &row))
            SS_TRY(read_point(reader, &row));
        cursor->at = row.end;
    }
    if (reader->doubt_line && ssio_marks_leave_open(&reader->shown, mark_of(reader)))
        return ssio_soup_fail(reader->soup, reader->doubt_line,
                              "the '%c' in " SSIO_OPEN_MARK_ADVICE, mark_of(reader), reader->doubt);
    return check_claim(reader);
}

surfsim_status ssio_read_xyz(ssio_soup *soup, const char *text)
{
    xyz_reader reader = {.soup = soup, .cursor = {text, 1}};
    ssio_cursor body = {0};
    skip_to_header(&reader);
    SS_TRY(find_first_row(&reader, &body));
    const ssio_xyz_layout *layout = &reader.layout;
    if (reader.degrees_line && !layout->is_named)
        return ssio_soup_fail(soup, reader.degrees_line,
                              "longitude and latitude are not lengths; project the points first");
    if (layout->scales[1] != 1 || layout->scales[2] != 1)
        ssio_warn(soup->ctx,
                  "%s: the header gives x, y and z different units; all now have that of x",
                  soup->path);
    if (!layout->is_named)
        ssio_xyz_guess_columns(soup, reader.cursor.at, &reader.layout);
    reader.cursor = body;
    return read_rows(&reader);
}
