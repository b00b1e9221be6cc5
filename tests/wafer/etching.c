#include "wafer/etching.h"

#include <stdlib.h>

surfsim_etchant *koh;

int etching_setup(void **state)
{
    return test_setup(state) || surfsim_etchant_create(ctx, NULL, &koh);
}

int etching_teardown(void **state)
{
    surfsim_etchant_destroy(koh);
    return test_teardown(state);
}

surfsim_wafer_params wafer_params(double width, double height, double thickness)
{
    surfsim_wafer_params params;
    surfsim_wafer_params_init(&params, sizeof params);
    memcpy(params.window_um, (double[]){-width / 2, -height / 2, width / 2, height / 2},
           sizeof params.window_um);
    params.thickness_um = thickness;
    params.resolution_um = 1;
    return params;
}

surfsim_wafer *make_wafer(surfsim_wafer_params params)
{
    surfsim_wafer *wafer;
    assert_ok(surfsim_wafer_create(ctx, &params, &wafer));
    return wafer;
}

surfsim_mask_params mask_params(const double *xy, const size_t *vertex_count)
{
    surfsim_mask_params params;
    surfsim_mask_params_init(&params, sizeof params);
    params.shapes = (surfsim_polygons){xy, vertex_count, xy != NULL};
    return params;
}

void mask_box(surfsim_wafer *wafer, double x0, double y0, double x1, double y1, surfsim_drawn drawn,
              surfsim_side side)
{
    const double xy[] = {x0, y0, x1, y0, x1, y1, x0, y1};
    const size_t corners = 4;
    surfsim_mask_params params = mask_params(xy, &corners);
    params.drawn = drawn;
    params.side = side;
    assert_ok(surfsim_wafer_mask(wafer, &params));
}

void open_square(surfsim_wafer *wafer, double side_length, surfsim_side side)
{
    const double half = side_length / 2;
    mask_box(wafer, -half, -half, half, half, SURFSIM_DRAWN_OPEN, side);
}

surfsim_wet_etch_params etch_params(double minutes, surfsim_side side)
{
    surfsim_wet_etch_params params;
    surfsim_wet_etch_params_init(&params, sizeof params);
    params.etchant = koh;
    params.time_s = 60 * minutes;
    params.side = side;
    return params;
}

void etch(surfsim_wafer *wafer, double minutes, surfsim_side side)
{
    const surfsim_wet_etch_params params = etch_params(minutes, side);
    assert_ok(surfsim_wafer_wet_etch(wafer, &params));
}

surfsim_wet_etch_report etch_report(const surfsim_wafer *wafer)
{
    surfsim_wet_etch_report report = {.size = sizeof report};
    surfsim_wafer_wet_etch_report(wafer, &report);
    return report;
}

int layer_at(surfsim_wafer *wafer, double x, double y, double z)
{
    int32_t layer;
    assert_ok(surfsim_wafer_probe(wafer, (double[]){x, y, z}, 1, &layer));
    return layer;
}

double distance_to_silicon(surfsim_wafer *wafer, double x, double y, double z,
                           const double direction[3], double limit)
{
    const double step = 0.01, from[3] = {x, y, z};
    const size_t count = (size_t)(limit / step);
    double *points = test_malloc(3 * count * sizeof *points), found = NAN;
    int32_t *layers = test_malloc(count * sizeof *layers);
    for (size_t n = 0; n < count; n++)
        for (size_t axis = 0; axis < 3; axis++)
            points[3 * n + axis] = from[axis] + (double)n * step * direction[axis];
    assert_ok(surfsim_wafer_probe(wafer, points, count, layers));
    for (size_t n = 0; n < count && isnan(found); n++) {
        surfsim_layer_info layer = {.size = sizeof layer};
        if (layers[n] >= 0)
            assert_ok(surfsim_wafer_layer(wafer, (size_t)layers[n], &layer));
        if (strcmp(layer.material, "silicon") == 0)
            found = (double)n * step;
    }
    test_free(points);
    test_free(layers);
    return found;
}

double reach_at(surfsim_wafer *wafer, double x, double y, double z, double degrees, double limit)
{
    return distance_to_silicon(wafer, x, y, z,
                               (double[]){cos(degrees * DEGREE), sin(degrees * DEGREE), 0}, limit);
}

