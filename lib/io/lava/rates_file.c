/* Effusion rates in a CSV file: a column of times or dates, and one of rates. */
#include "core/ascii.h"
#include "io/file.h"
#include "io/lava/keys.h"
#include "io/table/cells.h"
#include "io/table/date.h"
#include "io/table/header.h"
#include "io/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_BYTES = 16 << 20
};
enum {
    TIME,
    RATE,
    COLUMNS
};
static const char TIME_WORDS[] = " time times t date dates datetime timestamp elapsed ";
static const char TIME_UNIT_WORDS[] = " day days hour hours minute minutes seconds ";
static const char RATE_WORDS[] = " rate rates effusion emission discharge tadr q flux ";
static const char PLAIN_WORDS[] =
    " time date d day days hours minutes seconds rate effusion emission discharge tadr q m ";
static const char DIGITS[] = "0123456789";

typedef struct reader {
    surfsim_context *ctx;
    const char *path;
    ssio_lava_rates *rates;
    ssio_csv_row header, row;
    int columns[COLUMNS];
    double units[COLUMNS]; /* in s, 0 if it is not known; and in m³/s */
    double first_date_s;   /* NaN unless the times are dates */
    ssio_date_order date_order;
    ssio_marks marks;
} reader;

#define refuse(r, ...)                                                                             \
    (ssio_set_message((r)->ctx, __VA_ARGS__),                                                      \
     ssio_fail((r)->ctx, SURFSIM_ERR_ARGUMENT, "%s:%zu: %s", (r)->path, (r)->row.line,             \
               surfsim_context_message((r)->ctx)))

static bool is_numeric(const char *cell)
{
    return strspn(cell + strspn(cell, "'+-.,"), DIGITS) > 0;
}

static ssio_column find_time(const ssio_csv_row *header)
{
    if (header->count == 0)
        return (ssio_column){0, -1};
    const int rate = ssio_find_column(header, RATE_WORDS, PLAIN_WORDS, -1).index;
    const ssio_column named = ssio_find_column(header, TIME_WORDS, PLAIN_WORDS, rate);
    return named.index >= 0 ? named : ssio_find_column(header, TIME_UNIT_WORDS, PLAIN_WORDS, rate);
}

static bool is_header(const ssio_csv_row *row)
{
    const int time = row->count >= 2 && !ssio_is_comment(row) ? find_time(row).index : -1;
    return time >= 0 && !is_numeric(row->cells[time]);
}

static bool is_data(const ssio_csv_row *header, const ssio_csv_row *row)
{
    const char *time = ssio_csv_cell(row, find_time(header).index);
    return is_numeric(time) && !strpbrk(time, ";|");
}

/* 0 if the text names none. */
static double time_unit_s(const char *text)
{
    static const struct {
        const char *words;
        double size_s;
    } units[] = {{" s sec second seconds ", 1},
                 {" min minute minutes ", 60},
                 {" h hr hrs hour hours ", 3600},
                 {" d day days ", 86400}};
    for (size_t i = 0; i < SS_COUNT(units); i++)
        if (ssio_has_word(text, units[i].words))
            return units[i].size_s;
    return 0;
}

/* Reads m3/s, m³ s-1, m3_per_day and the like. 0 if there is no unit, NaN if it is another. */
static double rate_unit_m3_per_s(const char *text)
{
    static const char *const cubes[] = {"m3", "m^3", "m\u00B3", "M3", "M^3", "M\u00B3"};
    static const char *const factors[] = {"10^", "1e", "1E", "1000", "10\u00B3", "10\u2076"};
    for (size_t i = 0; i < SS_COUNT(factors); i++)
        if (strstr(text, factors[i]) || ssio_has_word(text, " thousand million "))
            return NAN;
    for (size_t i = 0; i < SS_COUNT(cubes); i++) {
        const char *cube = strstr(text, cubes[i]);
        if (!cube)
            continue;
        const int prefix = cube > text ? cube[-1] : ' ';
        const double period_s = time_unit_s(cube + strlen(cubes[i]));
        if (period_s == 0 || !strchr(" _([kKM", prefix))
            return NAN;
        return ((prefix | ' ') == 'k' ? 1e9 : prefix == 'M' ? 1e6 : 1) / period_s;
    }
    return strchr(text, '/') || ssio_has_word(text, " per kg ") ? NAN : 0;
}

