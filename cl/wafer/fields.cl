/* The kernels on distance fields. They are one program, since even a cached one takes PoCL 40 ms.
 */
#include "wafer/sampling.h"
#include "wafer/shaping.h"
#include "wafer/surface.h"
