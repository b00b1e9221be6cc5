/* Whether a mesh must be replaced. One word comes back to the host. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include "core/lanes.h"
#include "tectonics/layout.h"
#include "tectonics/quality.h"

INLINE double4 crossed(double4 a, double4 b)
{
    return a.yzxw * b.zxyw - a.zxyw * b.yzxw;
}

INLINE uint element_faults(global const double4 *places, uint4 corners, ss_mesh_limits limits)
{
    const double4 first = places[corners.x];
    const double4 u = places[corners.y] - first, v = places[corners.z] - first,
                  w = places[corners.w] - first;
    const double4 p = crossed(v, w), q = crossed(w, u), r = crossed(u, v), s = p + q + r;
    const double4 x = (double4)(p.x, q.x, r.x, s.x), y = (double4)(p.y, q.y, r.y, s.y),
                  z = (double4)(p.z, q.z, r.z, s.z), faces = sqrt(x * x + y * y + z * z);
    const double volume = (u.x * p.x + u.y * p.y + u.z * p.z) / 6;
    const double area = (faces.x + faces.y + faces.z + faces.w) / 2;
    const double cubed = SS_QUALITY_SCALE * volume * fabs(volume) / (area * area * area);
    return (cubed >= limits.least_quality_cubed ? 0 : FAULT_FLAT) |
           (volume >= limits.least_volume ? 0 : FAULT_SMALL);
}

INLINE bool has_drifted(double4 place, uint kind, ss_mesh_limits limits)
{
    const double along[RESTORABLE_SIDES] = {place.x, place.x, place.y, place.y, place.z};
    bool drifted = false;
#pragma unroll
    for (int side = 0; side < RESTORABLE_SIDES; side++)
        drifted |=
            (kind >> side & 1) && fabs(along[side] - limits.planes[side]) > limits.drifts[side];
    return drifted;
}

KERNEL test_mesh(uint count, global const uint *lists, uint node_count,
                 global const double4 *places, uint kinds, ss_mesh_limits limits,
                 global uint *faults)
{
    if (count == 0)
        return;
    uint found = 0;
    FOR_ITEMS (element, count)
        found |= element_faults(places, vload4(element, lists) / CORNER_SCALE, limits);
    FOR_ITEMS (node, node_count)
        if (has_drifted(places[node], lists[kinds + node], limits))
            found |= FAULT_DRIFT;
    if (found)
        atomic_or(faults, found);
}

#endif
