#include "wafer/wet/etchant/planes.h"

#include "core/error.h"
#include "wafer/crystal.h"

#include <stdlib.h>

enum {
    MIN_PLANES = 3,
    MAX_PLANES = 1000,
    MAX_INDEX = 9999
};
/* Far wider than any bath, and far inside the range of the automaton's floats. */
static const double MIN_RATE_UM_PER_MIN = 1e-9, MAX_RATE_UM_PER_MIN = 1e6;
static const double MAX_ANISOTROPY = 1e6;

surfsim_plane_rate ss_standard_plane(int index, double rate_um_per_min)
{
    static const int indices[SS_STANDARD_PLANES][3] = {{1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {2, 1, 0},
                                                       {2, 1, 1}, {2, 2, 1}, {3, 1, 0}, {3, 1, 1},
                                                       {3, 2, 0}, {3, 3, 1}, {5, 3, 0}, {5, 4, 0}};
    const int *hkl = indices[index];
    return (surfsim_plane_rate){hkl[0], hkl[1], hkl[2], rate_um_per_min};
}

surfsim_plane_rate ss_plane_reduced(surfsim_plane_rate plane)
{
    const int h = abs(plane.h), k = abs(plane.k), l = abs(plane.l);
    const int high = SS_MAX(h, SS_MAX(k, l)), low = SS_MIN(h, SS_MIN(k, l));
    const int factor = SS_MAX(ss_common_divisor(h, k, l), 1);
    return (surfsim_plane_rate){high / factor, (h + k + l - high - low) / factor, low / factor,
                                plane.rate_um_per_min};
}

const surfsim_plane_rate *ss_planes_find(const surfsim_plane_rate *planes, size_t count,
                                         surfsim_plane_rate wanted)
{
    wanted = ss_plane_reduced(wanted);
    for (size_t i = 0; i < count; i++) {
        const surfsim_plane_rate plane = ss_plane_reduced(planes[i]);
        if (plane.h == wanted.h && plane.k == wanted.k && plane.l == wanted.l)
            return &planes[i];
    }
    return NULL;
}

bool ss_plane_is_principal(surfsim_plane_rate plane)
{
    return ss_plane_reduced(plane).h == 1;
}

static surfsim_status check_plane(surfsim_context *ctx, const surfsim_plane_rate *planes, size_t i)
{
    const surfsim_plane_rate p = planes[i];
    const int high = SS_MAX(p.h, SS_MAX(p.k, p.l)), low = SS_MIN(p.h, SS_MIN(p.k, p.l));
    if (high > MAX_INDEX || low < -MAX_INDEX || (high == 0 && low == 0))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "(%d %d %d) is no plane: the indices must lie within ±%d, and not all be 0",
                       p.h, p.k, p.l, MAX_INDEX);
    if (!(p.rate_um_per_min >= MIN_RATE_UM_PER_MIN && p.rate_um_per_min <= MAX_RATE_UM_PER_MIN))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the rate of (%d %d %d) is %g; it must be from %g to %g µm/min", p.h, p.k,
                       p.l, p.rate_um_per_min, MIN_RATE_UM_PER_MIN, MAX_RATE_UM_PER_MIN);
    const surfsim_plane_rate *twin = ss_planes_find(planes, i, p);
    if (twin)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "(%d %d %d) and (%d %d %d) are the same plane in silicon; give it one rate",
                       twin->h, twin->k, twin->l, p.h, p.k, p.l);
    return SURFSIM_OK;
}

surfsim_status ss_planes_check(surfsim_context *ctx, const surfsim_plane_rate *planes, size_t count)
{
    if (count < MIN_PLANES || count > MAX_PLANES)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "an etchant needs the rates of %d to %d different planes, best with (100), "
                       "(110) and (111) among them; this one has %zu",
                       MIN_PLANES, MAX_PLANES, count);
    double slowest = MAX_RATE_UM_PER_MIN, fastest = 0;
    for (size_t i = 0; i < count; i++) {
        SS_TRY(check_plane(ctx, planes, i));
        slowest = SS_MIN(slowest, planes[i].rate_um_per_min);
        fastest = SS_MAX(fastest, planes[i].rate_um_per_min);
    }
    if (fastest > MAX_ANISOTROPY * slowest)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the plane rates run from %g to %g µm/min; they may differ by a factor of "
                       "%g at most",
                       slowest, fastest, MAX_ANISOTROPY);
    for (int i = 0; i < SS_PRINCIPAL_PLANES; i++) {
        const surfsim_plane_rate p = ss_standard_plane(i, 0);
        if (!ss_planes_find(planes, count, p))
            ss_warn(ctx,
                    "the etchant has no measured rate for (%d%d%d), which shapes most etches; "
                    "it is guessed from the proportions of KOH",
                    p.h, p.k, p.l);
    }
    return SURFSIM_OK;
}
