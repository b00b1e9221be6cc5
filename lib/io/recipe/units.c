#include "io/recipe/units.h"

#include "core/ascii.h"
#include "io/file.h"
#include "io/report.h"
#include "io/words.h"

#include <math.h>
#include <string.h>
#include <surfsim/tectonics.h>

enum {
    MAX_QUANTITY_BYTES = 128
};

typedef struct unit {
    ssio_quantity quantity;
    const char *spellings; /* each between blanks */
    double scale, offset;
} unit;

static const unit units[] = {
    {SSIO_LENGTH_UM, " um micron microns ", 1, 0},
    {SSIO_LENGTH_UM, " \u00C5 \u212B angstrom ", 1e-4, 0},
    {SSIO_LENGTH_UM, " nm ", 1e-3, 0},
    {SSIO_LENGTH_UM, " mm ", 1e3, 0},
    {SSIO_LENGTH_UM, " cm ", 1e4, 0},
    {SSIO_LENGTH_UM, " m ", 1e6, 0},
    {SSIO_TIME_S, " ms ", 1e-3, 0},
    {SSIO_TIME_S, " s sec second seconds ", 1, 0},
    {SSIO_TIME_S, " min mins minute minutes ", 60, 0},
    {SSIO_TIME_S, " h hr hrs hour hours ", 3600, 0},
    {SSIO_TIME_S, " d day days ", 86400, 0},
    {SSIO_TEMPERATURE_C, " C °C degC ", 1, 0},
    {SSIO_TEMPERATURE_C, " K ", 1, -273.15},
    {SSIO_CONCENTRATION_WT_PERCENT, " % wt% wt.% ", 1, 0},
    {SSIO_ANGLE_DEG, " ° deg degree degrees ", 1, 0},
    {SSIO_CYCLES, " cycle cycles ", 1, 0},
    {SSIO_LENGTH_M, " mm ", 1e-3, 0},
    {SSIO_LENGTH_M, " cm ", 1e-2, 0},
    {SSIO_LENGTH_M, " m ", 1, 0},
    {SSIO_LENGTH_M, " km ", 1e3, 0},
    {SSIO_TEMPERATURE_K, " K ", 1, 0},
    {SSIO_TEMPERATURE_K, " C °C degC ", 1, 273.15},
    {SSIO_VOLUME_M3, " m3 m^3 ", 1, 0},
    {SSIO_VOLUME_M3, " Mm3 Mm^3 ", 1e6, 0}, /* a million m³, as volcanologists write it */
    {SSIO_VOLUME_M3, " km3 km^3 ", 1e9, 0},
    {SSIO_GEOLOGICAL_TIME_S, " s ", 1, 0},
    {SSIO_GEOLOGICAL_TIME_S, " yr y a year years ", SURFSIM_YEAR_S, 0},
    {SSIO_GEOLOGICAL_TIME_S, " kyr ky ka ", 1e3 * SURFSIM_YEAR_S, 0},
    {SSIO_GEOLOGICAL_TIME_S, " Myr My Ma ", 1e6 * SURFSIM_YEAR_S, 0},
    {SSIO_GEOLOGICAL_TIME_S, " Gyr Gy Ga ", 1e9 * SURFSIM_YEAR_S, 0},
    {SSIO_STRESS_PA, " Pa ", 1, 0},
    {SSIO_STRESS_PA, " kPa ", 1e3, 0},
    {SSIO_STRESS_PA, " MPa ", 1e6, 0},
    {SSIO_STRESS_PA, " GPa ", 1e9, 0},
};

/* What word processors and other keyboards put in place of the plain signs. */
static const char *const look_alikes[][2] = {
    {"\u00B5", "u"}, {"\u03BC", "u"},  {"\u2212", "-"}, {"\u00A0", " "},
    {"\u202F", " "}, {"\u2009", " "},  {"\u2013", "-"}, {"\u039C", "u"},
    {"\u00BA", "°"}, {"\u2103", "°C"}, {"\u00B3", "3"},
};

/* No replacement is longer than what it replaces. */
static void replace_look_alikes(const char *text, char *plain)
{
    while (*text) {
        size_t i = (unsigned char)*text < 0x80 ? SS_COUNT(look_alikes) : 0;
        while (i < SS_COUNT(look_alikes) &&
               strncmp(text, look_alikes[i][0], strlen(look_alikes[i][0])) != 0)
            i++;
        if (i < SS_COUNT(look_alikes)) {
            plain = stpcpy(plain, look_alikes[i][1]);
            text += strlen(look_alikes[i][0]);
        } else {
            *plain++ = *text++;
        }
    }
    *plain = '\0';
}

static void copy_without_blanks(const char *text, char *copy)
{
    for (; *text; text++)
        if (*text != ' ' && *text != '\t')
            *copy++ = *text;
    *copy = '\0';
}

