#include "drie/plain.h"

#include <stdlib.h>

static const double far = 100;

dense dense_of(const ss_distance *field, const ss_slab *slab)
{
    const int k_low = slab->k0 - 1, k_high = slab->k0 + 8 * slab->bricks_z;
    return (dense){field->extent, k_low, k_high, read_voxels(field, k_low, k_high)};
}

static int folded(int i, int n, bool periodic)
{
    const int period = periodic ? n : 2 * n;
    i = (i % period + period) % period;
    return i < n ? i : period - 1 - i;
}

double dense_voxel(const dense *field, int i, int j, int k)
{
    const ss_extent *extent = &field->extent;
    k = SS_MIN(SS_MAX(k, field->k_low), field->k_high - 1) - field->k_low;
    return field->voxels[(k * extent->ny + folded(j, extent->ny, extent->periodic)) * extent->nx +
                         folded(i, extent->nx, extent->periodic)];
}

double dense_at(const dense *field, const double point[3])
{
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int at[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = (int)floor(point[axis] - 0.5) + (corner >> axis & 1);
            weight *= 1 - fabs(point[axis] - 0.5 - at[axis]);
        }
        sum += weight * dense_voxel(field, at[0], at[1], at[2]);
    }
    return sum;
}

bool is_surface_voxel(const dense *field, int i, int j, int k)
{
    int solid = 0;
    for (int corner = 0; corner < 8; corner++)
        solid += dense_voxel(field, i - (corner & 1), j - (corner >> 1 & 1), k - (corner >> 2)) < 0;
    return solid > 0 && solid < 8;
}

bool plain_trace(const dense *field, int up, double point[3], const double direction[3])
{
    for (int step = 0; step < 100000; step++) {
        const double distance = dense_at(field, point);
        if (distance <= 0 || point[2] < field->k_low || point[2] > field->k_high)
            return distance > 0 && direction[2] * up > 0;
        for (int axis = 0; axis < 3; axis++)
            point[axis] += fmax(distance / 2, 0.02) * direction[axis];
    }
    return false;
}

void plain_solve(const uint32_t *hits, const float *open, uint32_t count, uint32_t rays,
                 const double *kept, double *flux)
{
    for (double change = 1; change > 1e-8;) {
        change = 0;
        for (uint32_t e = 0; e < count; e++) {
            double sum = 0;
            for (uint32_t ray = 0; ray < rays; ray++) {
                const uint32_t hit = open[e] == 1 ? count : hits[e * rays + ray];
                sum += hit < count ? kept[hit] * flux[hit] : hit == count;
            }
            change = fmax(change, fabs(sum / rays - flux[e]));
            flux[e] = sum / rays;
        }
    }
}

double plain_smooth(const ss_element *elements, uint32_t count, const float *values, uint32_t e)
{
    const ss_element *own = &elements[e];
    double sum = 0, weights = 0;
    for (uint32_t n = 0; n < count; n++) {
        const ss_element *other = &elements[n];
        if (other->layer != own->layer || labs(lroundf(other->x) - lroundf(own->x)) > 1 ||
            labs(lroundf(other->y) - lroundf(own->y)) > 1 ||
            labs(lroundf(other->z) - lroundf(own->z)) > 1)
            continue;
        const double apart =
            hypotf(hypotf(other->x - own->x, other->y - own->y), other->z - own->z);
        const double cosine = own->normal_x * other->normal_x + own->normal_y * other->normal_y +
                              own->normal_z * other->normal_z;
        const double weight = fmax(1.9 * 1.9 - apart * apart, 0) * fmax(cosine - 0.5, 0);
        sum += weight * values[n];
        weights += weight;
    }
    return sum / weights;
}

typedef struct tally {
    double nearest, receded, depth;
} tally;

static void add_element(const ss_extent *extent, const ss_element *element, const ss_stroke *stroke,
                        const int voxel[3], tally *sum)
{
    double dx = voxel[0] + 0.5 - element->x, dy = voxel[1] + 0.5 - element->y;
    const double dz = voxel[2] + 0.5 - element->z, length = stroke->swell + stroke->push;
    if (extent->periodic) {
        dx = remainder(dx, extent->nx);
        dy = remainder(dy, extent->ny);
    }
    const double over = dx * element->normal_x + dy * element->normal_y + dz * element->normal_z;
    const double aside = sqrt(fmax(dx * dx + dy * dy + dz * dz - over * over, 0));
    const double radius = stroke->interior == 2 ? 0.71 : element->radius;
    const double beyond = fmax(aside - radius, 0);
    const double distance = hypot(over, beyond);
    sum->nearest = fmin(sum->nearest, distance);
    const bool is_cut = element->radius != 0.52f;
    const double column = is_cut ? fmin(radius, 0.75) : 0.75;
    sum->receded =
        fmin(sum->receded, distance + (is_cut && aside >= radius ? stroke->swell : length));
    if (length == 0)
        return;
    sum->depth = fmax(
        sum->depth, stroke->swell - hypot(over > 0 ? over : fmax(-over - stroke->push, 0), beyond));
    if (over <= 0 && aside < column)
        sum->depth =
            fmax(sum->depth, fmin(length - distance, stroke->interior ? far : column - aside));
}

static double other_layers(const dense *layers, size_t count, size_t layer, const int voxel[3],
                           double old, bool *owned)
{
    double earlier = far, own = far, limit = far;
    for (size_t l = 0; l < count; l++) {
        const double given = dense_voxel(&layers[l], voxel[0], voxel[1], voxel[2]);
        if (l == layer) {
            own = given;
            *owned = given < 0 && earlier > 0;
        } else if (old < 0 || fmax(given, -own) >= 0) {
            limit = fmin(limit, fmax(fmax(given, -own), old));
        }
        earlier = fmin(earlier, given);
    }
    return limit;
}

double plain_erode(const dense *solid, const dense *layers, size_t layer_count,
                   const ss_element *elements, const ss_stroke *strokes, uint32_t count,
                   const int voxel[3])
{
    const double old = dense_voxel(solid, voxel[0], voxel[1], voxel[2]);
    double nearest = far, receded = far, gas_limit = far, carved = -far;
    bool refreshed = false;
    for (size_t layer = 0; layer < layer_count; layer++) {
        tally sum = {far, far, -far};
        for (uint32_t e = 0; e < count; e++)
            if (elements[e].layer == layer)
                add_element(&solid->extent, &elements[e], &strokes[e], voxel, &sum);
        bool owned = false;
        const double limit = other_layers(layers, layer_count, layer, voxel, old, &owned);
        const bool follows = old < 0 && sum.nearest < 1.47 && fabs(old + sum.nearest) < 0.5;
        const double motion = fmax(sum.depth + sum.nearest, sum.receded - sum.nearest);
        if (sum.depth > -1.8) {
            carved = fmax(carved, fmin(follows ? old + motion : sum.depth, limit));
            refreshed |= owned && sum.nearest >= 1.47 && sum.depth + sum.nearest > 0;
        }
        gas_limit = sum.nearest < nearest ? limit : gas_limit;
        nearest = fmin(nearest, sum.nearest);
        receded = fmin(receded, sum.receded);
    }
    const double gas = nearest < 1.95 ? fmax(old, fmin(old + receded - nearest, gas_limit)) : 2.5;
    return fmin(fmax(old > 0 ? gas : refreshed ? -fmin(nearest, 2.5) : old, carved), 2.5);
}
