#include "io/table/csv.h"

#include "io/input.h"
#include "io/report.h"
#include "io/typed.h"

#include <string.h>

enum {
    BYTES_BETWEEN_REPORTS = 1 << 15
};

typedef struct span {
    const char *start, *end;
} span;

static const char *skip_blanks(const ssio_csv *csv, const char *at)
{
    for (;;) {
        if ((*at == ' ' || *at == '\t') && *at != csv->delimiter)
            at++;
        else if (strncmp(at, "\u00A0", 2) == 0)
            at += 2;
        else if (strncmp(at, "\u200B", 3) == 0)
            at += 3;
        else
            return at;
    }
}

static bool ends_cell(const ssio_csv *csv, const char *at)
{
    return *at == csv->delimiter || *at == '\n' || *at == '\0';
}

/* NULL unless the quotes enclose the whole cell, so that a stray one cannot swallow rows. */
static const char *closing_quote(const ssio_csv *csv, const char *opening)
{
    const char *at = strchr(opening + 1, '"');
    while (at && at[1] == '"')
        at = strchr(at + 2, '"');
    return at && ends_cell(csv, skip_blanks(csv, at + 1)) ? at : NULL;
}

/* Gives the cell's content, and stops at the character that ends it. */
static span take_cell(ssio_csv *csv)
{
    const char *start = skip_blanks(csv, csv->at);
    /* A spreadsheet keeps a cell as text if it is written ="011". */
    const char *opening = start + (start[0] == '=' && start[1] == '"');
    const char *closing = *opening == '"' ? closing_quote(csv, opening) : NULL;
    if (closing) {
        for (const char *at = opening; at < closing; at++)
            csv->lines_read += *at == '\n';
        csv->at = skip_blanks(csv, closing + 1);
        return (span){opening + 1, closing};
    }
    csv->at = start;
    /* People type (3,1,1) without quotes. */
    if (*start && strchr("({[<", *start)) {
        const char *bracket = start + 1 + strspn(start + 1, "0123456789-, ");
        if (*bracket && strchr(")}]>", *bracket))
            csv->at = bracket;
    }
    while (!ends_cell(csv, csv->at))
        csv->at++;
    return (span){start, csv->at};
}

static char take_plain_character(const char **at)
{
    static const struct {
        const char *typed;
        char plain;
    } look_alikes[] = {{"\u00A0", ' '}, {"\u2009", ' '}, {"\u202F", ' '}, {"\u200B", ' '},
                       {"\uFEFF", ' '}, {"\u3000", ' '}, {"\t", ' '},     {"\n", ' '},
                       {"\u2212", '-'}, {"\u2013", '-'}, {"\u00B5", 'u'}, {"\u03BC", 'u'},
                       {"\u039C", 'u'}, {"\u2019", '\''}};
    if (**at >= ' ' && **at <= '~')
        return *(*at)++;
    for (size_t i = 0; i < SS_COUNT(look_alikes); i++) {
        const size_t length = strlen(look_alikes[i].typed);
        if (strncmp(*at, look_alikes[i].typed, length) == 0) {
            *at += length;
            return look_alikes[i].plain;
        }
    }
    /* East Asian keyboards type U+FF01 to U+FF5E, the full-width forms of '!' to '~'. */
    const unsigned char *bytes = (const unsigned char *)*at;
    if (bytes[0] == 0xEF && (bytes[1] & 0xFE) == 0xBC && bytes[2]) {
        const int offset = (bytes[1] & 1) * 64 + (bytes[2] & 0x3F);
        if (offset <= '~' - ' ') {
            *at += 3;
            return (char)(' ' + offset);
        }
    }
    return *(*at)++;
}

static void copy_cell(span content, char cell[SSIO_CSV_CELL_BYTES])
{
    size_t length = 0;
    while (content.start < content.end && length < SSIO_CSV_CELL_BYTES - 1) {
        const char character = take_plain_character(&content.start);
        if (character != ' ' || (length > 0 && cell[length - 1] != ' '))
            cell[length++] = character;
    }
    cell[length - (length > 0 && cell[length - 1] == ' ')] = '\0';
    if (cell[0] == '\xE2')
        ssio_unquote(cell);
}

static void take_row(ssio_csv *csv, ssio_csv_row *row)
{
    row->line = ++csv->lines_read;
    for (int column = 0;; column++) {
        char spare[SSIO_CSV_CELL_BYTES];
        char *cell = column < SSIO_CSV_COLUMNS ? row->cells[column] : spare;
        copy_cell(take_cell(csv), cell);
        if (cell[0])
            row->count = column + 1;
        if (*csv->at == '\0' || *csv->at++ == '\n')
            return;
    }
}

bool ssio_csv_next(ssio_csv *csv, ssio_csv_row *row)
{
    row->count = 0;
    while (row->count == 0 && *csv->at)
        take_row(csv, row);
    return row->count > 0;
}

surfsim_status ssio_csv_progress(surfsim_context *ctx, ssio_csv *csv)
{
    if (csv->at - csv->reported < BYTES_BETWEEN_REPORTS)
        return SURFSIM_OK;
    csv->reported = csv->at;
    return ssio_read_progress(ctx, (double)(csv->at - csv->start), (double)(csv->end - csv->start));
}

const char *ssio_csv_cell(const ssio_csv_row *row, int column)
{
    return column >= 0 && column < row->count && column < SSIO_CSV_COLUMNS ? row->cells[column]
                                                                           : "";
}
