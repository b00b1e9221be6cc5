/* The rate of every type of surface atom. */
#ifndef SS_WAFER_WET_ETCHANT_SITE_TABLE_H
#define SS_WAFER_WET_ETCHANT_SITE_TABLE_H

#include <surfsim/etchant.h>

/* A type is an index; these are the steps in it of one more neighbour of each kind. */
enum {
    SS_SITE_SECOND_BULK = 1,
    SS_SITE_SECOND = 13 * SS_SITE_SECOND_BULK,
    SS_SITE_FIRST_BULK = 13 * SS_SITE_SECOND,
    SS_SITE_FIRST = 4 * SS_SITE_FIRST_BULK,
    SS_SITE_TYPES = 4 * SS_SITE_FIRST
};

/* First and second neighbours: in all, and those in the bulk. */
typedef struct ss_site_counts {
    int n1, n1_bulk, n2, n2_bulk;
} ss_site_counts;

typedef struct ss_site_table {
    double rate_um_per_min[SS_SITE_TYPES];
} ss_site_table;

int ss_site_type(ss_site_counts counts);
ss_site_counts ss_site_counts_of(int type);

/* True if `type` has at least the neighbours of `other`, and so may not etch faster. */
bool ss_site_dominates(int type, int other);

surfsim_status ss_sites_check(surfsim_context *ctx, const surfsim_site_rate *entries, size_t count);
/* Follows the rule given at surfsim_site_rate. The entries, one at least, have passed the check. */
void ss_site_table_fill(ss_site_table *table, const surfsim_site_rate *entries, size_t count);
/* The reverse: lists the types that are faster than all that dominate them, and counts them.
 * Differences too small to matter, such as the fit leaves, are levelled in the table too. */
size_t ss_site_table_list(ss_site_table *table, surfsim_site_rate entries[SS_SITE_TYPES]);

/* Raises each type to the rate of the fastest that dominates it. */
void ss_site_table_make_monotone(ss_site_table *table);
void ss_site_table_scale(ss_site_table *table, double factor);

#endif
