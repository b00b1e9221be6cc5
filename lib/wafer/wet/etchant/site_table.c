#include "wafer/wet/etchant/site_table.h"

#include "core/error.h"

int ss_site_type(ss_site_counts counts)
{
    return counts.n1 * SS_SITE_FIRST + counts.n1_bulk * SS_SITE_FIRST_BULK +
           counts.n2 * SS_SITE_SECOND + counts.n2_bulk * SS_SITE_SECOND_BULK;
}

ss_site_counts ss_site_counts_of(int type)
{
    return (ss_site_counts){type / SS_SITE_FIRST, type % SS_SITE_FIRST / SS_SITE_FIRST_BULK,
                            type % SS_SITE_FIRST_BULK / SS_SITE_SECOND, type % SS_SITE_SECOND};
}

bool ss_site_dominates(int type, int other)
{
    const ss_site_counts a = ss_site_counts_of(type), b = ss_site_counts_of(other);
    return a.n1 >= b.n1 && a.n1_bulk >= b.n1_bulk && a.n2 >= b.n2 && a.n2_bulk >= b.n2_bulk;
}

static int type_of_entry(const surfsim_site_rate *entry)
{
    return ss_site_type(
        (ss_site_counts){entry->first_surface + entry->first_bulk, entry->first_bulk,
                         entry->second_surface + entry->second_bulk, entry->second_bulk});
}

/* The highest rate among the types with one more neighbour, or 0. */
static double inherited_rate(const ss_site_table *table, int type)
{
    const double *rate = table->rate_um_per_min + type;
    const ss_site_counts counts = ss_site_counts_of(type);
    const double n1 = counts.n1 < 3 ? rate[SS_SITE_FIRST] : 0;
    const double n1_bulk = counts.n1_bulk < 3 ? rate[SS_SITE_FIRST_BULK] : 0;
    const double n2 = counts.n2 < 12 ? rate[SS_SITE_SECOND] : 0;
    const double n2_bulk = counts.n2_bulk < 12 ? rate[SS_SITE_SECOND_BULK] : 0;
    return SS_MAX(SS_MAX(n1, n1_bulk), SS_MAX(n2, n2_bulk));
}

void ss_site_table_make_monotone(ss_site_table *table)
{
    for (int type = SS_SITE_TYPES - 1; type >= 0; type--) {
        const double inherited = inherited_rate(table, type);
        table->rate_um_per_min[type] = SS_MAX(table->rate_um_per_min[type], inherited);
    }
}

void ss_site_table_fill(ss_site_table *table, const surfsim_site_rate *entries, size_t count)
{
    double *rate = table->rate_um_per_min;
    double slowest = entries[0].rate_um_per_min;
    for (size_t i = 1; i < count; i++)
        slowest = SS_MIN(slowest, entries[i].rate_um_per_min);
    for (int type = 0; type < SS_SITE_TYPES; type++)
        rate[type] = slowest;
    for (size_t i = 0; i < count; i++) {
        const int type = type_of_entry(&entries[i]);
        rate[type] = SS_MAX(rate[type], entries[i].rate_um_per_min);
    }
    ss_site_table_make_monotone(table);
}

size_t ss_site_table_list(ss_site_table *table, surfsim_site_rate entries[SS_SITE_TYPES])
{
    size_t count = 0;
    for (int type = SS_SITE_TYPES - 1; type >= 0; type--) {
        double *rate = &table->rate_um_per_min[type];
        const double inherited = inherited_rate(table, type);
        if (*rate <= inherited * (1 + 1e-5)) {
            *rate = inherited;
            continue;
        }
        const ss_site_counts c = ss_site_counts_of(type);
        entries[count++] =
            (surfsim_site_rate){c.n1 - c.n1_bulk, c.n1_bulk, c.n2 - c.n2_bulk, c.n2_bulk, *rate};
    }
    return count;
}

void ss_site_table_scale(ss_site_table *table, double factor)
{
    for (int type = 0; type < SS_SITE_TYPES; type++)
        table->rate_um_per_min[type] *= factor;
}

static bool counts_fit(int surface, int bulk, int most)
{
    return surface >= 0 && bulk >= 0 && surface <= most - bulk;
}

surfsim_status ss_sites_check(surfsim_context *ctx, const surfsim_site_rate *entries, size_t count)
{
    if (!entries)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "site_count is %zu, but sites is NULL", count);
    for (size_t i = 0; i < count; i++) {
        const surfsim_site_rate e = entries[i];
        if (!counts_fit(e.first_surface, e.first_bulk, 3) ||
            !counts_fit(e.second_surface, e.second_bulk, 12))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "site (%d, %d, %d, %d) cannot exist: a surface atom has 0 to 3 first "
                           "and 0 to 12 second neighbours",
                           e.first_surface, e.first_bulk, e.second_surface, e.second_bulk);
        if (!(e.rate_um_per_min >= 1e-15 && e.rate_um_per_min <= 1e15))
            return ss_fail(
                ctx, SURFSIM_ERR_ARGUMENT,
                "the rate of site (%d, %d, %d, %d) is %g; it must be from 1e-15 to 1e15 µm/min",
                e.first_surface, e.first_bulk, e.second_surface, e.second_bulk, e.rate_um_per_min);
    }
    return SURFSIM_OK;
}
