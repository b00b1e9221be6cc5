#include "io/wafer/fit/depth_table.h"

#include "core/ascii.h"
#include "io/file.h"
#include "io/report.h"
#include "io/table/cells.h"
#include "io/table/header.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_BYTES = 4 << 20
};
enum {
    WIDTH,
    DEPTH,
    RESOLUTION,
    LENGTH_COLUMNS,
    SHAPE = LENGTH_COLUMNS,
    FIT,
    UNIT,
    COLUMNS
};
static const struct {
    const char *name, *words;
} COLUMN_NAMES[COLUMNS] = {
    {"width", " width widths opening openings diameter diameters cd "},
    {"depth", " depth depths "},
    {"resolution", " resolution "},
    {"shape", " shape type "},
    {"fit", " fit fitted "},
    {"unit", " unit units "},
};
static const char PLAIN_WORDS[] =
    " width widths opening openings diameter diameters cd depth depths "
    "trench hole mask etch etched measured resolution shape fit ";
static const char HOLE_WORDS[] = " hole holes via vias round circle diameter diameters ";
static const char TRENCH_WORDS[] = " trench trenches line slot ";

typedef struct reader {
    surfsim_context *ctx;
    const char *path;
    ssio_depth_table *table;
    ssio_csv_row header, row;
    int columns[COLUMNS];
    double unit_um[LENGTH_COLUMNS];
    ssio_marks marks;
} reader;

#define fail_row(r, format, ...)                                                                   \
    ssio_fail((r)->ctx, SURFSIM_ERR_ARGUMENT, "%s:%zu: " format, (r)->path, (r)->row.line,         \
              __VA_ARGS__)

static ssio_column find(const ssio_csv_row *header, int which)
{
    if (header->count == 0)
        return (ssio_column){which <= DEPTH ? which : -1, -1};
    const int taken = which == DEPTH ? -1 : find(header, DEPTH).index;
    return ssio_find_column(header, COLUMN_NAMES[which].words, PLAIN_WORDS, taken);
}

static bool is_header(const ssio_csv_row *row)
{
    return find(row, WIDTH).index >= 0 && find(row, DEPTH).index >= 0;
}

static bool holds_width(const ssio_csv_row *header, const ssio_csv_row *row)
{
    ssio_number_cell width;
    return ssio_parse_number_cell(ssio_csv_cell(row, find(header, WIDTH).index), &width);
}

static const char *cell_of(const reader *r, int which)
{
    return ssio_csv_cell(&r->row, r->columns[which]);
}

/* Leaves `*unit_um` as it is if the text names no unit. */
static surfsim_status read_unit(const reader *r, const char *text, double *unit_um)
{
    const double found_um = ssio_find_length_unit(text);
    if (isnan(found_um))
        return fail_row(r, "the unit in \"%.80s\" is not understood; give nm, um or mm", text);
    if (found_um > 0)
        *unit_um = found_um;
    return SURFSIM_OK;
}

static surfsim_status read_column_units(reader *r)
{
    for (int which = 0; which < LENGTH_COLUMNS; which++)
        SS_TRY(read_unit(r, cell_of(r, which), &r->unit_um[which]));
    return SURFSIM_OK;
}

static bool is_blank(const char *text)
{
    return !text[0] || strcmp(text, "-") == 0 || strcmp(text, "?") == 0 || ss_alike(text, "na") ||
           ss_alike(text, "n/a") || ss_alike(text, "nan");
}

/* NaN for a blank cell. */
static surfsim_status read_length(const reader *r, int which, double *length_um)
{
    const char *text = cell_of(r, which), *name = COLUMN_NAMES[which].name;
    ssio_number_cell cell;
    *length_um = NAN;
    if (which != WIDTH && is_blank(text))
        return SURFSIM_OK;
    if (!ssio_parse_number_cell(text, &cell) || (*cell.unit && !ssio_find_length_unit(cell.unit)))
        return fail_row(r, "the %s \"%.80s\" is not a finite length, such as 4.5 or 800 nm", name,
                        text);
    if (ssio_marks_leave_open(&r->marks, cell.open_mark))
        return fail_row(r, "the '%c' in the %s " SSIO_OPEN_MARK_ADVICE, cell.open_mark, name, text);
    double unit_um = r->unit_um[which];
    SS_TRY(read_unit(r, *cell.unit ? cell.unit : cell_of(r, UNIT), &unit_um));
    *length_um = cell.number * unit_um;
    if (!(*length_um >= 1e-3 && *length_um <= 1e5))
        return fail_row(r, "the %s is %.80s; it must lie between 1 nm and 100 mm", name, text);
    return SURFSIM_OK;
}

