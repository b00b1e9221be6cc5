#include "render/stage.h"

#include "core/error.h"

surfsim_mesh *box_mesh(const double box[6])
{
    static const uint32_t triangles[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    double xyz[8][3];
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            xyz[corner][axis] = box[axis + 3 * (corner >> axis & 1)];
    surfsim_mesh *mesh;
    assert_ok(surfsim_mesh_create(ctx, xyz[0], 8, triangles, 12, &mesh));
    return mesh;
}

surfsim_mesh *turned_mesh(const double (*outline)[2], size_t count, size_t sides)
{
    double *xyz = test_malloc(3 * count * sides * sizeof *xyz);
    uint32_t *triangles = test_malloc(6 * count * sides * sizeof *triangles);
    for (size_t i = 0; i < count * sides; i++) {
        const double *at = outline[i / sides],
                     turn = 2 * SS_PI * (double)(i % sides) / (double)sides;
        memcpy(xyz + 3 * i, (double[]){at[0] * cos(turn), at[0] * sin(turn), at[1]},
               3 * sizeof *xyz);
        const uint32_t here = (uint32_t)i, next = (uint32_t)(i - i % sides + (i + 1) % sides);
        const uint32_t up = (uint32_t)sides;
        memcpy(triangles + 6 * i, (uint32_t[]){here, next, next + up, here, next + up, here + up},
               6 * sizeof *triangles);
    }
    surfsim_mesh *mesh;
    assert_ok(
        surfsim_mesh_create(ctx, xyz, count * sides, triangles, 2 * (count - 1) * sides, &mesh));
    test_free(xyz);
    test_free(triangles);
    return mesh;
}

surfsim_mesh *ball_mesh(double radius, size_t rings)
{
    double(*outline)[2] = test_calloc(rings + 1, sizeof *outline);
    for (size_t i = 0; i <= rings; i++) {
        const double angle = SS_PI * (double)i / (double)rings;
        outline[i][0] = i < rings ? radius * sin(angle) : 0;
        outline[i][1] = -radius * cos(angle);
    }
    surfsim_mesh *mesh = turned_mesh((const double(*)[2])outline, rings + 1, 2 * rings);
    test_free(outline);
    return mesh;
}

surfsim_material_params matt(double red, double green, double blue)
{
    surfsim_material_params material;
    surfsim_material_params_init(&material, sizeof material);
    memcpy(material.colour, (double[]){red, green, blue}, sizeof material.colour);
    material.gloss = 0;
    return material;
}

surfsim_scene *new_scene(const double keep[6], const double cut_away[6])
{
    surfsim_scene_params params;
    surfsim_scene_params_init(&params, sizeof params);
    if (keep)
        memcpy(params.keep, keep, sizeof params.keep);
    if (cut_away)
        memcpy(params.cut_away, cut_away, sizeof params.cut_away);
    surfsim_scene *scene;
    assert_ok(surfsim_scene_create(ctx, &params, &scene));
    return scene;
}

void add_mesh(surfsim_scene *scene, surfsim_mesh *mesh, surfsim_material_params material)
{
    assert_ok(surfsim_scene_add(scene, mesh, &material));
    surfsim_mesh_destroy(mesh);
}

surfsim_render_params view_of(int width, int height, double azimuth_deg, double elevation_deg)
{
    surfsim_render_params view;
    surfsim_render_params_init(&view, sizeof view);
    view.width = width;
    view.height = height;
    view.azimuth_deg = azimuth_deg;
    view.elevation_deg = elevation_deg;
    view.bounce_light = 0;
    return view;
}

shot take(surfsim_scene *scene, surfsim_render_params view)
{
    if (view.pixel_size == 0)
        assert_ok(surfsim_scene_frame(scene, &view));
    const shot taken = {view, test_malloc(4 * (size_t)view.width * (size_t)view.height)};
    assert_ok(surfsim_scene_render(scene, &view, taken.rgba));
    return taken;
}

const uint8_t *pixel_at(const shot *taken, double x, double y, double z)
{
    const surfsim_render_params *view = &taken->view;
    const double a = view->azimuth_deg * SS_PI / 180, e = view->elevation_deg * SS_PI / 180;
    x -= view->centre[0];
    y -= view->centre[1];
    z -= view->centre[2];
    const double right = x * cos(a) + y * sin(a),
                 up = (y * cos(a) - x * sin(a)) * sin(e) + z * cos(e);
    const int column = (int)floor(view->width / 2.0 + right / view->pixel_size);
    const int row = (int)floor(view->height / 2.0 - up / view->pixel_size);
    assert_true(column >= 0 && column < view->width && row >= 0 && row < view->height);
    return taken->rgba + 4 * (size_t)(row * view->width + column);
}

double linear(uint8_t level)
{
    const double share = level / 255.0;
    return share <= 0.04045 ? share / 12.92 : pow((share + 0.055) / 1.055, 2.4);
}
