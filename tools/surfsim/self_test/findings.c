#include "cases.h"

#include <math.h>
#include <stdio.h>

void add_check(findings *found, const char *what, double measured, double expected,
               double tolerance)
{
    if (found->check_count == MAX_CHECKS)
        return;
    check *added = &found->checks[found->check_count++];
    *added = (check){.measured = measured, .expected = expected, .tolerance = tolerance};
    snprintf(added->what, sizeof added->what, "%s", what);
}

/* The steps of FNV-1a. */
void add_bits(findings *found, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        found->digest = (found->digest ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
}

/* The cases read only numbers of 4 bytes, and doubles. */
void add_view(findings *found, const surfsim_view *view)
{
    const int64_t count = view->shape[0] * view->shape[1] * view->shape[2] * view->components;
    add_bits(found, view->data, (size_t)count * (view->type == SURFSIM_FLOAT64 ? 8 : 4));
}

double farther(double a, double b, double expected)
{
    return isnan(a) || fabs(a - expected) > fabs(b - expected) ? a : b;
}