double depth_at(surfsim_wafer *wafer, double x, double y)
{
    return distance_to_silicon(wafer, x, y, 0, (double[]){0, 0, -1}, 150);
}

height_summary summarise_heights(surfsim_wafer *wafer, const char *field)
{
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_wafer_map(wafer, field, &view));
    const float *height = view.data;
    const size_t count = (size_t)(view.shape[0] * view.shape[1]);
    height_summary summary = {.lowest = INFINITY, .highest = -INFINITY};
    for (size_t cell = 0; cell < count; cell++) {
        summary.holes += isnan(height[cell]) != 0;
        summary.lowest = fmin(summary.lowest, height[cell]);
        summary.highest = fmax(summary.highest, height[cell]);
        summary.mean += height[cell] / (double)count;
    }
    surfsim_wafer_unmap(wafer, &view);
    return summary;
}

double height_difference(surfsim_wafer *one, surfsim_wafer *other)
{
    surfsim_view a = {.size = sizeof a}, b = {.size = sizeof b};
    assert_ok(surfsim_wafer_map(one, "height", &a));
    assert_ok(surfsim_wafer_map(other, "height", &b));
    assert_memory_equal(a.shape, b.shape, sizeof a.shape);
    double most = 0;
    for (int64_t cell = 0; cell < a.shape[0] * a.shape[1]; cell++) {
        const double difference = ((const float *)a.data)[cell] - ((const float *)b.data)[cell];
        most = isnan(difference) ? INFINITY : fmax(most, fabs(difference));
    }
    surfsim_wafer_unmap(one, &a);
    surfsim_wafer_unmap(other, &b);
    return most;
}

saved_state save_wafer(surfsim_wafer *wafer)
{
    saved_state state = {0};
    assert_ok(surfsim_wafer_save(wafer, test_append, &state));
    return state;
}

surfsim_status load_wafer(saved_state *state, surfsim_wafer **out)
{
    state->read = 0;
    return surfsim_wafer_load(ctx, test_take, state, out);
}

surfsim_wafer *reloaded(surfsim_wafer *wafer)
{
    saved_state state = save_wafer(wafer);
    surfsim_wafer_destroy(wafer);
    assert_ok(load_wafer(&state, &wafer));
    assert_int_equal(state.read, state.size);
    test_free(state.bytes);
    return wafer;
}

void assert_same_bits(surfsim_wafer *one, surfsim_wafer *other)
{
    const saved_state a = save_wafer(one), b = save_wafer(other);
    assert_int_equal(a.size, b.size);
    assert_true(memcmp(a.bytes, b.bytes, a.size) == 0);
    test_free(a.bytes);
    test_free(b.bytes);
}

float *read_voxels(const ss_distance *field, int k_low, int k_high)
{
    const ss_extent *extent = &field->extent;
    const uint32_t *index;
    const int16_t *bricks;
    assert_ok(ss_buffer_map(ctx, &field->index, SS_READ, (void **)&index));
    assert_ok(ss_buffer_map(ctx, &field->bricks, SS_READ, (void **)&bricks));
    const int count = extent->nx * extent->ny * (k_high - k_low);
    float *voxels = test_malloc((size_t)count * sizeof *voxels);
    for (int n = 0; n < count; n++) {
        const int i = n % extent->nx, j = n / extent->nx % extent->ny,
                  k = n / extent->nx / extent->ny + k_low - extent->k0;
        const bool held = k >= 0 && k < 8 * extent->bricks_z;
        const size_t brick =
            held ? index[(k / 8 * extent->bricks_y + j / 8) * extent->bricks_x + i / 8]
                 : VOXEL_BRICK_OUTSIDE;
        voxels[n] =
            (float)bricks[brick * VOXEL_BRICK_SIZE + (size_t)((k & 7) * 64 + j % 8 * 8 + i % 8)] /
            DISTANCE_ONE;
    }
    ss_buffer_unmap(ctx, &field->index, index);
    ss_buffer_unmap(ctx, &field->bricks, bricks);
    return voxels;
}

void check_figure(const char *name, double value, double expected, double allowance)
{
    print_message("    %s: %.3f, expected %.3f within %.3g\n", name, value, expected, allowance);
    assert_near(value, expected, allowance);
}