/* From the header, or a row of units under it. */
static surfsim_status read_units(reader *r)
{
    const char *rate = ssio_csv_cell(&r->row, r->columns[RATE]);
    const double units[COLUMNS] = {time_unit_s(ssio_csv_cell(&r->row, r->columns[TIME])),
                                   rate_unit_m3_per_s(rate)};
    if (isnan(units[RATE]))
        return refuse(r, "the unit in \"%.80s\" is not understood; give m3/s, m3/h or m3/d", rate);
    for (int which = 0; which < COLUMNS; which++)
        r->units[which] = units[which] > 0 ? units[which] : r->units[which];
    return SURFSIM_OK;
}

static surfsim_status read_number(const reader *r, int which, double *value)
{
    const char *text = ssio_csv_cell(&r->row, r->columns[which]);
    const char *name = which == TIME ? "time" : "rate";
    ssio_number_cell cell;
    ssio_parse_number_cell(text, &cell);
    double unit = r->units[which];
    char one[SSIO_CSV_CELL_BYTES + 2];
    ssio_format(one, sizeof one, "1 %s", cell.unit ? cell.unit : "");
    if (!cell.unit ||
        (*cell.unit &&
         !ssio_parse_quantity(one, which == TIME ? SSIO_TIME_S : SSIO_RATE_M3_PER_S, &unit)))
        return refuse(r, "the %s is \"%.80s\"; it must be a number%s", name, text,
                      which == TIME ? ", or a date such as 2006-07-14 23:30" : "");
    if (ssio_marks_leave_open(&r->marks, cell.open_mark))
        return refuse(r, "the '%c' in the %s " SSIO_OPEN_MARK_ADVICE, cell.open_mark, name, text);
    if (unit == 0)
        return refuse(r, "the time %.80s has no unit; head its column \"time (h)\", or s, min or d",
                      text);
    *value = cell.number * unit;
    if (!(*value >= 0 && isfinite(*value)))
        return refuse(r, "the %s is %.80s; it must be 0 or more", name, text);
    return SURFSIM_OK;
}

static surfsim_status read_time(reader *r, double *time_s)
{
    const char *text = ssio_csv_cell(&r->row, r->columns[TIME]);
    const double date_s = ssio_parse_date_s(text, r->date_order);
    if (isnan(date_s) && r->date_order == SSIO_EITHER_FIRST &&
        !isnan(ssio_parse_date_s(text, SSIO_DAY_FIRST)))
        return refuse(r,
                      "the dates do not show whether %.80s has the day or the month first; "
                      "write them as in 2006-07-14",
                      text);
    if (r->rates->count == 0)
        r->first_date_s = date_s;
    if (isnan(r->first_date_s))
        SS_TRY(read_number(r, TIME, time_s));
    else if (isnan(date_s))
        return refuse(r, "the time is \"%.80s\"; it must be a date like the first", text);
    else
        *time_s = date_s - r->first_date_s;
    if (r->rates->count > 0 && *time_s < r->rates->times_s[r->rates->count - 1])
        return refuse(r, "the time %.80s is earlier than the one before it", text);
    return SURFSIM_OK;
}

