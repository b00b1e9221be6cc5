/* The rate of any plane in closed form.
 *
 * A plane that etches steadily is a travelling wave: each atom goes as the front passes it, with a
 * fixed lag between the two sublattices. So the order in which an atom's neighbours turn surface
 * and go follows from the normal and the lag alone. The plane's rate is the sum, over the types
 * that the atom passes through, of the type's rate times the front's advance meanwhile; the lag is
 * the one at which both sublattices give the same sum. Lengths are in cubic cells. */
#ifndef SS_WAFER_WET_ETCHANT_WAVE_H
#define SS_WAFER_WET_ETCHANT_WAVE_H

#include "wafer/wet/etchant/site_table.h"

enum {
    SS_WAVE_NEIGHBOURS = 16,
    SS_WAVE_MAX_TERMS = 2 * (2 * SS_WAVE_NEIGHBOURS + 1)
};

/* At this advance of the front, the atom's type falls by `type_step`. */
typedef struct ss_wave_event {
    double advance;
    int type_step;
} ss_wave_event;

/* An atom's life, which ends at advance 0. Each list is sorted, and closed by an infinite event. */
typedef struct ss_wave_atom {
    ss_wave_event fixed[SS_WAVE_NEIGHBOURS + 1];
    ss_wave_event lagging[SS_WAVE_NEIGHBOURS + 1]; /* these shift with the lag */
} ss_wave_atom;

typedef struct ss_wave {
    ss_wave_atom sublattice[2];
    double min_lag, max_lag; /* at these, one sublattice goes without waiting */
    double lag;              /* the last solution, where the next search starts */
} ss_wave;

/* The derivative of a plane's rate by the site rates. A type may appear twice. */
typedef struct ss_wave_gradient {
    int count;
    int type[SS_WAVE_MAX_TERMS];
    double weight[SS_WAVE_MAX_TERMS];
} ss_wave_gradient;

/* `normal` is finite and not zero, of any length. */
void ss_wave_init(ss_wave *wave, const double normal[3]);
/* The plane's rate in µm/min. `gradient` may be NULL. */
double ss_wave_solve(ss_wave *wave, const ss_site_table *table, ss_wave_gradient *gradient);

/* Both of the above in one. */
double ss_plane_rate(const ss_site_table *table, double x, double y, double z);

#endif
