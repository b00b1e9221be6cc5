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

/* Raises each type to the rate of those with one more neighbour, and so of all that dominate it. */
static void make_monotone(double *rate)
{
    for (int type = SS_SITE_TYPES - 1; type >= 0; type--) {
        const ss_site_counts counts = ss_site_counts_of(type);
        if (counts.n1 < 3)
            rate[type] = SS_MAX(rate[type], rate[type + SS_SITE_FIRST]);
        if (counts.n1_bulk < 3)
            rate[type] = SS_MAX(rate[type], rate[type + SS_SITE_FIRST_BULK]);
        if (counts.n2 < 12)
            rate[type] = SS_MAX(rate[type], rate[type + SS_SITE_SECOND]);
        if (counts.n2_bulk < 12)
            rate[type] = SS_MAX(rate[type], rate[type + SS_SITE_SECOND_BULK]);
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
    make_monotone(rate);
}
