/* The numbers of a recipe that a fit varies. */
#ifndef SSIO_FIT_UNKNOWNS_H
#define SSIO_FIT_UNKNOWNS_H

#include "io/fit/model.h"

typedef struct ssio_unknown {
    char key[SSIO_KEY_BYTES];
    char origin[2 * SSIO_KEY_BYTES]; /* of its node, if the recipe had none */
    ssio_fittable kind;              /* with the bounds that hold for this fit */
    double start;
    /* A number, or the two ends of a ramp. These keep their ratio, and the larger is the value. */
    ssio_node *nodes[2];
    double shares[2];
} ssio_unknown;

/* Puts the path of "KEY" or "KEY=LOW..HIGH" in `key`. */
void ssio_unknown_name(ssio_unknown *unknown, const char *request);
/* Once `key` and `kind` are set: finds the number in the tree, or adds it there, and settles its
 * bounds and its start. The tree may then point into `unknown`. Messages need no place. */
surfsim_status ssio_unknown_bind(surfsim_context *ctx, ssio_unknown *unknown, const char *request,
                                 ssio_node *root);
bool ssio_unknowns_overlap(const ssio_unknown *one, const ssio_unknown *other);

/* The value whose logarithm is `x`, rounded as the recipe will hold it. */
double ssio_unknown_value(const ssio_unknown *unknown, double x);
/* Writes that into the tree. */
surfsim_status ssio_unknown_set(surfsim_context *ctx, const ssio_unknown *unknown, double x);

#endif
