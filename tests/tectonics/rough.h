/* A tectonic model that uses every part of a step: an uneven mesh, three mixed rocks, random
 * fields. */
#ifndef TEST_TECTONIC_ROUGH_H
#define TEST_TECTONIC_ROUGH_H

#include "models.h"

/* Of the first `element_count` elements of a grid of 2 km cells. */
void rough_case(model_case *out, uint32_t element_count);
void release_rough_case(model_case *c);

#endif
