/* Dates with the year first, the only order that cannot be misread. */
#ifndef SSIO_TABLE_DATE_H
#define SSIO_TABLE_DATE_H

/* Seconds from a fixed day, for 2006-07-14, 2006/7/14 9:30 or 2006-07-14T23:30:00.5+02:00; or NaN.
 * A time without a zone is in UTC. */
double ssio_parse_date_s(const char *text);

#endif
