#include "tectonics/remesh/quality.h"

extern const ss_program ss_program_quality;

/* An element that was already failing when its mesh was new is worn at this share of what it had.
 */
static const double WEAR = 0.85;
static const double REGULAR_VOLUME = 0.11785113019775792; /* with edges of 1 */

uint32_t ss_restored_sides(const ss_tectonic_setting *setting)
{
    return (setting->remeshing.restores_sides ? SS_ON_BOTTOM - 1 : 0) |
           (setting->remeshing.restores_bottom ? SS_ON_BOTTOM : 0);
}

double ss_first_plane_m(const ss_tectonic_setting *setting, int side)
{
    return (side % 2 ? setting->high_m : setting->low_m)[side / 2];
}

ss_vec3 ss_restored_place(const ss_tectonic_setting *setting, uint32_t sides, ss_vec3 place)
{
    double xyz[3] = {place.x, place.y, place.z};
    sides &= ss_restored_sides(setting);
    for (int side = 0; sides >> side; side++)
        if (sides >> side & 1)
            xyz[side / 2] = ss_first_plane_m(setting, side);
    return ss_vec3_of(xyz);
}

static ss_mesh_limits limits_of(const ss_tectonic_setting *setting)
{
    const surfsim_remeshing *rules = &setting->remeshing;
    const double edge_m = rules->resolution_m, quality = rules->min_quality;
    ss_mesh_limits limits = {.least_volume =
                                 rules->smallest_size * REGULAR_VOLUME * edge_m * edge_m * edge_m,
                             .least_quality_cubed = quality * quality * quality};
    for (int side = 0; side < RESTORABLE_SIDES; side++) {
        limits.planes[side] = ss_first_plane_m(setting, side);
        limits.drifts[side] =
            ss_restored_sides(setting) >> side & 1 ? rules->max_drift * edge_m : INFINITY;
    }
    return limits;
}

surfsim_status ss_test_mesh(surfsim_context *ctx, const ss_tectonic_setting *setting,
                            const ss_device_mesh *mesh, uint32_t *faults)
{
    const ss_mesh_limits limits = limits_of(setting);
    ss_buffer found;
    SS_TRY(ss_buffer_create_from(ctx, &(uint32_t){0}, sizeof *faults, &found));
    surfsim_status status =
        SS_RUN(ctx, &ss_program_quality, "test_mesh", mesh->element_count, SS_BUFFER(mesh->lists),
               SS_UINT(ss_restored_sides(setting) ? mesh->node_count : 0), SS_BUFFER(mesh->places),
               SS_UINT(mesh->kinds_at), SS_VALUE(limits), SS_BUFFER(found));
    if (status == SURFSIM_OK)
        status = ss_buffer_read(ctx, &found, 0, sizeof *faults, faults);
    ss_buffer_release(ctx, &found);
    return status;
}

static ss_tetra_measures measure(double (*places_m)[3], const uint32_t corners[4])
{
    return ss_measure_tetra(ss_vec3_of(places_m[corners[0]]), ss_vec3_of(places_m[corners[1]]),
                            ss_vec3_of(places_m[corners[2]]), ss_vec3_of(places_m[corners[3]]));
}

/* With the volume's sign. */
static double cubed_quality(ss_tetra_measures of)
{
    return SS_QUALITY_SCALE * of.volume_m3 * fabs(of.volume_m3) /
           (of.area_m2 * of.area_m2 * of.area_m2);
}

static bool is_worn(double now, double first, double limit, double wear)
{
    return now < limit && (first >= limit || now < wear * first);
}

ss_mesh_review ss_review_mesh(const ss_tectonic_setting *setting, const ss_snapshot *mesh)
{
    const ss_mesh_limits limits = limits_of(setting);
    ss_mesh_review review = {INFINITY, INFINITY, INFINITY, 0, 0, 0};
    for (uint32_t element = 0; element < mesh->element_count; element++) {
        const ss_tetra_measures now = measure(mesh->position_m, mesh->corners[element]);
        const double cubed = cubed_quality(now);
        review.least_quality = fmin(review.least_quality, cubed);
        review.least_volume_m3 = fmin(review.least_volume_m3, now.volume_m3);
        const double height_m = 3 * now.volume_m3 / now.largest_face_m2;
        review.flattest = height_m < review.least_height_m ? element : review.flattest;
        review.least_height_m = fmin(review.least_height_m, height_m);
        if (cubed >= limits.least_quality_cubed && now.volume_m3 >= limits.least_volume)
            continue;
        const ss_tetra_measures first =
            mesh->home_m ? measure(mesh->home_m, mesh->corners[element]) : now;
        review.failing++;
        review.worn +=
            is_worn(cubed, cubed_quality(first), limits.least_quality_cubed, WEAR * WEAR * WEAR) ||
            is_worn(now.volume_m3, first.volume_m3, limits.least_volume, WEAR);
    }
    review.least_quality = cbrt(review.least_quality);
    return review;
}
