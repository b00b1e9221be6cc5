#include "io/table/date.h"

#include "io/file.h"

#include <math.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* Takes a number of up to `most` digits, and then one of `ends` if it is there. -1 if it fails. */
static int take_part(const char **at, size_t most, const char *ends)
{
    size_t digits = strspn(*at, DIGITS);
    if (digits == 0)
        return -1;
    digits = digits < most ? digits : most;
    int value = 0;
    while (digits-- > 0)
        value = 10 * value + *(*at)++ - '0';
    *at += **at && strchr(ends, **at);
    return value;
}

/* The seconds to add for what follows the whole seconds, such as ".5Z" or "+02:00"; or NaN. */
static double parse_date_tail_s(const char *at)
{
    double fraction_s = 0;
    if (*at == '.' && !ssio_parse_number(at, &at, &fraction_s))
        return NAN;
    at += *at == ' ';
    if (!*at || strcmp(at, "Z") == 0 || strcmp(at, "UTC") == 0)
        return fraction_s;
    const char sign = *at++;
    const int hours = take_part(&at, 2, ":"), minutes = *at ? take_part(&at, 2, "") : 0;
    if (*at || (sign != '+' && sign != '-') || hours < 0 || minutes < 0)
        return NAN;
    return fraction_s + (sign == '+' ? -60.0 : 60.0) * (60 * hours + minutes);
}

double ssio_parse_date_s(const char *text)
{
    const char *at = text;
    static const int month_days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (strspn(at, DIGITS) != 4 || (at[4] != '-' && at[4] != '/'))
        return NAN;
    const int year = take_part(&at, 4, "-/"), month = take_part(&at, 2, "-/");
    const int day = take_part(&at, 2, " T"), hour = *at ? take_part(&at, 2, ":") : 0;
    const int minute = *at ? take_part(&at, 2, ":") : 0;
    const int second = strspn(at, DIGITS) > 0 ? take_part(&at, 2, "") : 0;
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year < 1000 || month < 1 || month > 12 || day < 1 ||
        day > month_days[month - 1] + (month == 2 && is_leap) || hour < 0 || hour > 24 ||
        minute < 0 || minute > 59 || second < 0 || second > 60)
        return NAN;
    const int past = year - 1;
    int days = 365 * past + past / 4 - past / 100 + past / 400 + day + (month > 2 && is_leap);
    for (int i = 0; i < month - 1; i++)
        days += month_days[i];
    return 86400.0 * days + 3600 * hour + 60 * minute + second + parse_date_tail_s(at);
}
