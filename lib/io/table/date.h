/* Dates as programs and spreadsheets write them. */
#ifndef SSIO_TABLE_DATE_H
#define SSIO_TABLE_DATE_H

#include "io/table/csv.h"

/* Of a date such as 04/07/2006. */
typedef enum ssio_date_order {
    SSIO_DAY_FIRST,
    SSIO_MONTH_FIRST,
    SSIO_EITHER_FIRST
} ssio_date_order;

/* Seconds from a fixed day, or NaN. The date is as in 2006-07-14, 14.07.2006, 14 Jul 2006 or
 * 14/07/2006, and a time such as 9:30 PM or T23:30:00.5+02:00 may follow; without a zone it is in
 * UTC. With SSIO_EITHER_FIRST, a date for which the order matters is NaN. */
double ssio_parse_date_s(const char *text, ssio_date_order order);

/* The order in which more of the column's cells are dates. */
surfsim_status ssio_find_date_order(surfsim_context *ctx, ssio_csv body, int column,
                                    ssio_date_order *out);

#endif
