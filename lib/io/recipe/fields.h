/* Reads a map of a recipe against a table of its keys. */
#ifndef SSIO_RECIPE_FIELDS_H
#define SSIO_RECIPE_FIELDS_H

#include "io/recipe/tree.h"
#include "io/recipe/units.h"

typedef enum ssio_range {
    SSIO_ANY_SIGN,
    SSIO_NOT_NEGATIVE,
    SSIO_POSITIVE,
    SSIO_POSITIVE_OR_INFINITE,
    SSIO_EXPONENT, /* 1 or more, or infinite */
    SSIO_FRACTION  /* 0 to 1 */
} ssio_range;

/* Lets a number be given as {from: a, to: b}. A table with such keys is read once for each end. */
typedef struct ssio_ramp_pass {
    int end;    /* 0 takes `from`, and 1 `to` */
    bool found; /* set once a number is so given */
} ssio_ramp_pass;

bool ssio_is_ramp(const ssio_node *node);

/* A table of these ends with a NULL name. */
typedef struct ssio_choice {
    const char *name;
    int32_t value;
} ssio_choice;

/* NULL if no choice has the value. */
const char *ssio_choice_name(const ssio_choice *choices, int32_t value);

/* One key. Exactly one of the targets is set; an absent key leaves it as it was. */
typedef struct ssio_field {
    const char *key;

    double *number;
    int32_t *integer; /* a whole number, or the value of one of `choices` */
    bool *flag;
    const char **text;      /* lives as long as the tree */
    const ssio_node **list; /* these two take an empty value for an absent key */
    const ssio_node **map;
    const ssio_node **node; /* any value, which the caller reads */

    const ssio_choice *choices;
    size_t count; /* for a list of exactly this many numbers or integers */
    ssio_quantity quantity;
    ssio_range range;
    ssio_ramp_pass *ramp; /* for a single number */
    bool required;
} ssio_field;

/* An unknown key is refused, with the nearest suggested. An empty node reads as an empty map. */
surfsim_status ssio_read_fields(surfsim_context *ctx, const ssio_node *map,
                                const ssio_field *fields, size_t count);

/* Reads one node, which messages call `field->key`. */
surfsim_status ssio_read_field(surfsim_context *ctx, const ssio_node *node,
                               const ssio_field *field);

/* Reads a whole number of `steps`, which is their name in the plural, or a time with its unit.
 * NULL for `steps`, or SSIO_PLAIN_NUMBER for `time`, rules that form out. */
surfsim_status ssio_read_steps_or_time(surfsim_context *ctx, const ssio_node *node,
                                       const char *steps, ssio_quantity time, double *value,
                                       bool *counts_steps);

/* Finds which of `keys`, a list that ends with NULL, the map gives; it must give exactly one. One
 * that an override gives displaces those of the file. */
surfsim_status ssio_read_one_of(surfsim_context *ctx, const ssio_node *map, const char *const *keys,
                                const ssio_node **given);

#endif
