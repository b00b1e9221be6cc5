/* Numbers with units, such as "1.5 h". */
#ifndef SSIO_RECIPE_UNITS_H
#define SSIO_RECIPE_UNITS_H

#include <stdbool.h>

typedef enum ssio_quantity {
    SSIO_PLAIN_NUMBER,
    SSIO_LENGTH_UM,
    SSIO_TIME_S, /* its unit cannot be left out */
    SSIO_TEMPERATURE_C,
    SSIO_CONCENTRATION_WT_PERCENT,
    SSIO_ANGLE_DEG,
    SSIO_CYCLES,
    SSIO_RATE_UM_PER_MIN,
    SSIO_RATE_UM_PER_S,
    SSIO_STATED_RATE_UM_PER_S, /* needs its unit, unless it is 0 */
    SSIO_LENGTH_M,
    SSIO_TEMPERATURE_K, /* its unit cannot be left out */
    SSIO_VOLUME_M3,
    SSIO_RATE_M3_PER_S,
    SSIO_GEOLOGICAL_TIME_S, /* its unit cannot be left out */
    SSIO_SPEED_M_PER_S,     /* needs its unit, unless it is 0 */
    SSIO_STRESS_PA
} ssio_quantity;

/* Converts to the unit in the quantity's name. False unless the result is finite. */
bool ssio_parse_quantity(const char *text, ssio_quantity quantity, double *value);

/* What is accepted, in words that follow "it must be". */
const char *ssio_quantity_description(ssio_quantity quantity);

#endif
