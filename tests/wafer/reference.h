/* The automaton as plainly as it can be written: a dense crystal, doubles, and one removal at a
 * time from a heap. The wafer is (100) with x along [010] and periodic sides. */
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include "wafer/etching.h"

typedef struct reference_site {
    bool present, etches;
    double left, since, rate; /* occupation at time `since`, and cells a minute */
} reference_site;

/* Sites have crystal coordinates X (up), Y and Z, in quarter cells from the window's centre. */
typedef struct reference {
    int low_x, high_x, period;
    reference_site *sites;
    size_t removed; /* below the wafer's face */
} reference;

bool reference_is_site(int x, int y, int z);
double reference_height(int x);
/* Y and Z wrap round. */
reference_site *reference_at(const reference *crystal, int x, int y, int z);

/* Etches the square, so far unetched, masked wafer. Release `sites` with test_free. */
reference reference_etch(surfsim_wafer *wafer, const surfsim_etchant *etchant, double minutes);

#endif
