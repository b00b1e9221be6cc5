#include "io/table/header.h"

#include "io/report.h"
#include "io/table/cells.h"
#include <string.h>

static const char DELIMITERS[] = ",;\t|";

enum {
    MAX_LINE_BYTES = 1 << 16,
    MAX_LINES = 1 << 21,
    HEADER_REACH_BYTES = 1 << 16
};

typedef enum finding {
    NO_HEADER,
    HEADER_ALONE,
    HEADER_AND_DATA
} finding;

ssio_column ssio_find_column(const ssio_csv_row *header, const char *words, const char *plain_words,
                             int taken)
{
    ssio_column best = {-1, -1};
    int best_score = 0;
    for (int i = 0; i < header->count && i < SSIO_CSV_COLUMNS; i++) {
        if (i == taken || !ssio_has_word(header->cells[i], words))
            continue;
        const int score = ssio_has_other_word(header->cells[i], plain_words) ? 1 : 2;
        if (score > best_score) {
            best = (ssio_column){i, -1};
            best_score = score;
        } else if (score == best_score) {
            best.rival = i;
        }
    }
    return best;
}

surfsim_status ssio_check_column(surfsim_context *ctx, const char *path, const ssio_csv_row *header,
                                 ssio_column column, const char *name)
{
    if (column.rival < 0)
        return SURFSIM_OK;
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                     "%s:%zu: both \"%s\" and \"%s\" could be the %s; name one of them just \"%s\"",
                     path, header->line, header->cells[column.index], header->cells[column.rival],
                     name, name);
}

/* A title can mention the columns too, so the header is the last such row before the data. */
static finding search(ssio_csv csv, const ssio_table_kind *kind, ssio_csv_row *header,
                      ssio_csv *body)
{
    finding found = NO_HEADER;
    for (ssio_csv_row row; csv.at - csv.start < HEADER_REACH_BYTES && ssio_csv_next(&csv, &row);) {
        if (found == HEADER_ALONE && kind->is_data(header, &row))
            return HEADER_AND_DATA;
        if (kind->is_header(&row)) {
            *header = row;
            *body = csv;
            found = HEADER_ALONE;
        }
    }
    return found;
}

/* Two columns need no header, provided that nothing stands where it would be. */
static bool is_bare_table(ssio_csv csv, const ssio_table_kind *kind, ssio_csv_row *header)
{
    ssio_csv_row row;
    ssio_number_cell number;
    header->count = 0;
    header->line = 0;
    return ssio_csv_next(&csv, &row) && row.count == 2 && kind->is_data(header, &row) &&
           ssio_parse_number_cell(row.cells[1], &number);
}

static surfsim_status fail_no_header(surfsim_context *ctx, const char *path, const char *text,
                                     const ssio_table_kind *kind)
{
    ssio_csv csv = {.at = text, .delimiter = '\n'};
    ssio_csv_row row;
    if (!ssio_csv_next(&csv, &row))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s:1: the file is empty; it needs the columns %s", path, kind->columns);
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                     "%s:%zu: neither \"%.80s\" nor any later row names the columns %s, separated "
                     "by a comma, a semicolon or a tab",
                     path, row.line, row.cells[0], kind->columns);
}

static surfsim_status check_lines(surfsim_context *ctx, const char *path, const char *text)
{
    for (size_t line = 1; *text; line++) {
        const size_t length = strcspn(text, "\n");
        if (length > MAX_LINE_BYTES || line > MAX_LINES)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                             "%s:%zu: a table has at most %d lines, of at most %d bytes", path,
                             line, MAX_LINES, MAX_LINE_BYTES);
        text += length + (text[length] != '\0');
    }
    return SURFSIM_OK;
}

surfsim_status ssio_find_header(surfsim_context *ctx, const char *path, const char *text,
                                const ssio_table_kind *kind, ssio_csv_row *header, ssio_csv *body)
{
    SS_TRY(check_lines(ctx, path, text));
    ssio_csv top = {.at = text, .start = text, .end = text + strlen(text), .reported = text};
    char fallback = '\0'; /* the first delimiter that gives a header without data */
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        top.delimiter = *delimiter;
        *body = top;
        if (is_bare_table(*body, kind, header))
            return SURFSIM_OK;
        const finding found = search(*body, kind, header, body);
        if (found == HEADER_AND_DATA)
            return SURFSIM_OK;
        if (found == HEADER_ALONE && !fallback)
            fallback = *delimiter;
    }
    if (!fallback)
        return fail_no_header(ctx, path, text, kind);
    top.delimiter = fallback;
    search(top, kind, header, body);
    return SURFSIM_OK;
}