static const unit *find_unit(ssio_quantity quantity, const char *name)
{
    /* Letter case matters only between milli and mega: mm3 is no Mm3, and Mm no mm. */
    const bool is_mega = quantity == SSIO_VOLUME_M3;
    if (ss_starts_alike(name, "mm") && (strncmp(name, "Mm", 2) == 0) != is_mega)
        return NULL;
    for (size_t i = 0; i < SS_COUNT(units); i++)
        if (units[i].quantity == quantity && ssio_is_listed(units[i].spellings, name))
            return &units[i];
    return NULL;
}

static double convert_speed(double number, char *unit_name)
{
    char *slash = strchr(unit_name, '/');
    if (!slash)
        return number == 0 && !unit_name[0] ? 0 : NAN;
    *slash = '\0';
    const unit *length = find_unit(SSIO_LENGTH_M, unit_name);
    const unit *time = find_unit(SSIO_GEOLOGICAL_TIME_S, slash + 1);
    return length && time ? number * length->scale / time->scale : NAN;
}

/* NaN if the unit is not one of the quantity's. */
static double convert(double number, ssio_quantity quantity, char *unit_name)
{
    if (quantity == SSIO_SPEED_M_PER_S)
        return convert_speed(number, unit_name);
    const bool is_stated_rate = quantity == SSIO_STATED_RATE_UM_PER_S;
    const bool needs_unit = quantity == SSIO_TIME_S || quantity == SSIO_GEOLOGICAL_TIME_S ||
                            quantity == SSIO_TEMPERATURE_K;
    if (!unit_name[0])
        return needs_unit || (is_stated_rate && number != 0) ? NAN : number;
    const bool is_effusion = quantity == SSIO_RATE_M3_PER_S;
    const bool is_per_second = is_stated_rate || is_effusion || quantity == SSIO_RATE_UM_PER_S;
    char *slash = strchr(unit_name, '/');
    if ((is_per_second || quantity == SSIO_RATE_UM_PER_MIN) && slash) {
        *slash = '\0';
        const unit *amount = find_unit(is_effusion ? SSIO_VOLUME_M3 : SSIO_LENGTH_UM, unit_name);
        const unit *time = find_unit(SSIO_TIME_S, slash + 1);
        const double period_s = is_per_second ? 1 : 60;
        return amount && time ? number * amount->scale * (period_s / time->scale) : NAN;
    }
    const unit *found = find_unit(quantity, unit_name);
    return found ? number * found->scale + found->offset : NAN;
}

bool ssio_parse_quantity(const char *text, ssio_quantity quantity, double *value)
{
    char plain[MAX_QUANTITY_BYTES], unit_name[MAX_QUANTITY_BYTES] = "";
    if (strlen(text) >= sizeof plain)
        return false;
    replace_look_alikes(text, plain);
    const char *rest;
    double number;
    if (!ssio_parse_number(plain + strspn(plain, " "), &rest, &number))
        return false;
    copy_without_blanks(rest, unit_name);
    *value = convert(number, quantity, unit_name);
    return isfinite(*value);
}

const char *ssio_quantity_description(ssio_quantity quantity)
{
    static const char *const descriptions[] = {
        [SSIO_PLAIN_NUMBER] = "a finite number",
        [SSIO_LENGTH_UM] = "a finite length, in µm or followed by nm, um, mm, cm or m",
        [SSIO_TIME_S] = "a finite time with its unit (ms, s, min, h or d), such as 30 min",
        [SSIO_TEMPERATURE_C] = "a finite temperature, in °C or followed by K",
        [SSIO_CONCENTRATION_WT_PERCENT] = "a finite concentration in wt%",
        [SSIO_ANGLE_DEG] = "a finite angle in degrees",
        [SSIO_CYCLES] = "a number of cycles",
        [SSIO_RATE_UM_PER_MIN] = "a finite rate, in µm/min or with a unit such as um/h or nm/s",
        [SSIO_RATE_UM_PER_S] = "a finite rate, in µm/s or with a unit such as um/min or nm/s",
        [SSIO_STATED_RATE_UM_PER_S] = "a finite rate with its unit, such as 1 um/min or 5 nm/s",
        [SSIO_LENGTH_M] = "a finite length, in m or followed by cm, m or km",
        [SSIO_TEMPERATURE_K] = "a finite temperature with its unit (K or C), such as 1360 K",
        [SSIO_VOLUME_M3] = "a finite volume, in m³ or followed by m3, Mm3 (million m³) or km3",
        [SSIO_RATE_M3_PER_S] = "a finite rate, in m³/s or with a unit such as m3/h or Mm3/d",
        [SSIO_GEOLOGICAL_TIME_S] = "a finite time with its unit (s, yr, kyr or Myr), such as 2 Myr",
        [SSIO_SPEED_M_PER_S] = "0, or a finite speed with its unit, such as 5 mm/yr or 1e-9 m/s",
        [SSIO_STRESS_PA] = "a finite stress, in Pa or followed by kPa, MPa or GPa",
    };
    return descriptions[quantity];
}
