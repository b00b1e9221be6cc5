/* The voxel simulator; docs/architecture.md describes the method. */
#include "wafer/drie/erode.h"
#include "wafer/drie/film.h"
#include "wafer/drie/list.h"
#include "wafer/drie/pool.h"
#include "wafer/drie/rays.h"
#include "wafer/drie/transport.h"
