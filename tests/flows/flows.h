/* Shorthand for flows of many steps, on top of wafer/etching.h. */
#ifndef TEST_FLOWS_H
#define TEST_FLOWS_H

#include "wafer/etching.h"

#define TOP SURFSIM_SIDE_TOP
#define BOTTOM SURFSIM_SIDE_BOTTOM
#define BOTH SURFSIM_SIDE_BOTH
#define GAS (-1)

/* Takes out of a layer what `hollow` is negative in. Its coordinates are the
 * layout's, in µm. */
typedef double hollow_fn(double x, double y, double z);
void hollow_out(surfsim_wafer *wafer, size_t layer, hollow_fn *hollow);

/* A mask that is open from x0 to x1, all along y. */
void open_trench(surfsim_wafer *wafer, const char *material, double thickness, double x0, double x1,
                 surfsim_side side);
void deposit(surfsim_wafer *wafer, const char *material, double thickness, surfsim_side side);

/* Cycles of 2 µm, with little lag and no wear of films. */
void bosch(surfsim_wafer *wafer, double depth, surfsim_side side);
/* Etches one material for as long as an open face takes to lose `depth`. */
void etch_all_round(surfsim_wafer *wafer, const char *material, double depth, surfsim_side side);
void etch_straight(surfsim_wafer *wafer, const char *material, double depth, surfsim_side side);

/* How far from a point, along a unit vector, the layer first changes; NaN if beyond `limit`. */
double distance_to_change(surfsim_wafer *wafer, const double from[3], const double direction[3],
                          double limit);
/* The same along x and along z; a negative limit looks the other way. */
double change_along_x(surfsim_wafer *wafer, double x, double z, double limit);
double change_along_z(surfsim_wafer *wafer, double x, double z, double limit);

/* The first opening, and how many there are. */
size_t count_openings(surfsim_wafer *wafer, surfsim_opening *first);
/* The largest loose piece, and how many there are. */
size_t count_pieces(surfsim_wafer *wafer, surfsim_piece *first);

#endif
