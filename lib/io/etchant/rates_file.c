/* Reads measured plane rates from a CSV file, and fits an etchant to them. */
#include "core/path.h"
#include "io/etchant/cells.h"
#include "io/etchant/header.h"
#include "io/file.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/calibration.h>

enum {
    MAX_FILE_BYTES = 4 << 20,
    MAX_PLANES = 1000
};
/* Repeated measurements further apart than this are more likely two baths, or a slip. */
static const double MAX_SPREAD = 1.2;

typedef struct repeats {
    size_t first_line, count;
    double first_um_per_min;
} repeats;

typedef struct reader {
    surfsim_context *ctx;
    const char *path;
    ssio_rate_columns columns;
    ssio_csv_row row;
    ssio_marks marks;
    size_t count;
    surfsim_plane_rate planes[MAX_PLANES];
    repeats repeats[MAX_PLANES];
} reader;

#define fail_row(r, format, ...)                                                                   \
    ssio_fail((r)->ctx, SURFSIM_ERR_ARGUMENT, "%s:%zu: " format, (r)->path, (r)->row.line,         \
              __VA_ARGS__)

static const char *rate_text(const reader *r)
{
    return ssio_csv_cell(&r->row, r->columns.rate);
}

static surfsim_status read_rate(const reader *r, double *rate_um_per_min)
{
    const char *text = rate_text(r), *unit_text = ssio_csv_cell(&r->row, r->columns.unit);
    ssio_number_cell rate;
    if (!text[0])
        return fail_row(r, "the rate is empty; %s", "delete the row if the plane was not measured");
    if (!ssio_parse_rate(text, &rate))
        return fail_row(r, "the rate \"%.80s\" is not a finite number, such as 0.797 or 48 um/h",
                        text);
    if (rate.number <= 0)
        return fail_row(
            r, "the rate is %.80s; it must be above 0, so estimate one too slow to measure", text);
    if (ssio_marks_leave_open(&r->marks, rate.open_mark))
        return fail_row(r, "the '%c' in the rate " SSIO_OPEN_MARK_ADVICE, rate.open_mark, text);
    double unit = ssio_find_rate_unit(rate.unit);
    if (unit == 0 && unit_text[0]) {
        unit = ssio_find_rate_unit(unit_text);
        if (!(unit > 0))
            return fail_row(
                r, "the unit \"%.80s\" is not understood; use nm, um or mm over s, min or h",
                unit_text);
    }
    if (unit == 0)
        unit = r->columns.unit_um_per_min;
    *rate_um_per_min = rate.number * (unit == 0 ? 1 : unit);
    return SURFSIM_OK;
}

static void sort_indices(surfsim_plane_rate plane, int32_t sorted[3])
{
    const int32_t high = plane.h > plane.k ? plane.h : plane.k, low = plane.h + plane.k - high;
    sorted[0] = plane.l > high ? plane.l : high;
    sorted[2] = plane.l < low ? plane.l : low;
    sorted[1] = plane.h + plane.k + plane.l - sorted[0] - sorted[2];
}

static bool are_equivalent(surfsim_plane_rate plane, surfsim_plane_rate other)
{
    int32_t a[3], b[3];
    sort_indices(plane, a);
    sort_indices(other, b);
    return a[0] * b[1] == a[1] * b[0] && a[0] * b[2] == a[2] * b[0];
}

static surfsim_status add_repeat(reader *r, size_t index, surfsim_plane_rate plane)
{
    repeats *seen = &r->repeats[index];
    const double rate = plane.rate_um_per_min, first = seen->first_um_per_min;
    if (rate > MAX_SPREAD * first || first > MAX_SPREAD * rate)
        return fail_row(
            r,
            "(%d %d %d) is the same plane as that on line %zu, but etches at %g, not %g um/min; "
            "keep one of the two",
            plane.h, plane.k, plane.l, seen->first_line, rate, first);
    double *mean = &r->planes[index].rate_um_per_min;
    if (rate != *mean)
        ssio_warn(
            r->ctx,
            "%s:%zu: (%d %d %d) is the same plane as that on line %zu; their rates are averaged",
            r->path, r->row.line, plane.h, plane.k, plane.l, seen->first_line);
    *mean += (rate - *mean) / (double)++seen->count;
    return SURFSIM_OK;
}

static surfsim_status add_plane(reader *r, surfsim_plane_rate plane)
{
    for (size_t i = 0; i < r->count; i++)
        if (are_equivalent(r->planes[i], plane))
            return add_repeat(r, i, plane);
    if (r->count == MAX_PLANES)
        return fail_row(r, "there are more than %d different planes", MAX_PLANES);
    r->repeats[r->count] = (repeats){r->row.line, 1, plane.rate_um_per_min};
    r->planes[r->count++] = plane;
    return SURFSIM_OK;
}

