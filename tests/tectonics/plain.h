/* The tectonic step as the papers give it: one loop for each stage, with the C library's functions.
 */
#ifndef TEST_TECTONIC_PLAIN_H
#define TEST_TECTONIC_PLAIN_H

#include "tectonics/setting.h"
#include "tectonics/snapshot.h"

typedef double matrix[3][3];
#define FOR_COMPONENTS(i, j) for (int n = 0, (i) = 0, (j) = 0; n < 9; n++, (i) = n / 3, (j) = n % 3)

/* How often each branch of the rheology was taken. */
typedef struct branch_counts {
    size_t elastic, sheared, torn, crept;
} branch_counts;

/* What an element's stress depends on in one step. */
typedef struct plain_element {
    const double *fractions;
    matrix rate, strain;
    double temperature_k, dilation, step_s;
} plain_element;

/* Harmonic means. */
void plain_moduli(const ss_tectonic_setting *setting, const double *fractions, double *bulk_pa,
                  double *shear_pa);
/* Gives the viscosity. */
double plain_stress(const ss_tectonic_setting *setting, const plain_element *element, matrix stress,
                    double *plastic_strain, branch_counts *counts);

/* Advances a state whose stress and strain have no turn outstanding, and leaves it so. */
void plain_steps(const ss_tectonic_setting *setting, ss_snapshot *state, uint64_t steps,
                 branch_counts *counts);

#endif