static surfsim_status read_shape(const reader *r, bool *is_hole)
{
    const char *text = cell_of(r, SHAPE);
    const char *named = text[0] ? text : ssio_csv_cell(&r->header, r->columns[WIDTH]);
    const bool hole = ssio_has_word(named, HOLE_WORDS), trench = ssio_has_word(named, TRENCH_WORDS);
    if (text[0] && hole == trench)
        return fail_row(r, "the shape is \"%.80s\"; it must be trench or hole", text);
    *is_hole = hole && !trench;
    return SURFSIM_OK;
}

static surfsim_status read_use(const reader *r, ssio_depth_row *row)
{
    const char *text = cell_of(r, FIT);
    const bool yes = strcmp(text, "1") == 0 || ssio_has_word(text, " yes y true ");
    const bool no = strcmp(text, "0") == 0 || ssio_has_word(text, " no n false ");
    if (text[0] && (yes == no || strchr(text, '/')))
        return fail_row(
            r, "fit is \"%.80s\"; it must be yes, or no for a row that is only predicted", text);
    if (yes && isnan(row->depth_um))
        return fail_row(r, "fit is \"%.80s\", but the row has no depth", text);
    row->is_fitted = !no && !isnan(row->depth_um);
    return SURFSIM_OK;
}

static surfsim_status read_data_row(reader *r)
{
    ssio_depth_table *table = r->table;
    const int cell_count = r->header.count > 0 ? r->header.count : 2;
    int last_number = 0;
    for (int which = 0; which < LENGTH_COLUMNS; which++)
        last_number = r->columns[which] > last_number ? r->columns[which] : last_number;
    if (ssio_has_stray_number(&r->row, last_number, cell_count))
        return fail_row(r,
                        "the row has %d cells where %d are expected; write numbers with a decimal "
                        "point",
                        r->row.count, cell_count);
    if (table->count == SSIO_MAX_DEPTH_ROWS)
        return fail_row(r, "there are more than %d rows", SSIO_MAX_DEPTH_ROWS);
    ssio_depth_row *row = &table->rows[table->count++];
    row->line = r->row.line;
    SS_TRY(read_length(r, WIDTH, &row->width_um));
    SS_TRY(read_length(r, DEPTH, &row->depth_um));
    SS_TRY(read_length(r, RESOLUTION, &row->resolution_um));
    SS_TRY(read_shape(r, &row->is_hole));
    SS_TRY(read_use(r, row));
    table->fitted_count += row->is_fitted;
    return SURFSIM_OK;
}

static bool starts_like_number(const char *text)
{
    return strspn(text + strspn(text, "'+-.,~<> "), "0123456789") > 0;
}

/* Passes notes and totals. A row of units, or the header again, holds for the rows below it. */
static surfsim_status read_row(reader *r)
{
    if (ssio_is_comment(&r->row))
        return SURFSIM_OK;
    const char *width = cell_of(r, WIDTH), *depth = cell_of(r, DEPTH);
    static const char totals[] = " total sum mean average ";
    if (!starts_like_number(width) &&
        (ssio_has_word(width, totals) || ssio_has_word(r->row.cells[0], totals)))
        return SURFSIM_OK;
    if (starts_like_number(width) || starts_like_number(depth))
        return read_data_row(r);
    const bool has_units = is_header(&r->row) || (r->table->count == 0 && depth[0]);
    return has_units ? read_column_units(r) : SURFSIM_OK;
}

static surfsim_status read_table(reader *r, const char *text)
{
    static const ssio_table_kind kind = {"\"width\" and \"depth\"", is_header, holds_width};
    ssio_csv body;
    SS_TRY(ssio_find_header(r->ctx, r->path, text, &kind, &r->header, &body));
    for (int which = 0; which < COLUMNS; which++) {
        const ssio_column column = find(&r->header, which);
        SS_TRY(ssio_check_column(r->ctx, r->path, &r->header, column, COLUMN_NAMES[which].name));
        r->columns[which] = column.index;
    }
    for (int which = 0; which < LENGTH_COLUMNS; which++)
        r->unit_um[which] = 1;
    SS_TRY(ssio_find_marks(r->ctx, body, r->columns, LENGTH_COLUMNS, &r->marks));
    r->row = r->header;
    SS_TRY(read_column_units(r));
    while (ssio_csv_next(&body, &r->row)) {
        SS_TRY(ssio_csv_progress(r->ctx, &body));
        SS_TRY(read_row(r));
    }
    if (r->table->fitted_count == 0)
        return ssio_fail(
            r->ctx, SURFSIM_ERR_ARGUMENT,
            "%s has no row to fit; one needs a width, a depth, and no \"no\" under fit", r->path);
    return SURFSIM_OK;
}

surfsim_status ssio_read_depth_table(surfsim_context *ctx, const char *path, ssio_depth_table *out)
{
    char *text;
    out->count = out->fitted_count = 0;
    SS_TRY(ssio_read_text(ctx, path, MAX_FILE_BYTES, &text));
    reader r = {.ctx = ctx, .path = path, .table = out};
    const surfsim_status status = read_table(&r, text);
    free(text);
    return status;
}
