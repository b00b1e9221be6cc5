/* What every pass's generated source starts with. */
#ifndef BSP_CHECKED
#define BSP_CHECKED 0
#endif
#ifndef BSP_DOUBLE
#define BSP_DOUBLE 0
#endif
#if BSP_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#include "bsp/folds.h"
#include "bsp/hit.h"
#include "bsp/typed.h"
