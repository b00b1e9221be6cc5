/* The numbers of a summary, under dotted names. */
#ifndef SSIO_SWEEP_FLATTEN_H
#define SSIO_SWEEP_FLATTEN_H

#include "io/report.h"

/* `name` is like "openings.2.depth_um", with lists counted from 1. `value` has `length` bytes: a
 * number, true or false, or none for null. */
typedef surfsim_status ssio_figure_fn(void *user, const char *name, const char *value,
                                      size_t length);

/* `members` is the text of an ssio_json. Its strings are passed over. */
surfsim_status ssio_flatten_json(const char *members, ssio_figure_fn *visit, void *user);

#endif
