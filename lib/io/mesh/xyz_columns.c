/* Finds the coordinates and normals among a table's columns, by their headings or their numbers. */
#include "core/ascii.h"
#include "io/mesh/xyz.h"

#include <math.h>
#include <string.h>

enum {
    WORD_BYTES = 24,
    SAMPLED_ROWS = 1000,
    LEAST_NUMBERED_ROWS = 4
};

/* Normals printed with two decimals are this near to unit length. */
static const double UNIT_ALLOWANCE = 0.02;

typedef struct heading {
    int role;      /* an index of `columns`, or -1 */
    int strangers; /* words that are not known, as in "x error" */
    double unit_m; /* 0 if none is given */
} heading;

/* 0 for a mark, 1 for a letter, 2 for a digit. The bytes of µ count as letters. */
static int class_of(char character)
{
    if ((unsigned char)character > 127 || ((character | ' ') >= 'a' && (character | ' ') <= 'z'))
        return 1;
    return character >= '0' && character <= '9' ? 2 : 0;
}

/* Gives the next run of letters or digits, in lower case and between blanks, with u for µ. */
static bool next_word(const char **at, const char *end, char word[WORD_BYTES])
{
    while (*at < end && !class_of(**at))
        ++*at;
    if (*at == end)
        return false;
    size_t length = 0;
    word[length++] = ' ';
    for (const int first = class_of(**at); *at < end && class_of(**at) == first; ++*at) {
        const bool is_ascii = (unsigned char)**at < 128;
        if (length < WORD_BYTES - 2 && (is_ascii || word[length - 1] != 'u'))
            word[length++] = is_ascii ? (char)(**at | ' ') : 'u';
    }
    memcpy(word + length, " ", 2);
    return true;
}

static int find_word(const char *const *lists, int count, const char *word)
{
    while (count > 0 && !strstr(lists[count - 1], word))
        count--;
    return count - 1;
}

static heading read_heading(const ssio_xyz_cell *cell)
{
    static const char *const roles[] = {" x easting east posx xpos ",
                                        " y northing north posy ypos ",
                                        " z elevation elev height altitude posz zpos ",
                                        " nx xn normalx normx ",
                                        " ny yn normaly normy ",
                                        " nz zn normalz normz "};
    static const char *const numerals[] = {" 0 ", " 1 ", " 2 "};
    static const char *const units[] = {" m metres meters ", " mm ", " um micron microns ", " nm "};
    static const double units_m[] = {1, 1e-3, 1e-6, 1e-9};
    heading found = {.role = -1};
    bool is_normal = false, is_vector = false;
    char word[WORD_BYTES];
    for (const char *at = cell->text; next_word(&at, cell->text + cell->length, word);) {
        /* ParaView writes Points:0 and Normals:0. */
        const int role = is_vector && class_of(word[1]) == 2 ? find_word(numerals, 3, word)
                                                             : find_word(roles, 6, word);
        const int unit = find_word(units, 4, word);
        is_vector = strstr(" points normals ", word);
        if (role >= 0 && found.role < 0)
            found.role = role;
        else if (unit >= 0)
            found.unit_m = units_m[unit];
        else if (strstr(" n norm normal normals ", word))
            is_normal = true;
        else
            found.strangers += !strstr(" pos position point points coord coordinate in ", word);
    }
    found.role += is_normal && found.role >= 0 && found.role < 3 ? 3 : 0;
    return found;
}

/* Between blanks, "x (mm)" has been split in two. */
static void join_units(ssio_xyz_row *row)
{
    int kept = 0;
    for (int c = 0; c < row->count; c++) {
        const ssio_xyz_cell *cell = &row->cells[c];
        if (kept > 0 && (cell->text[0] == '(' || cell->text[0] == '['))
            row->cells[kept - 1].length =
                (size_t)(cell->text + cell->length - row->cells[kept - 1].text);
        else if (kept > 0 || cell->length == 0 || cell->text[cell->length - 1] != ':')
            row->cells[kept++] = *cell;
    }
    row->count = row->filled = kept;
}

bool ssio_xyz_name_columns(const char *line, char delimiter, ssio_xyz_layout *layout)
{
    ssio_xyz_row row;
    ssio_xyz_split(line, delimiter, &row);
    const int kept = row.count < SSIO_XYZ_MOST_CELLS ? row.count : SSIO_XYZ_MOST_CELLS;
    if (delimiter == ' ' && kept == row.count)
        join_units(&row);
    ssio_xyz_layout named = {delimiter, row.filled, {-1, -1, -1, -1, -1, -1}, {1, 1, 1}, true};
    heading best[6] = {{0}};
    for (int c = 0; c < kept && c < row.filled; c++) {
        const heading found = read_heading(&row.cells[c]);
        if (found.role >= 0 &&
            (named.columns[found.role] < 0 || found.strangers < best[found.role].strangers)) {
            named.columns[found.role] = c;
            best[found.role] = found;
        }
    }
    if (named.columns[0] < 0 || named.columns[1] < 0 || named.columns[2] < 0)
        return false;
    if (named.columns[3] < 0 || named.columns[4] < 0 || named.columns[5] < 0)
        named.columns[3] = named.columns[4] = named.columns[5] = -1;
    for (int axis = 1; axis < 3; axis++)
        if (best[0].unit_m > 0 && best[axis].unit_m > 0)
            named.scales[axis] = best[axis].unit_m / best[0].unit_m;
    *layout = named;
    return true;
}

