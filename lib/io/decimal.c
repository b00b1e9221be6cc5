#include "io/decimal.h"

#include "core/ascii.h"
#include "core/c_locale.h"
#include "io/report.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NUMBER_BYTES = 512, /* the largest double, written out, fits */
    HUGE_EXPONENT = 100000
};

static const uint64_t FULL = UINT64_C(1000000000000000000);

static const char *scan_void(const char *text, double *value)
{
    /* A word comes before any that it starts with. */
    static const char *const voids[] = {"nan(ind)", "nan(snan)", "nan",  "na",      "n/a",
                                        "null",     "infinity",  "inf",  "1.#qnan", "1.#snan",
                                        "1.#ind",   "1.#inf",    "#n/a", "#div/0!", "#value!",
                                        "#num!",    "#ref!"};
    for (size_t i = 0; i < SS_COUNT(voids); i++) {
        size_t at = 0;
        while (voids[i][at] && text[at] && (text[at] | ' ') == voids[i][at])
            at++;
        if (!voids[i][at]) {
            *value = NAN;
            /* Microsoft's printf pads these to the precision asked for: 1.#QNAN0e+000. */
            return text + at + (text[0] == '1' ? strspn(text + at, "0e+") : 0);
        }
    }
    return NULL;
}

static const char *scan_exponent(const char *text, long *exponent)
{
    if (*text != 'e' && *text != 'E' && *text != 'D')
        return text;
    const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!ss_is_digit(*at))
        return text;
    long size = 0;
    for (; ss_is_digit(*at); at++)
        if (size < HUGE_EXPONENT)
            size = size * 10 + (*at - '0');
    *exponent += text[1] == '-' ? -size : size;
    return at;
}

/* False where the rounding is in doubt. */
static bool scale(uint64_t digits, long exponent, double *value)
{
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const size_t size = (size_t)labs(exponent), most = SS_COUNT(tens) - 1;
    if (digits < UINT64_C(1) << DBL_MANT_DIG && size <= most) {
        *value = exponent < 0 ? (double)digits / tens[size] : (double)digits * tens[size];
        return true;
    }
    if (size > 2 * most)
        return false;
    /* NumPy prints 19 digits and GDAL 20. The doubt covers any that were dropped, and rounding. */
    const long double power = (long double)tens[size / 2] * tens[size - size / 2];
    const long double scaled = exponent < 0 ? digits / power : digits * power;
    const long double doubt = scaled * (1.0L / FULL + 4 * LDBL_EPSILON);
    *value = (double)(scaled - doubt);
    return *value == (double)(scaled + doubt);
}

static bool parse_slowly(const char *text, size_t length, char other_mark, double *value)
{
    char copy[MOST_NUMBER_BYTES];
    if (length >= sizeof copy)
        return false;
    for (size_t at = 0; at < length; at++)
        copy[at] = text[at] == other_mark ? '.' : text[at] == 'D' ? 'e' : text[at];
    copy[length] = '\0';
    const locale_t host_locale = ss_c_locale_enter();
    *value = strtod(copy, NULL);
    ss_c_locale_leave(host_locale);
    return true;
}

const char *ssio_scan_decimal(const char *text, char other_mark, double *value)
{
    const char *start = text + (*text == '-' || *text == '+'), *at = start;
    uint64_t digits = 0;
    long exponent = 0;
    for (; ss_is_digit(*at); at++)
        if (digits < FULL)
            digits = digits * 10 + (uint64_t)(*at - '0');
        else
            exponent++;
    /* A comma with no digit after it parts two numbers. */
    if ((*at == '.' && at > start) || ((*at == '.' || *at == other_mark) && ss_is_digit(at[1])))
        for (at++; ss_is_digit(*at); at++)
            if (digits < FULL) {
                digits = digits * 10 + (uint64_t)(*at - '0');
                exponent--;
            }
    if (at == start || (*at == '#' && at[-1] == '.'))
        return scan_void(start, value);
    at = scan_exponent(at, &exponent);
    if (!scale(digits, exponent, value) &&
        !parse_slowly(start, (size_t)(at - start), other_mark, value))
        return NULL;
    *value = *text == '-' ? -*value : *value;
    return at;
}
