/* Screened Poisson reconstruction. One program, since each costs half a second to compile. */
#include "geometry/poisson/contour.h"
#include "geometry/poisson/patches.h"
#include "geometry/poisson/relax.h"
