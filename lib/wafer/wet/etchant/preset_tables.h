/* The site rates of the measured baths. */
#ifndef SS_WAFER_WET_ETCHANT_PRESET_TABLES_H
#define SS_WAFER_WET_ETCHANT_PRESET_TABLES_H

#include <surfsim/etchant.h>

typedef struct ss_preset_table {
    const surfsim_site_rate *sites;
    size_t count;
} ss_preset_table;

extern const ss_preset_table ss_preset_tables[];

#endif
