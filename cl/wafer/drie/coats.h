/* The elements with their coats, and the rates that act on them. */
#ifndef SS_CL_DRIE_COATS_H
#define SS_CL_DRIE_COATS_H

#include "wafer/drie/shape.h"

typedef struct coated_surface {
    global const ss_element *elements;
    global ss_coat *coats;
    global const ss_rate *rates; /* a row for each layer, then the film's */
    uint layer_count;
} coated_surface;

#define COATED_PARAMETERS                                                                          \
    global const ss_element *elements, global ss_coat *coats, global const ss_rate *rates,         \
        uint layer_count
#define COATED_SURFACE(name) const coated_surface name = {elements, coats, rates, layer_count}

INLINE ss_rate rate_of(const coated_surface *surface, uint e)
{
    return surface->rates[surface->elements[e].layer];
}

INLINE ss_rate film_rate(const coated_surface *surface)
{
    return surface->rates[surface->layer_count];
}

#endif
