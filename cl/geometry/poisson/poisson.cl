/* Screened Poisson reconstruction. One program, since each costs half a second to compile. A kernel
 * takes `count` of its items, from `from` on. */
#include "geometry/poisson/contour.h"
#include "geometry/poisson/patches.h"
#include "geometry/poisson/relax.h"
