#include "render/plain.h"

#include "geometry/render/camera.h"

typedef struct tracer {
    const surfsim_scene *scene;
    ss_lights lights;
    bool bounces;
    uint64_t seed;
} tracer;

typedef struct spot {
    ss_vec3 at, normal;
    double albedo;
} spot;

static ss_vec3 vector(const float xyz[3])
{
    return (ss_vec3){xyz[0], xyz[1], xyz[2]};
}

static bool cast(const tracer *t, ss_vec3 origin, ss_vec3 direction, spot *out)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < t->scene->facets.count; i++) {
        const ss_facet *facet = &t->scene->facets.items[i];
        const ss_vec3 normal = ss_unit(ss_facet_area_normal(facet));
        const double time = ss_dot(ss_sub(ss_corner_point(facet->corners), origin), normal) /
                            ss_dot(direction, normal);
        const ss_vec3 at = ss_add(origin, ss_scale(direction, time));
        bool hits = time > 1e-9 && time < nearest;
        for (int c = 0; c < 3 && hits; c++)
            hits = ss_dot(ss_area_normal(ss_corner_point(&facet->corners[c]),
                                         ss_corner_point(&facet->corners[(c + 1) % 3]), at),
                          normal) >= 0;
        if (hits) {
            nearest = time;
            *out = (spot){at, normal, t->scene->materials[facet->material].colour[1]};
        }
    }
    return isfinite(nearest);
}

static ss_vec3 scatter(tracer *t, ss_vec3 normal)
{
    const double z = 2 * test_random(&t->seed) - 1, turn = 2 * SS_PI * test_random(&t->seed);
    const double r = sqrt(1 - z * z);
    return ss_unit(ss_add(normal, (ss_vec3){r * cos(turn), r * sin(turn), z}));
}

static double sky(const tracer *t, ss_vec3 direction)
{
    return t->lights.sky[1] + t->lights.sky_tint[1] * ss_dot(vector(t->lights.sky_lean), direction);
}

static double sun(const tracer *t, const spot *place)
{
    const ss_vec3 to_sun = vector(t->lights.to_sun);
    spot blocker;
    return cast(t, place->at, to_sun, &blocker)
               ? 0
               : t->lights.sun[1] * fmax(ss_dot(place->normal, to_sun), 0);
}

/* What one path brings to a place, the sun on the place itself aside. */
static double path(tracer *t, spot place)
{
    const double open = sky(t, ss_scale(place.normal, 2.0 / 3));
    double sum = 0;
    for (double kept = 1; kept > 0.005;) {
        const ss_vec3 direction = scatter(t, place.normal);
        if (!cast(t, place.at, direction, &place))
            return sum + kept * sky(t, direction);
        if (!t->bounces)
            return FLAT_BOUNCE * open;
        kept *= LEAST_BOUNCE + BOUNCE_PER_COLOUR * place.albedo;
        sum += kept * sun(t, &place);
    }
    return sum;
}

double plain_radiance(const surfsim_scene *scene, const surfsim_render_params *view, double x,
                      double y, int rays)
{
    tracer t = {scene, ss_lights_of(view), view->bounce_light, (uint64_t)(int64_t)(1000 * x + y)};
    const double a = view->azimuth_deg * SS_PI / 180, e = view->elevation_deg * SS_PI / 180;
    const ss_vec3 right = {cos(a), sin(a), 0}, up = {-sin(a) * sin(e), cos(a) * sin(e), cos(e)};
    const ss_vec3 forward = ss_cross(up, right);
    ss_vec3 origin = {view->centre[0], view->centre[1], view->centre[2]};
    origin = ss_add(origin, ss_scale(right, (x - view->width / 2.0) * view->pixel_size));
    origin = ss_add(origin, ss_scale(up, (view->height / 2.0 - y) * view->pixel_size));
    spot place = {0};
    if (!cast(&t, ss_sub(origin, ss_scale(forward, 100)), forward, &place))
        return NAN;
    double light = sun(&t, &place);
    for (int i = 0; i < rays; i++)
        light += path(&t, place) / rays;
    return place.albedo * light;
}
