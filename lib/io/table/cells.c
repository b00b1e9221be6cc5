#include "io/table/cells.h"

#include "core/ascii.h"
#include "io/report.h"

#include <math.h>
#include <string.h>

enum {
    WORD_BYTES = SSIO_CSV_CELL_BYTES + 2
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
        word[length++] = (char)ss_lower(letter);
        /* EtchRate is two words, but µM is one. */
        if (length > 2 && !is_capital(letter) && is_capital(**at))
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

double ssio_find_length_unit(const char *cell)
{
    static const char other_units[] = " m cm pm angstrom angstroms mil mils inch inches px ";
    double length_um = 0;
    char word[WORD_BYTES];
    for (const char *at = cell; next_word(&at, word);) {
        const double size_um = size_of(LENGTHS_UM, word);
        if (length_um > 0 && size_of(TIMES_MIN, word) > 0 && ssio_find_rate_unit(cell) > 0)
            return NAN;
        if (length_um == 0)
            length_um = size_um;
    }
    const bool seems_one =
        strpbrk(cell, "([/") || strstr(cell, "\u00C5") || ssio_has_word(cell, other_units);
    return length_um == 0 && seems_one ? NAN : length_um;
}

bool ssio_parse_number_cell(const char *cell, ssio_number_cell *out)
{
    ssio_typed_number typed;
    const char *rest = ssio_scan_typed(cell + (cell[0] == '\''), &typed);
    *out = (ssio_number_cell){0};
    if (!rest)
        return false;
    out->number = typed.value;
    out->unit = rest + strspn(rest, " ");
    out->open_mark = (char)(typed.may_be_thousands ? typed.mark : 0);
    return !*out->unit || (is_letter(*out->unit) && !ssio_has_other_word(out->unit, ""));
}

surfsim_status ssio_find_marks(surfsim_context *ctx, ssio_csv body, const int *columns,
                               size_t count, ssio_marks *out)
{
    *out = (ssio_marks){.suggests_comma = body.delimiter == ';'};
    for (ssio_csv_row row; ssio_csv_next(&body, &row);) {
        SS_TRY(ssio_csv_progress(ctx, &body));
        for (size_t i = 0; i < count && !ssio_is_comment(&row); i++) {
            const char *text = ssio_csv_cell(&row, columns[i]);
            ssio_number_cell cell;
            if (ssio_parse_number_cell(text, &cell))
                ssio_marks_note(out, text + (text[0] == '\''));
        }
    }
    return SURFSIM_OK;
}

bool ssio_is_comment(const ssio_csv_row *row)
{
    /* A spreadsheet's errors, such as #N/A and #DIV/0!, stand where data should be. */
    const char *cell = row->cells[0];
    if (cell[0] != '#')
        return false;
    const char *end = cell + 1 + strspn(cell + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strcmp(cell, "#N/A") != 0 && strcmp(end, "!") != 0 && strcmp(end, "?") != 0;
}

static bool is_digits(const char *cell)
{
    return cell[0] && !cell[strspn(cell, DIGITS)];
}

bool ssio_has_stray_number(const ssio_csv_row *row, int last_number, int column_count)
{
    ssio_number_cell cell;
    return ssio_parse_number_cell(ssio_csv_cell(row, column_count), &cell) ||
           (row->count > column_count && is_digits(ssio_csv_cell(row, last_number)) &&
            is_digits(ssio_csv_cell(row, last_number + 1)));
}
