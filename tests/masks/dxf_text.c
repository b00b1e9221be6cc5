#include "masks/dxf_text.h"

#include "masks/files.h"
#include "support/support.h"

#include <stdio.h>

ssio_shapes dxf_shapes;
static char text[1 << 20];
static size_t length;

void dxf_put(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    length += (size_t)vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    assert_true(length + 1 < sizeof text);
    text[length++] = ' ';
}

void dxf_start(void)
{
    dxf_put(DXF_HEADER_IN(13) "0 SECTION 2 ENTITIES");
}

void dxf_put_line(double x0, double y0, double x1, double y1)
{
    dxf_put("0 LINE 10 %.17g 20 %.17g 11 %.17g 21 %.17g", x0, y0, x1, y1);
}

void dxf_put_box(double x0, double y0, double x1, double y1)
{
    dxf_put("0 LWPOLYLINE 70 1 10 %g 20 %g 10 %g 20 %g 10 %g 20 %g 10 %g 20 %g", x0, y0, x1, y0, x1,
            y1, x0, y1);
}

surfsim_status dxf_read(ssio_dxf_choice choice)
{
    size_t kept = 0;
    for (size_t n = 0; n < length; n++)
        if (text[n] != ' ')
            text[kept++] = text[n];
        else if (kept > 0 && text[kept - 1] != '\n')
            text[kept++] = '\n';
    write_scratch(text, kept);
    length = 0;
    ssio_shapes_release(&dxf_shapes);
    test_take_warnings();
    return ssio_read_dxf(ctx, scratch_path, &choice, &dxf_shapes);
}

surfsim_status dxf_finish(void)
{
    dxf_put("0 ENDSEC 0 EOF");
    return dxf_read((ssio_dxf_choice){0});
}

bool dxf_covers(double x, double y)
{
    const double *xy = dxf_shapes.xy_um;
    for (size_t p = 0; p < dxf_shapes.count; xy += 2 * dxf_shapes.vertex_counts[p++]) {
        double angle = 0;
        for (size_t n = 0, count = dxf_shapes.vertex_counts[p]; n < count; n++) {
            const double *a = xy + 2 * n, *b = xy + 2 * ((n + 1) % count);
            angle += remainder(atan2(b[1] - y, b[0] - x) - atan2(a[1] - y, a[0] - x), 2 * acos(-1));
        }
        if (fabs(angle) > 1)
            return true;
    }
    return false;
}

int dxf_teardown(void **state)
{
    ssio_shapes_release(&dxf_shapes);
    return scratch_teardown(state);
}
