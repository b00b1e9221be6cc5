/* The voxel simulator; docs/architecture.md describes the method. */

/* A test sets this, for the widest vectors and no instructions of a particular CPU. */
#ifndef AS_ON_OTHER_CPUS
#define WIDE_FITS_REGISTERS
#endif

#include "wafer/drie/erode.h"
#include "wafer/drie/film.h"
#include "wafer/drie/list.h"
#include "wafer/drie/pool.h"
#include "wafer/drie/rays.h"
#include "wafer/drie/transport.h"