/* Passes comments, notes, totals and a repeated header. */
static surfsim_status read_row(reader *r)
{
    const char *time = ssio_csv_cell(&r->row, r->columns[TIME]);
    static const char totals[] = " total sum mean average ";
    if (ssio_is_comment(&r->row) || (!is_numeric(time) && (ssio_has_word(time, totals) ||
                                                           ssio_has_word(r->row.cells[0], totals))))
        return SURFSIM_OK;
    if (!is_numeric(time) && !is_numeric(ssio_csv_cell(&r->row, r->columns[RATE])))
        return r->rates->count == 0 || is_header(&r->row) ? read_units(r) : SURFSIM_OK;
    const int last_number = r->columns[r->columns[RATE] > r->columns[TIME] ? RATE : TIME];
    if (ssio_has_stray_number(&r->row, last_number,
                              r->header.count > 0 ? r->header.count : COLUMNS))
        return refuse(r, "the row has more cells than the header; use decimal points");
    double time_s = 0, rate_m3_per_s = 0;
    SS_TRY(read_time(r, &time_s));
    SS_TRY(read_number(r, RATE, &rate_m3_per_s));
    return ssio_lava_rates_add(r->ctx, r->rates, time_s, rate_m3_per_s);
}

/* A unit may follow the name. */
static bool has_name(const char *heading, const char *name)
{
    char bare[SSIO_CSV_CELL_BYTES];
    size_t length = strcspn(heading, "([");
    length -= length > 0 && heading[length - 1] == ' ';
    ssio_format(bare, sizeof bare, "%.*s", (int)length, heading);
    return ss_alike(heading, name) || ss_alike(bare, name);
}

static surfsim_status find_rate(reader *r, const char *name)
{
    const ssio_csv_row *header = &r->header;
    ssio_column rate = {-1, -1};
    if (!name && header->count <= COLUMNS)
        rate.index = 1 - r->columns[TIME];
    else if (!name)
        rate = ssio_find_column(header, RATE_WORDS, PLAIN_WORDS, r->columns[TIME]);
    char headings[512] = "";
    for (int i = 0; i < header->count && i < SSIO_CSV_COLUMNS; i++) {
        ssio_list_quoted(headings, sizeof headings, header->cells[i]);
        if (name && i != r->columns[TIME] && has_name(header->cells[i], name))
            *(rate.index < 0 ? &rate.index : &rate.rival) = i;
    }
    r->columns[RATE] = rate.index;
    if (rate.index >= 0 && rate.rival < 0)
        return SURFSIM_OK;
    return refuse(r, "no single column is \"%.80s\"; give one of the headings %s as \"column\"",
                  name ? name : "rate", headings);
}

static surfsim_status read_table(reader *r, const char *text, const char *column)
{
    static const ssio_table_kind kind = {"\"time\" and \"rate\"", is_header, is_data};
    ssio_csv body;
    SS_TRY(ssio_find_header(r->ctx, r->path, text, &kind, &r->header, &body));
    const ssio_column time = find_time(&r->header);
    SS_TRY(ssio_check_column(r->ctx, r->path, &r->header, time, "time"));
    r->columns[TIME] = time.index;
    r->row = r->header;
    SS_TRY(find_rate(r, column));
    SS_TRY(read_units(r));
    SS_TRY(ssio_find_marks(r->ctx, body, r->columns, COLUMNS, &r->marks));
    SS_TRY(ssio_find_date_order(r->ctx, body, r->columns[TIME], &r->date_order));
    while (ssio_csv_next(&body, &r->row)) {
        SS_TRY(ssio_csv_progress(r->ctx, &body));
        SS_TRY(read_row(r));
    }
    if (r->rates->count < 2)
        return ssio_fail(r->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s needs two or more rows with a time and a rate, and has %zu", r->path,
                         r->rates->count);
    return SURFSIM_OK;
}

surfsim_status ssio_lava_read_rates_file(surfsim_context *ctx, const char *path, const char *column,
                                         ssio_lava_rates *out)
{
    char *text;
    SS_TRY(ssio_read_text(ctx, path, MAX_FILE_BYTES, &text));
    reader r = {.ctx = ctx, .path = path, .rates = out, .units = {0, 1}};
    const surfsim_status status = read_table(&r, text, column);
    free(text);
    return status;
}
