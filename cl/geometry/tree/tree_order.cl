/* Keys that bring queries near each other together, so that they find the same nodes in the cache.
 */
#include "geometry/tree/layout.h"
#include "parallel/keys.h"

/* Each query is `stride` floats, the first three its position. A key has `bits` for each axis. */
KERNEL place_keys(uint count, global const float *restrict queries, uint stride, kd_box bounds,
                  uint bits, global uint *restrict keys)
{
    const float3 low = vload3(0, bounds.low), size = vload3(0, bounds.high) - low;
    const float3 last = (float3)((1 << bits) - 1);
    const float scale = last.x / fmax(fmax(size.x, size.y), fmax(size.z, FLT_EPSILON));
    FOR_ITEMS (i, count) {
        float3 cell = (vload3(0, queries + (size_t)stride * i) - low) * scale;
        cell = cell > 0 ? cell : (float3)(0);
        keys[i] = morton_key(as_uint3(convert_int3(cell < last ? cell : last)));
    }
}
