/* DXF files written in a test. "0 LINE 10 1.5" stands for four lines. */
#ifndef TEST_MASKS_DXF_TEXT_H
#define TEST_MASKS_DXF_TEXT_H

#include "io/mask_file.h"

/* Its ENTITIES, if they come next, start on line 15: the first entity's type is on line 16. */
#define DXF_HEADER_IN(units) "0 SECTION 2 HEADER 9 $INSUNITS 70 " #units " 0 ENDSEC "
#define DXF_ENTITIES(words) "0 SECTION 2 ENTITIES " words " 0 ENDSEC 0 EOF"
#define DXF_BLOCKS(words) "0 SECTION 2 BLOCKS " words " 0 ENDSEC "

/* Appends to the file being written. */
__attribute__((format(printf, 1, 2))) void dxf_put(const char *format, ...);
/* Starts the entities of a file in µm. */
void dxf_start(void);
void dxf_put_line(double x0, double y0, double x1, double y1);
void dxf_put_box(double x0, double y0, double x1, double y1);

/* What the last read gave. */
extern ssio_shapes dxf_shapes;
/* These read the file and start afresh. dxf_finish first closes what dxf_start began. */
surfsim_status dxf_read(ssio_dxf_choice choice);
surfsim_status dxf_finish(void);
/* Whether any of dxf_shapes covers the point, by the nonzero rule. */
bool dxf_covers(double x, double y);
int dxf_teardown(void **state);

#endif
