/* Fields: the arrays that a simulator lends to its caller. */
#ifndef SURFSIM_FIELD_H
#define SURFSIM_FIELD_H

#include <surfsim/context.h>

typedef enum surfsim_type {
    SURFSIM_FLOAT32 = 1,
    SURFSIM_INT16 = 2,
    SURFSIM_UINT32 = 3,
    SURFSIM_FLOAT64 = 4,
    SURFSIM_INT32 = 5,
    SURFSIM_INT8 = 6,
    SURFSIM_UINT8 = 7,
    SURFSIM_UINT16 = 8,
    SURFSIM_INT64 = 9,
    SURFSIM_UINT64 = 10
} surfsim_type;

/** The fields of one simulator, for surfsim_pass_run_on. It lives as long as the simulator. */
typedef struct surfsim_fields surfsim_fields;

typedef struct surfsim_field_info {
    size_t size;
    char name[64];
    int32_t stored;   /**< nonzero: part of the state. Zero: derived on the device when mapped */
    int32_t writable; /**< nonzero if a pass may change it */
} surfsim_field_info;

/** A field on loan: no copy where host and device share memory, one transfer elsewhere.
 * Element (i, j, k) is at index i + shape[0] * (j + shape[1] * k). */
typedef struct surfsim_view {
    size_t size;
    const void *data; /**< valid until unmapped; until then a step gives SURFSIM_ERR_BUSY */
    int64_t shape[3];
    double origin[3];  /**< the centre of element (0, 0, 0): in µm on a wafer, otherwise in m */
    double spacing[3]; /**< likewise, and may be negative; 0 along an axis that is not a direction
                          in space */
    int32_t type;      /**< a surfsim_type */
    int32_t components;
} surfsim_view;

#endif
