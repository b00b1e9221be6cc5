/* The formats of printf: checked when a pass is compiled, and applied on the host. */
#ifndef SS_BSP_FORMAT_H
#define SS_BSP_FORMAT_H

#include "bsp/syntax.h"

typedef struct bsp_conversion {
    const char *start, *end; /* from the % to past its letter */
    size_t flags_length;     /* the %, flags, width and precision */
    bool is_long;
    char letter; /* 0 if it is none that is supported */
} bsp_conversion;

/* Finds the next conversion in `text`, passing over %%. */
bool ss_bsp_next_conversion(const char *text, bsp_conversion *out);
/* Floating-point values are the bits of a double, or else of a float. */
void ss_bsp_apply_format(const surfsim_context *ctx, const char *format, const uint64_t *values,
                         bool has_double, char *out, size_t room);

#endif
