/* Splits a line of a table of points and parses its numbers, in one pass. */
#include "io/decimal.h"
#include "io/mesh/xyz.h"

#include <math.h>
#include <string.h>

size_t ssio_xyz_comment_sign(const char *line)
{
    /* A spreadsheet's errors, such as #N/A, stand where data should be. */
    if (line[0] == '#')
        return ssio_scan_decimal(line, '.', &(double){0}) ? 0 : strspn(line, "#");
    if (line[0] == '/' && line[1] == '/')
        return 2;
    return line[0] == '%' || line[0] == '!';
}

static bool is_padding(char character, char delimiter)
{
    return character == ' ' || (character == '\t' && delimiter != '\t');
}

static const char *skip_padding(const char *at, char delimiter)
{
    while (is_padding(*at, delimiter))
        at++;
    return at;
}

static bool ends_cell(char character, char delimiter)
{
    return character == delimiter || ssio_ends_line(character) ||
           (delimiter == ' ' && character == '\t');
}

static bool ends_row(const char *at)
{
    return ssio_ends_line(*at) || (*at == '#' && ssio_ends_word(at[1]));
}

static const char *scan_quoted(const char *at, char delimiter, ssio_xyz_cell *cell)
{
    const char *start = skip_padding(at + 1, ' ');
    for (at = start; !ssio_ends_line(*at) && (*at != '"' || at[1] == '"');)
        at += *at == '"' ? 2 : 1;
    const char *end = ssio_scan_decimal(start, ',', &cell->value);
    cell->text = start;
    cell->length = (size_t)(at - start);
    cell->is_number = end && skip_padding(end, ' ') == at;
    for (at += *at == '"'; !ends_cell(*at, delimiter); at++)
        cell->is_number &= is_padding(*at, delimiter);
    return at;
}

/* Returns the end of the cell. */
static const char *scan_cell(const char *at, char delimiter, ssio_xyz_cell *cell)
{
    if (*at == '"')
        return scan_quoted(at, delimiter, cell);
    cell->text = at;
    const char *end = ssio_scan_decimal(at, delimiter == ',' ? '.' : ',', &cell->value);
    if (end) {
        cell->length = (size_t)(end - at);
        end = delimiter == ' ' ? end : skip_padding(end, delimiter);
        cell->is_number = ends_cell(*end, delimiter) || *end == '#';
        if (cell->is_number)
            return end;
    }
    for (end = at; !ends_cell(*end, delimiter);)
        end++;
    cell->length = (size_t)(end - at);
    while (cell->length > 0 && is_padding(at[cell->length - 1], delimiter))
        cell->length--;
    cell->is_number = false;
    return end;
}

void ssio_xyz_split(const char *line, char delimiter, ssio_xyz_row *row)
{
    const char *at = skip_padding(line, delimiter);
    row->count = row->filled = 0;
    for (bool has_more = !ends_row(at); has_more;) {
        ssio_xyz_cell spare;
        ssio_xyz_cell *cell = row->count < SSIO_XYZ_MOST_CELLS ? &row->cells[row->count] : &spare;
        at = scan_cell(at, delimiter, cell);
        cell->value = cell->is_number ? cell->value : NAN;
        row->count += row->count < INT32_MAX;
        row->filled = cell->length > 0 ? row->count : row->filled;
        has_more = *at != '#' && !ssio_ends_line(*at);
        if (has_more)
            at = skip_padding(at + 1, delimiter);
        has_more = has_more && (delimiter != ' ' || !(ends_row(at) || ssio_xyz_comment_sign(at)));
    }
    row->end = at;
}

unsigned ssio_xyz_mark(const ssio_xyz_cell *cell)
{
    for (size_t at = 0; at < cell->length; at++)
        if (cell->text[at] == '.' || cell->text[at] == ',')
            return isnan(cell->value) ? 0 : cell->text[at] == '.' ? SSIO_XYZ_POINT : SSIO_XYZ_COMMA;
    return 0;
}