/* Passes notes, totals, a row of units and the header again; anything else is a mistyped plane. */
static surfsim_status read_other_row(reader *r, const char *plane_text)
{
    const char *text = rate_text(r);
    ssio_number_cell rate;
    const bool starts_like_plane =
        strspn(plane_text + strspn(plane_text, "({[<- "), "0123456789") > 0;
    const bool is_total = ssio_has_word(plane_text, " total sum mean average ");
    if (!is_total && (starts_like_plane || ssio_parse_rate(text, &rate)))
        return fail_row(
            r,
            "\"%.80s\" is not a plane; give three Miller indices, such as 311, (311) or \"15 1 1\"",
            plane_text);
    const double unit = is_total ? 0 : ssio_find_rate_unit(text);
    if (isnan(unit) && r->count == 0)
        return fail_row(
            r, "the unit \"%.80s\" is not understood; use nm, um or mm over s, min or h", text);
    if (unit > 0)
        r->columns.unit_um_per_min = unit;
    return SURFSIM_OK;
}

static surfsim_status read_row(reader *r)
{
    char plane_text[SSIO_CSV_CELL_BYTES];
    ssio_plane_text(&r->columns, &r->row, plane_text);
    surfsim_plane_rate plane;
    if (!ssio_parse_plane(plane_text, &plane))
        return read_other_row(r, plane_text);
    if (plane.h == 0 && plane.k == 0 && plane.l == 0)
        return fail_row(r, "\"%.80s\" is not a plane; one index at least must not be 0",
                        plane_text);
    if (ssio_has_stray_number(&r->row, r->columns.rate, r->columns.count))
        return fail_row(
            r,
            "the row has %d cells where %d are expected; put a number with a decimal comma "
            "in quotes, or use a decimal point",
            r->row.count, r->columns.count);
    SS_TRY(read_rate(r, &plane.rate_um_per_min));
    return add_plane(r, plane);
}

static surfsim_status read_table(reader *r, const char *text)
{
    SS_TRY(ssio_find_rate_columns(r->ctx, r->path, text, &r->columns));
    SS_TRY(ssio_find_marks(r->ctx, r->columns.body, &r->columns.rate, 1, &r->marks));
    for (ssio_csv csv = r->columns.body; ssio_csv_next(&csv, &r->row);) {
        SS_TRY(ssio_csv_progress(r->ctx, &csv));
        if (!ssio_is_comment(&r->row))
            SS_TRY(read_row(r));
    }
    return SURFSIM_OK;
}

static surfsim_status fit(const reader *r, surfsim_etchant **out)
{
    const char *file_name = ss_file_name(r->path);
    const char *dot = strrchr(file_name, '.');
    const size_t stem_length =
        dot && dot > file_name ? (size_t)(dot - file_name) : strlen(file_name);
    char name[SSIO_MESSAGE_BYTES], source[SSIO_MESSAGE_BYTES];
    ssio_format(name, sizeof name, "%.*s", (int)stem_length, file_name);
    ssio_format(source, sizeof source, "%zu planes in %s", r->count, file_name);

    surfsim_etchant_params params;
    surfsim_etchant_params_init(&params, sizeof params);
    params.name = name;
    params.source = source;
    params.planes = r->planes;
    params.plane_count = r->count;
    const surfsim_status status = surfsim_etchant_create(r->ctx, &params, out);
    if (status == SURFSIM_ERR_ARGUMENT)
        ssio_set_message(r->ctx, "%s: %s", r->path, surfsim_context_message(r->ctx));
    return status;
}

surfsim_status surfsim_etchant_calibrate(surfsim_context *ctx, const char *csv_path,
                                         surfsim_etchant **out)
{
    if (!ctx)
        return SURFSIM_ERR_ARGUMENT;
    if (!csv_path || !out)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "surfsim_etchant_calibrate: an argument is NULL");
    *out = NULL;
    reader *r;
    SS_TRY(SSIO_ALLOC(ctx, r, 1));
    r->ctx = ctx;
    r->path = csv_path;
    char *text = NULL;
    surfsim_status status = ssio_read_text(ctx, csv_path, MAX_FILE_BYTES, &text);
    if (status == SURFSIM_OK)
        status = read_table(r, text);
    if (status == SURFSIM_OK)
        status = fit(r, out);
    free(text);
    free(r);
    return status;
}