bool ssio_xyz_names_degrees(const char *line)
{
    const char *end = line + strcspn(line, "\r\n");
    char word[WORD_BYTES];
    while (next_word(&line, end, word))
        if (strstr(" lon lng longitude ", word))
            return true;
    return false;
}

/* What the sampled rows show of three columns side by side. */
typedef struct triple {
    int rows, unit_rows; /* of those that are neither zero nor void */
    double error;        /* the summed departure from unit length */
    bool has_negative, has_fraction;
} triple;

typedef struct survey {
    triple triples[SSIO_XYZ_MOST_CELLS];
    int rows, numbered_rows;
    double last_number;
} survey;

static void survey_row(survey *seen, const ssio_xyz_row *row, int first_column, int count)
{
    const double number = row->cells[first_column].value;
    seen->numbered_rows +=
        number == floor(number) && (seen->rows == 0 || number > seen->last_number);
    seen->last_number = number;
    seen->rows++;
    for (int c = first_column + 3; c + 2 < count; c++) {
        const double x = row->cells[c].value, y = row->cells[c + 1].value;
        const double z = row->cells[c + 2].value, length = sqrt(x * x + y * y + z * z);
        triple *of = &seen->triples[c];
        if (!(length > 0))
            continue;
        of->rows++;
        of->unit_rows += fabs(length - 1) < UNIT_ALLOWANCE;
        of->error += fmin(fabs(length - 1), 1);
        of->has_negative |= x < 0 || y < 0 || z < 0;
        of->has_fraction |= x != floor(x) || y != floor(y) || z != floor(z);
    }
}

static void survey_rows(survey *seen, const char *body, const ssio_xyz_layout *layout, int count)
{
    const size_t size = strlen(body);
    for (size_t at = 0; at < size;) {
        ssio_xyz_row row;
        ssio_xyz_split(body + at, layout->delimiter, &row);
        if (row.count >= count && row.cells[layout->columns[0]].is_number)
            survey_row(seen, &row, layout->columns[0], count);
        at += seen->rows > LEAST_NUMBERED_ROWS ? size / SAMPLED_ROWS : 0;
        ssio_cursor rest = {body + (at < size ? at : size), 0};
        ssio_skip_line(&rest);
        at = (size_t)(rest.at - body);
    }
}

/* Colours of 0 to 1 that all have unit length are pure red, green or blue. */
static int find_normals(const survey *seen, int first, int count)
{
    int best = -1;
    for (int c = first; c + 2 < count; c++) {
        const triple *of = &seen->triples[c];
        if (of->unit_rows > 0.9 * of->rows && (of->has_negative || of->has_fraction) &&
            (best < 0 ||
             of->error / of->rows < seen->triples[best].error / seen->triples[best].rows))
            best = c;
    }
    return best;
}

void ssio_xyz_guess_columns(const ssio_soup *soup, const char *body, ssio_xyz_layout *layout)
{
    const int count =
        layout->cell_count < SSIO_XYZ_MOST_CELLS ? layout->cell_count : SSIO_XYZ_MOST_CELLS;
    int first = layout->columns[0];
    if (count == first + 3 || ss_ends_alike(soup->path, ".xyzrgb"))
        return;
    survey seen = {0};
    survey_rows(&seen, body, layout, count);
    int normals = find_normals(&seen, first + 3, count);
    if (normals != first + 3 && seen.rows >= LEAST_NUMBERED_ROWS &&
        seen.numbered_rows == seen.rows) {
        ssio_warn(
            soup->ctx,
            "%s: column %d only counts up, so it was taken as the point's number; if it is x, "
            "add a header line that names x, y and z",
            soup->path, ++first);
    }
    if (count >= first + 6 &&
        (ss_ends_alike(soup->path, ".xyzn") || ss_ends_alike(soup->path, ".pwn")))
        normals = first + 3;
    const triple *next = &seen.triples[count == first + 6 ? first + 3 : 0];
    if (normals < 0 && (next->has_negative || next->unit_rows > 0.9 * next->rows))
        ssio_warn(soup->ctx,
                  "%s: columns %d to %d were not taken as normals, since they %s; if they are, add "
                  "the header line \"x y z nx ny nz\"",
                  soup->path, first + 4, first + 6,
                  next->has_negative ? "are not of unit length" : "could be colours");
    for (int axis = 0; axis < 3; axis++) {
        layout->columns[axis] = first + axis;
        layout->columns[3 + axis] = normals < 0 ? -1 : normals + axis;
    }
}
