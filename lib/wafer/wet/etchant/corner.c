/* Corners are bevelled by the fast high-index planes, so all but the principal planes are scaled by
 * one factor and fitted again. A fit's result can jump with the factor, so once two fits lie either
 * side of the ratio they are blended, which is continuous and keeps the rates monotone. */
#include "wafer/wet/etchant/corner.h"

#include "core/error.h"
#include "wafer/wet/etchant/fit.h"
#include "wafer/wet/etchant/undercut.h"
#include "wafer/wet/etchant/wave.h"

#include <math.h>
#include <stdlib.h>

static const double MIN_SCALE = 0.5, MAX_SCALE = 2;
static const double TOLERANCE = 2e-4;

typedef struct search {
    ss_fit_params fit;
    double wanted, unadjusted;
    double rate_111_um_per_min;
    ss_site_table short_of, beyond;
} search;

static surfsim_status fit_beyond(surfsim_context *ctx, search *s, double scale, double *ratio)
{
    s->fit.minor_scale = scale;
    SS_TRY(ss_fit(ctx, &s->fit, &s->beyond));
    *ratio = ss_corner_undercut(&s->beyond);
    return SURFSIM_OK;
}

static bool is_beyond(const search *s, double ratio)
{
    return (ratio - s->wanted) * (s->wanted - s->unadjusted) >= 0;
}

static surfsim_status refuse(surfsim_context *ctx, search *s, double scale, double ratio)
{
    double other;
    SS_TRY(fit_beyond(ctx, s, scale == MIN_SCALE ? MAX_SCALE : MIN_SCALE, &other));
    const double lowest = fmin(s->unadjusted, scale == MIN_SCALE ? ratio : other);
    const double highest = fmax(s->unadjusted, scale == MIN_SCALE ? other : ratio);
    return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                   "corner_undercut is %g; this etchant can be adjusted from %.2f to %.2f, and "
                   "its plane rates give %.2f",
                   s->wanted, ceil(100 * lowest) / 100, floor(100 * highest) / 100, s->unadjusted);
}

static surfsim_status bracket(surfsim_context *ctx, search *s)
{
    /* The ratio is nearly proportional to the factor, so the first try overshoots a little. */
    double scale = pow(s->wanted / s->unadjusted, 1.25);
    for (;;) {
        double ratio;
        scale = fmin(fmax(scale, MIN_SCALE), MAX_SCALE);
        SS_TRY(fit_beyond(ctx, s, scale, &ratio));
        if (is_beyond(s, ratio))
            return SURFSIM_OK;
        if (scale == MIN_SCALE || scale == MAX_SCALE)
            return refuse(ctx, s, scale, ratio);
        s->short_of = s->beyond;
        scale *= scale;
    }
}

/* Slows the atoms of (111) terraces, which no other type dominates. */
static void slow_111_to(ss_site_table *table, double rate_um_per_min)
{
    for (int round = 0; round < 50; round++) {
        const double factor = rate_um_per_min / ss_plane_rate(table, 1, 1, 1);
        if (factor > 1 - TOLERANCE)
            return;
        for (int type = 0; type < SS_SITE_TYPES; type++)
            if (ss_site_counts_of(type).n1_bulk == 3)
                table->rate_um_per_min[type] *= factor;
    }
}

static void blend(const search *s, ss_site_table *middle)
{
    for (int type = 0; type < SS_SITE_TYPES; type++)
        middle->rate_um_per_min[type] =
            (s->short_of.rate_um_per_min[type] + s->beyond.rate_um_per_min[type]) / 2;
    /* (111) waits for two atoms in turn, so a blend can etch it faster than either fit does. */
    slow_111_to(middle, s->rate_111_um_per_min);
}

static surfsim_status bisect(surfsim_context *ctx, search *s, ss_site_table *middle)
{
    for (int round = 0; round < 40; round++) {
        blend(s, middle);
        const double ratio = ss_corner_undercut(middle);
        if (fabs(ratio / s->wanted - 1) < TOLERANCE)
            break;
        *(is_beyond(s, ratio) ? &s->beyond : &s->short_of) = *middle;
        SS_TRY(ss_allow_cancel(ctx));
    }
    return SURFSIM_OK;
}

surfsim_status ss_match_corner(surfsim_context *ctx, const surfsim_plane_rate *planes, size_t count,
                               double ratio, ss_site_table *table)
{
    const double unadjusted = ss_corner_undercut(table);
    if (fabs(unadjusted / ratio - 1) < TOLERANCE)
        return SURFSIM_OK;
    search *s;
    SS_TRY(SS_ALLOC(ctx, s, 1));
    s->fit = (ss_fit_params){.planes = planes, .plane_count = count, .start = table};
    s->wanted = ratio;
    s->unadjusted = unadjusted;
    s->rate_111_um_per_min = ss_plane_rate(table, 1, 1, 1);
    s->short_of = *table;
    surfsim_status status = bracket(ctx, s);
    if (status == SURFSIM_OK)
        status = bisect(ctx, s, table);
    free(s);
    return status;
}
