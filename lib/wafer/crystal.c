#include "wafer/crystal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_MILLER_INDEX = 99
};

/* Lets a direction typed to four digits pass as lying in the wafer's plane. */
static const double max_tilt_sine = 1e-3;

static void cross(const double a[3], const double b[3], double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static void normalise(double vector[3])
{
    const double length = sqrt(ss_dot3(vector, vector));
    for (int i = 0; i < 3; i++)
        vector[i] /= length;
}

static int divisor_of_two(int a, int b)
{
    while (b) {
        const int rest = a % b;
        a = b;
        b = rest;
    }
    return abs(a);
}

int ss_common_divisor(int h, int k, int l)
{
    return divisor_of_two(divisor_of_two(h, k), l);
}

/* The flat runs along <110>. On {110} wafers it marks a vertical {111} plane, and a face without
 * a <110> direction gets the trace of a {111} plane too. */
static void usual_flat(const int32_t face[3], double out[3])
{
    static const double along_110[6][3] = {{0, 1, 1},  {1, -1, 0}, {1, 1, 0},
                                           {0, 1, -1}, {1, 0, 1},  {1, 0, -1}};
    static const double normals_111[4][3] = {{1, -1, -1}, {1, -1, 1}, {1, 1, -1}, {1, 1, 1}};
    const double normal[3] = {face[0], face[1], face[2]};
    const double largest = fmax(fabs(normal[0]), fmax(fabs(normal[1]), fabs(normal[2])));
    const bool is_110 =
        ss_dot3(normal, normal) == 2 * largest * largest && normal[0] * normal[1] * normal[2] == 0;
    for (size_t d = 0; d < SS_COUNT(along_110) && !is_110; d++) {
        if (ss_dot3(along_110[d], normal) == 0) {
            memcpy(out, along_110[d], sizeof along_110[d]);
            return;
        }
    }
    size_t steepest = 0;
    for (size_t p = 1; p < SS_COUNT(normals_111); p++)
        if (fabs(ss_dot3(normals_111[p], normal)) < fabs(ss_dot3(normals_111[steepest], normal)))
            steepest = p;
    cross(normals_111[steepest], normal, out);
    const int divisor = ss_common_divisor((int)out[0], (int)out[1], (int)out[2]);
    for (int i = 0; i < 3; i++)
        out[i] = out[i] / divisor + 0.0; /* adding 0 turns -0 into 0 */
}

surfsim_status ss_crystal_create(surfsim_context *ctx, const int32_t orientation[3],
                                 const double x_axis[3], ss_crystal *out)
{
    const double normal[3] = {orientation[0], orientation[1], orientation[2]};
    const double largest = fmax(fabs(normal[0]), fmax(fabs(normal[1]), fabs(normal[2])));
    if (largest == 0 || largest > MAX_MILLER_INDEX)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "orientation is (%d %d %d); give Miller indices from -%d to %d, not all 0",
                       orientation[0], orientation[1], orientation[2], MAX_MILLER_INDEX,
                       MAX_MILLER_INDEX);
    memcpy(out->orientation, orientation, sizeof out->orientation);
    usual_flat(orientation, out->x_axis);

    const double length_squared = ss_dot3(x_axis, x_axis);
    SS_TRY(ss_require_finite(ctx, "the length of x_axis", length_squared));
    if (length_squared == 0)
        return SURFSIM_OK;
    const double tilt_sine =
        fabs(ss_dot3(x_axis, normal)) / sqrt(length_squared * ss_dot3(normal, normal));
    if (tilt_sine > max_tilt_sine)
        return ss_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "x_axis [%g %g %g] points %.3g degrees out of the plane of a (%d %d %d) wafer; "
            "give a direction in that plane, such as [%g %g %g]",
            x_axis[0], x_axis[1], x_axis[2], asin(fmin(tilt_sine, 1)) * 180 / SS_PI, orientation[0],
            orientation[1], orientation[2], out->x_axis[0], out->x_axis[1], out->x_axis[2]);
    memcpy(out->x_axis, x_axis, sizeof out->x_axis);
    return SURFSIM_OK;
}

ss_frame ss_crystal_frame(const ss_crystal *crystal)
{
    const int32_t *face = crystal->orientation;
    double axes[3][3] = {[2] = {face[0], face[1], face[2]}};
    normalise(axes[2]);
    cross(axes[2], crystal->x_axis, axes[1]);
    normalise(axes[1]);
    cross(axes[1], axes[2], axes[0]);

    const int divisor = ss_common_divisor(face[0], face[1], face[2]);
    ss_frame frame;
    for (int from = 0; from < 3; from++) {
        int to = 0;
        for (int other = 0; other < 3; other++)
            to += abs(face[other]) > abs(face[from]) ||
                  (abs(face[other]) == abs(face[from]) && other < from);
        frame.face[to] = abs(face[from]) / divisor;
        for (int axis = 0; axis < 3; axis++)
            frame.axes[axis][to] = face[from] < 0 ? -axes[axis][from] : axes[axis][from];
    }
    return frame;
}
