#include "io/table/date.h"

#include "core/ascii.h"
#include "io/file.h"
#include "io/report.h"
#include "io/table/cells.h"
#include "io/words.h"

#include <math.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* Takes a number of up to `most` digits, and then one of `ends` if it is there. -1 if it fails. */
static int take_part(const char **at, size_t most, const char *ends)
{
    const size_t digits = strspn(*at, DIGITS);
    if (digits == 0)
        return -1;
    int value = 0;
    for (size_t i = 0; i < digits && i < most; i++)
        value = 10 * value + *(*at)++ - '0';
    *at += **at && strchr(ends, **at);
    return value;
}

/* The month that the rest of a date names, from 1; or -1. */
static int take_month_name(const char **at)
{
    static const char *const names[] = {" jan january ", " feb february ", " mar march ",
                                        " apr april ",   " may ",          " jun june ",
                                        " jul july ",    " aug august ",   " sep sept september ",
                                        " oct october ", " nov november ", " dec december "};
    for (int month = 1; month <= 12; month++)
        if (ssio_has_word(*at, names[month - 1])) {
            *at += strcspn(*at, DIGITS);
            return month;
        }
    return -1;
}

static double count_days(int year, int month, int day)
{
    static const int month_days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year < 1000 || month < 1 || month > 12 || day < 1 ||
        day > month_days[month - 1] + (month == 2 && is_leap))
        return NAN;
    const int past = year - 1;
    int days = 365 * past + past / 4 - past / 100 + past / 400 + day + (month > 2 && is_leap);
    for (int i = 0; i < month - 1; i++)
        days += month_days[i];
    return days;
}

static double take_days(const char **at, ssio_date_order order)
{
    const size_t digits = strspn(*at, DIGITS);
    const char mark = (*at)[digits];
    if (digits > 4 || !mark || !strchr("-/. ", mark))
        return NAN;
    const int first = take_part(at, 4, "-/. ");
    const bool is_named = strspn(*at, DIGITS) == 0;
    const int second = is_named ? take_month_name(at) : take_part(at, 2, "-/.");
    const int third = take_part(at, digits == 4 ? 2 : 4, " T");
    if (digits == 4)
        return count_days(first, second, third);
    if (is_named || mark == '.' || order == SSIO_DAY_FIRST || first == second)
        return count_days(third, second, first);
    return order == SSIO_MONTH_FIRST ? count_days(third, first, second) : NAN;
}

/* How far a zone such as "Z" or "+02:00" is ahead of UTC; or NaN. */
static double parse_zone_s(const char *at)
{
    at += *at == ' ';
    if (!*at || ssio_is_listed(" Z UTC GMT ", at))
        return 0;
    const char sign = *at++;
    const int hours = take_part(&at, 2, ":"), minutes = *at ? take_part(&at, 2, "") : 0;
    if (*at || (sign != '+' && sign != '-') || hours < 0 || minutes < 0)
        return NAN;
    return (sign == '+' ? 60.0 : -60.0) * (60 * hours + minutes);
}

static double parse_clock_s(const char *at)
{
    const int hour = take_part(&at, 2, ":"), minute = *at ? take_part(&at, 2, ":") : 0;
    double second = 0;
    if (strspn(at, DIGITS) > 0 && !ssio_parse_number(at, &at, &second))
        return NAN;
    if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || second >= 61)
        return NAN;
    const char *half = at + (*at == ' ');
    const bool is_late = ss_starts_alike(half, "PM");
    if (!is_late && !ss_starts_alike(half, "AM"))
        return 3600 * hour + 60 * minute + second - parse_zone_s(at);
    return hour > 12
               ? NAN
               : 3600 * (hour % 12 + 12 * is_late) + 60 * minute + second - parse_zone_s(half + 2);
}

double ssio_parse_date_s(const char *text, ssio_date_order order)
{
    const double days = take_days(&text, order);
    return 86400 * days + (*text ? parse_clock_s(text) : 0);
}

surfsim_status ssio_find_date_order(surfsim_context *ctx, ssio_csv body, int column,
                                    ssio_date_order *out)
{
    long lead = 0;
    for (ssio_csv_row row; ssio_csv_next(&body, &row);) {
        SS_TRY(ssio_csv_progress(ctx, &body));
        const char *cell = ssio_csv_cell(&row, column);
        lead += !isnan(ssio_parse_date_s(cell, SSIO_DAY_FIRST));
        lead -= !isnan(ssio_parse_date_s(cell, SSIO_MONTH_FIRST));
    }
    *out = lead == 0 ? SSIO_EITHER_FIRST : lead > 0 ? SSIO_DAY_FIRST : SSIO_MONTH_FIRST;
    return SURFSIM_OK;
}
