#include "io/etchant/cells.h"

#include "io/etchant/csv.h"
#include "io/file.h"
#include "io/report.h"

#include <math.h>
#include <string.h>

enum {
    WORD_BYTES = SSIO_CSV_CELL_BYTES + 2,
    MAX_INDEX_DIGITS = 4
};
static const char DIGITS[] = "0123456789";

typedef struct unit {
    const char *spellings;
    double size;
} unit;

static const unit LENGTHS_UM[] = {
    {" um micron microns micrometre micrometres micrometer micrometers ", 1},
    {" nm ", 1e-3},
    {" mm ", 1e3},
    {NULL, 0}};
static const unit TIMES_MIN[] = {
    {" min minute ", 1}, {" s sec second ", 1.0 / 60}, {" h hr hour ", 60}, {NULL, 0}};

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c)
{
    return is_capital(c) || (c >= 'a' && c <= 'z');
}

/* Gives the next word in lower case and between blanks; false at the end. */
static bool next_word(const char **at, char word[WORD_BYTES])
{
    while (**at && !is_letter(**at))
        (*at)++;
    size_t length = 0;
    word[length++] = ' ';
    while (is_letter(**at) && length < WORD_BYTES - 2) {
        const char letter = *(*at)++;
        word[length++] = (char)(is_capital(letter) ? letter - 'A' + 'a' : letter);
        /* EtchRate is two words. */
        if (!is_capital(letter) && is_capital(**at))
            break;
    }
    word[length++] = ' ';
    word[length] = '\0';
    return length > 2;
}

static double size_of(const unit *units, const char *word)
{
    while (units->spellings && !strstr(units->spellings, word))
        units++;
    return units->size;
}

bool ssio_has_word(const char *cell, const char *words)
{
    char word[WORD_BYTES];
    while (next_word(&cell, word))
        if (strstr(words, word))
            return true;
    return false;
}

bool ssio_has_other_word(const char *cell, const char *words)
{
    char word[WORD_BYTES];
    while (next_word(&cell, word))
        if (!strstr(words, word) && !strstr(" per in ", word) && size_of(LENGTHS_UM, word) == 0 &&
            size_of(TIMES_MIN, word) == 0)
            return true;
    return false;
}

double ssio_find_rate_unit(const char *cell)
{
    bool seems_one = strchr(cell, '/') || ssio_has_word(cell, " per ");
    double length_um = 0;
    char word[WORD_BYTES];
    while (next_word(&cell, word)) {
        if (length_um > 0 && size_of(TIMES_MIN, word) > 0)
            return length_um / size_of(TIMES_MIN, word);
        if (strcmp(word, " per ") != 0)
            length_um = size_of(LENGTHS_UM, word);
        /* In "um/10 min" the number would be lost. */
        if (length_um > 0 && strspn(cell + strspn(cell, " /_"), DIGITS) > 0)
            return NAN;
        seems_one = seems_one || length_um > 0;
    }
    return seems_one ? NAN : 0;
}

/* Drops what only decorates a plane: Si, brackets, quotes, overbars and a spreadsheet's ".0". */
static void strip_plane(const char *cell, char bare[SSIO_CSV_CELL_BYTES])
{
    static const char *const decorations[] = {
        "Si", "si", "SI", "(",  ")",      "{",      "}",      "[",      "]",
        "<",  ">",  "'",  "\"", "\u201C", "\u201D", "\u0304", "\u0305", "\u00AF"};
    size_t length = 0;
    while (*cell && length < SSIO_CSV_CELL_BYTES - 1) {
        size_t i = 0;
        while (i < SSIO_COUNT(decorations) &&
               strncmp(cell, decorations[i], strlen(decorations[i])) != 0)
            i++;
        if (i < SSIO_COUNT(decorations))
            cell += strlen(decorations[i]);
        else if (*cell == ' ' && length == 0)
            cell++;
        else
            bare[length++] = *cell++;
    }
    while (length > 0 && bare[length - 1] == ' ')
        length--;
    bare[length] = '\0';
    char *mark = strpbrk(bare, ".,");
    if (mark && strspn(bare, "+-0123456789") >= 3 && mark[1] &&
        mark[1 + strspn(mark + 1, "0")] == '\0')
        *mark = '\0';
}

/* Reads exactly three numbers of at most `digits` digits each. */
static bool read_indices(const char *at, const char *separators, size_t digits, int32_t indices[3])
{
    for (int i = 0; i < 3; i++) {
        at += strspn(at, separators);
        const size_t run = strspn(at, DIGITS);
        if (run == 0 || (digits > 1 && run > digits))
            return false;
        indices[i] = 0;
        for (size_t d = 0; d < run && d < digits; d++)
            indices[i] = 10 * indices[i] + (*at++ - '0');
    }
    return *at == '\0';
}

bool ssio_parse_plane(const char *cell, surfsim_plane_rate *plane)
{
    char bare[SSIO_CSV_CELL_BYTES];
    strip_plane(cell, bare);
    int32_t indices[3];
    if (!read_indices(bare, "+-", 1, indices) &&
        !read_indices(bare, "+- ,;_", MAX_INDEX_DIGITS, indices))
        return false;
    *plane = (surfsim_plane_rate){indices[0], indices[1], indices[2], 0};
    return true;
}

bool ssio_parse_rate(const char *cell, ssio_rate_cell *rate)
{
    char text[SSIO_CSV_CELL_BYTES];
    ssio_format(text, sizeof text, "%s", cell + (cell[0] == '\''));
    const size_t whole_digits = strspn(text, "+-0123456789");
    char *mark = text + whole_digits;
    *rate = (ssio_rate_cell){0};
    if (*mark == '.' || *mark == ',') {
        rate->decimal_mark = *mark;
        rate->may_be_thousands = whole_digits >= 1 && whole_digits <= 3 && text[0] != '0' &&
                                 strspn(mark + 1, DIGITS) == 3 && mark[4] != 'e' && mark[4] != 'E';
        *mark = '.';
    }
    const char *rest;
    if (!ssio_parse_number(text, &rest, &rate->number))
        return false;
    rest += strspn(rest, " ");
    rate->unit_um_per_min = ssio_find_rate_unit(rest);
    return !*rest ||
           (is_letter(*rest) && rate->unit_um_per_min > 0 && !ssio_has_other_word(rest, ""));
}
