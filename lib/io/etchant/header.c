#include "io/etchant/header.h"

#include "io/etchant/cells.h"
#include "io/report.h"
#include "io/table/header.h"

#include <math.h>

static const char PLANE_WORDS[] = " plane planes hkl miller orientation ";
static const char RATE_WORDS[] = " rate rates etchrate ";
static const char PLAIN_WORDS[] =
    " plane planes hkl crystal rate rates etchrate etch etching measured ";

static int find_letter(const ssio_csv_row *row, char letter)
{
    for (int i = 0; i < row->count && i < SSIO_CSV_COLUMNS; i++)
        if ((row->cells[i][0] | ' ') == letter && !row->cells[i][1])
            return i;
    return -1;
}

static ssio_column find_rate(const ssio_csv_row *header)
{
    return ssio_find_column(header, RATE_WORDS, PLAIN_WORDS, -1);
}

static ssio_rate_columns columns_of(const ssio_csv_row *header)
{
    if (header->count == 0)
        return (ssio_rate_columns){.plane = 0, .rate = 1, .unit = -1, .count = 2};
    ssio_rate_columns c = {.count = header->count, .rate = find_rate(header).index};
    c.plane = ssio_find_column(header, PLANE_WORDS, PLAIN_WORDS, c.rate).index;
    c.unit = ssio_find_column(header, " unit units ", PLAIN_WORDS, c.rate).index;
    for (int i = 0; i < 3; i++)
        c.index[i] = find_letter(header, "hkl"[i]);
    c.unit_um_per_min = ssio_find_rate_unit(ssio_csv_cell(header, c.rate));
    return c;
}

static bool is_header(const ssio_csv_row *row)
{
    const ssio_rate_columns c = columns_of(row);
    return c.rate >= 0 && (c.plane >= 0 || (c.index[0] >= 0 && c.index[1] >= 0 && c.index[2] >= 0));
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

static bool holds_plane(const ssio_csv_row *header, const ssio_csv_row *row)
{
    const ssio_rate_columns columns = columns_of(header);
    char text[SSIO_CSV_CELL_BYTES];
    surfsim_plane_rate plane;
    ssio_plane_text(&columns, row, text);
    return ssio_parse_plane(text, &plane);
}

surfsim_status ssio_find_rate_columns(surfsim_context *ctx, const char *path, const char *text,
                                      ssio_rate_columns *out)
{
    static const ssio_table_kind kind = {"\"plane\" and \"rate\"", is_header, holds_plane};
    ssio_csv_row header;
    ssio_csv body;
    SS_TRY(ssio_find_header(ctx, path, text, &kind, &header, &body));
    *out = columns_of(&header);
    out->body = body;
    SS_TRY(ssio_check_column(ctx, path, &header, find_rate(&header), "rate"));
    if (isnan(out->unit_um_per_min))
        return ssio_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "%s:%zu: the unit in \"%s\" is not understood; use nm, um or mm over s, min or h", path,
            header.line, ssio_csv_cell(&header, out->rate));
    return SURFSIM_OK;
}
