/* The work of work.pass as the library's own kernels are written, with no tests of bounds. */
#include "core/lanes.h"
#include "parallel/keys.h"

// begin slope
KERNEL slope(uint count, global const float *restrict z, uint width,
             global float *restrict steepness)
{
    FOR_ITEMS (cell, count) {
        const size_t i = (size_t)cell + width;
        const float dx = z[i + 1] - z[i - 1], dy = z[i + width] - z[i - width];
        steepness[cell] = 0.5f * sqrt(dx * dx + dy * dy);
    }
}
// end

// begin hot_area
KERNEL hot_area(uint count, global const float *restrict heat, global const float *restrict depth,
                float least, global uint *totals)
{
    uint cells = 0, deepest = key_of_float(0);
    FOR_ITEMS (i, count) {
        const float own = depth[i];
        cells += heat[i] > least;
        deepest = max(deepest, key_of_float(heat[i] > least ? own : 0));
    }
    atomic_add(&totals[0], cells);
    atomic_max(&totals[1], deepest);
}
// end

// begin triangles
KERNEL number_faces(uint count, global const uint *restrict corners, global uint *restrict vertices,
                    global uint *restrict faces)
{
    FOR_ITEMS (i, count) {
        vertices[i] = corners[i];
        faces[i] = i / 3;
    }
}

KERNEL find_firsts(uint count, global const uint *restrict vertices, global uint *restrict first)
{
    FOR_ITEMS (i, count)
        if (i == 0 || vertices[i - 1] != vertices[i])
            first[vertices[i]] = i;
}
// end

// begin pit_depths
KERNEL flag_pits(uint count, global const float *restrict z, float floor_z,
                 global uint *restrict flags)
{
    FOR_ITEMS (i, count)
        flags[i] = z[i] < floor_z;
}

KERNEL make_keys(uint count, global const float *restrict z, global const uint *restrict cells,
                 global uint *restrict keys)
{
    FOR_ITEMS (i, count)
        keys[i] = key_of_float(z[cells[i]]);
}

KERNEL negate_keys(uint count, global const uint *restrict keys, global float *restrict sorted)
{
    FOR_ITEMS (i, count)
        sorted[i] = -float_of_key(keys[i]);
}
// end
