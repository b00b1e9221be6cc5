#include "wafer/wet/etchant/baths.h"

#include <math.h>

static const char KOH_SOURCE[] =
    "Sato et al. (1998), doi:10.1016/S0924-4247(97)01658-0, second hand: 12 planes at 30, 40 and "
    "50 wt% and 70 °C";
static const char TMAH_SOURCE[] =
    "unconfirmed: 12 planes at 20 wt% and 80 °C, attributed from memory to Sato et al. (1999) and "
    "not checked against the paper";

/* After a change here, write bath_sites.c anew as its first lines say. */
/* clang-format off */
const ss_bath ss_baths[SS_BATHS] = {
    /*    100    110    111    210    211    221    310    311    320    331    530    540 */
    [SS_KOH_30] = {"KOH", KOH_SOURCE, 30, 70,
        {0.797, 1.455, 0.005, 1.561, 1.319, 0.714, 1.456, 1.436, 1.543, 1.160, 1.556, 1.512}},
    [SS_KOH_40] = {"KOH", KOH_SOURCE, 40, 70,
        {0.599, 1.293, 0.009, 1.233, 0.950, 0.544, 1.088, 1.067, 1.287, 0.800, 1.280, 1.287}},
    [SS_KOH_50] = {"KOH", KOH_SOURCE, 50, 70,
        {0.539, 0.870, 0.009, 0.959, 0.631, 0.322, 0.757, 0.746, 1.013, 0.489, 1.033, 0.914}},
    [SS_TMAH_20] = {"TMAH", TMAH_SOURCE, 20, 80,
        {0.603, 1.114, 0.017, 1.154, 1.132, 1.142, 1.184, 1.223, 1.211, 1.099, 1.097, 1.135}},
    [SS_ISOTROPIC] = {"isotropic", "an ideal etchant with one rate for all planes", NAN, NAN,
        {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}},
};
/* clang-format on */

void ss_bath_planes(int bath, surfsim_plane_rate planes[SS_STANDARD_PLANES])
{
    for (int i = 0; i < SS_STANDARD_PLANES; i++)
        planes[i] = ss_standard_plane(i, ss_baths[bath].rate_um_per_min[i]);
}
