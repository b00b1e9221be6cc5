#include "io/etchant/header.h"

#include "io/etchant/cells.h"
#include "io/report.h"

#include <math.h>
#include <string.h>

static const char DELIMITERS[] = ",;\t|";
static const char PLANE_WORDS[] = " plane planes hkl miller orientation ";
static const char RATE_WORDS[] = " rate rates etchrate ";
/* A name of these words alone is preferred to one such as "rate error". */
static const char PLAIN_WORDS[] =
    " plane planes hkl crystal rate rates etchrate etch etching measured ";

typedef struct header {
    ssio_rate_columns columns;
    ssio_csv start;
    int rival_rate; /* a second column that could as well be the rate, or -1 */
    bool found, has_data;
} header;

/* The column that has one of the words in its name; `rival` gets another that is as good. */
static int find_column(const ssio_csv_row *row, const char *words, int taken, int *rival)
{
    int best = -1, best_score = 0;
    *rival = -1;
    for (int i = 0; i < row->count && i < SSIO_CSV_COLUMNS; i++) {
        if (i == taken || !ssio_has_word(row->cells[i], words))
            continue;
        const int score = ssio_has_other_word(row->cells[i], PLAIN_WORDS) ? 1 : 2;
        if (score > best_score) {
            best = i;
            best_score = score;
            *rival = -1;
        } else if (score == best_score) {
            *rival = i;
        }
    }
    return best;
}

static int find_letter(const ssio_csv_row *row, char letter)
{
    for (int i = 0; i < row->count && i < SSIO_CSV_COLUMNS; i++)
        if ((row->cells[i][0] | ' ') == letter && !row->cells[i][1])
            return i;
    return -1;
}

static header read_as_header(const ssio_csv_row *row, ssio_csv start, ssio_csv body)
{
    header h = {.columns = {.count = row->count, .body = body}, .start = start};
    ssio_rate_columns *c = &h.columns;
    int ignored;
    c->rate = find_column(row, RATE_WORDS, -1, &h.rival_rate);
    c->plane = find_column(row, PLANE_WORDS, c->rate, &ignored);
    c->unit = find_column(row, " unit units ", c->rate, &ignored);
    for (int i = 0; i < 3; i++)
        c->index[i] = find_letter(row, "hkl"[i]);
    c->unit_um_per_min = ssio_find_rate_unit(ssio_csv_cell(row, c->rate));
    h.found = c->rate >= 0 &&
              (c->plane >= 0 || (c->index[0] >= 0 && c->index[1] >= 0 && c->index[2] >= 0));
    return h;
}

void ssio_plane_text(const ssio_rate_columns *columns, const ssio_csv_row *row,
                     char text[SSIO_CSV_CELL_BYTES])
{
    if (columns->plane >= 0)
        ssio_format(text, SSIO_CSV_CELL_BYTES, "%s", ssio_csv_cell(row, columns->plane));
    else
        ssio_format(text, SSIO_CSV_CELL_BYTES, "%s %s %s", ssio_csv_cell(row, columns->index[0]),
                    ssio_csv_cell(row, columns->index[1]), ssio_csv_cell(row, columns->index[2]));
}

static bool holds_plane(const ssio_rate_columns *columns, const ssio_csv_row *row)
{
    char text[SSIO_CSV_CELL_BYTES];
    surfsim_plane_rate plane;
    ssio_plane_text(columns, row, text);
    return ssio_parse_plane(text, &plane);
}

/* A title can mention planes and rates too, so the header is the last such row before the data. */
static header find_header(ssio_csv csv, ssio_csv_row *row)
{
    header last = {.found = false};
    for (ssio_csv start = csv; ssio_csv_next(&csv, row); start = csv) {
        if (last.found && holds_plane(&last.columns, row)) {
            last.has_data = true;
            break;
        }
        const header here = read_as_header(row, start, csv);
        if (here.found)
            last = here;
    }
    return last;
}

/* Two columns need no header, provided that nothing stands where it would be. */
static bool is_bare_table(ssio_csv csv, ssio_csv_row *row, ssio_rate_columns *out)
{
    *out = (ssio_rate_columns){.plane = 0, .rate = 1, .unit = -1, .count = 2, .body = csv};
    ssio_rate_cell rate;
    return ssio_csv_next(&csv, row) && row->count == 2 && holds_plane(out, row) &&
           ssio_parse_rate(row->cells[1], &rate);
}

static surfsim_status check_header(surfsim_context *ctx, const char *path, header h,
                                   ssio_csv_row *row)
{
    ssio_csv_next(&h.start, row);
    const char *name = ssio_csv_cell(row, h.columns.rate);
    if (h.rival_rate >= 0)
        return ssio_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "%s:%zu: both \"%s\" and \"%s\" could be the rate; name one of them just \"rate\"",
            path, row->line, name, ssio_csv_cell(row, h.rival_rate));
    if (isnan(h.columns.unit_um_per_min))
        return ssio_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "%s:%zu: the unit in \"%s\" is not understood; use nm, um or mm over s, min or h", path,
            row->line, name);
    return SURFSIM_OK;
}

surfsim_status ssio_find_rate_columns(surfsim_context *ctx, const char *path, const char *text,
                                      ssio_rate_columns *out)
{
    ssio_csv_row row;
    header best = {.found = false};
    for (const char *delimiter = DELIMITERS; *delimiter && !best.has_data; delimiter++) {
        const ssio_csv csv = {text, 0, *delimiter};
        if (is_bare_table(csv, &row, out))
            return SURFSIM_OK;
        const header h = find_header(csv, &row);
        if (h.has_data || !best.found)
            best = h;
    }
    if (best.found) {
        *out = best.columns;
        return check_header(ctx, path, best, &row);
    }
    ssio_csv csv = {text, 0, '\n'};
    if (!ssio_csv_next(&csv, &row))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s:1: the file is empty; it needs the columns \"plane\" and \"rate\"",
                         path);
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                     "%s:%zu: neither \"%.80s\" nor any later row names the columns \"plane\" and "
                     "\"rate\", separated by a comma, a semicolon or a tab",
                     path, row.line, row.cells[0]);
}
