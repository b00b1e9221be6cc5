/* From fluxes to the growth and removal of the passivation, and to each element's motion. `rates`
 * has a row for each layer, then the film's. */
#include "wafer/drie/coats.h"
#include "wafer/drie/element.h"
#include "wafer/reach.h"

/* Silicon with less flux than this does not count in timing a step. */
#define FAINTEST_FLUX 1e-3f
/* Fluxes are averaged over like elements within this distance, which stands in for more rays. */
#define SMOOTHING_RADIUS 1.9f
#define THINNEST_LAYER 2.95f

/* The bath's flux: 1 where a corner of the cell is gas that can be reached. */
KERNEL find_wetted(SLICE_PARAMETERS, global const ss_element *elements, DISTANCE_PARAMETERS(solid),
                   REACH_PARAMETERS, global float *flux)
{
    DISTANCE_FIELD(solid);
    GAS_REACH(reach);
    PLAIN_LOOP
    FOR_SLICE (e) {
        const ss_element element = elements[e];
        const int3 cell = cell_of(point_of(&element));
        bool wet = false;
        PLAIN_LOOP
        for (int c = 0; c < 8 && !wet; c++) {
            const int3 voxel = cell - 1 + (int3)(c & 1, c >> 1 & 1, c >> 2);
            wet =
                voxel_at(&solid, voxel.x, voxel.y, voxel.z) > 0 &&
                !is_sealed_off(&reach, (float)voxel.z + 0.5f) &&
                (!reach.limits.has_cavities || *gas_run(&reach, &solid.extent, voxel) == GAS_OPEN);
        }
        flux[e] = wet;
    }
}

INLINE float speed_of(ss_rate rate, float neutrals, float ions)
{
    return rate.neutral * neutrals + rate.ion * ions;
}

INLINE float time_to_clear(float film, float speed)
{
    return film <= 0 ? 0 : speed > 0 ? min(film / speed, FLT_MAX) : FLT_MAX;
}

/* Gives the film's new thickness. */
INLINE float grow_film(const ss_coat_pass *now, ss_rate rate, float ions, global ss_coat *coat)
{
    const float speed = speed_of(rate, coat->flux[FLUX_DEPOSITOR], ions);
    return coat->film = (now->strip ? 0 : coat->film) + now->time * speed;
}

/* Thins the film, and gives the time for which the element is without it. */
INLINE float clear_film(const ss_coat_pass *now, ss_rate rate, float ions, global ss_coat *coat)
{
    const float film = coat->film, time = now->time, bare_time = now->bare_time;
    const float early_speed = speed_of(rate, coat->flux[FLUX_COVERED], ions);
    const float late_speed = speed_of(rate, coat->flux[now->late], ions);
    const float left = film - early_speed * (time - bare_time);
    coat->film = max(left - late_speed * bare_time, 0.0f);
    return left <= 0 ? time - time_to_clear(film, early_speed)
                     : max(bare_time - time_to_clear(left, late_speed), 0.0f);
}

ITEM_BODY void pass_over_share(share own, ss_coat_pass now, coated_surface surface,
                               global const ss_material *materials, global const float *ions,
                               global float *exposure, global ss_findings *findings)
{
    float thickest = 0, first_bare = FLT_MAX, longest = FLT_MAX;
    PLAIN_LOOP
    FOR_SHARE (e, own) {
        global ss_coat *coat = surface.coats + e;
        const ss_rate film = film_rate(&surface);
        const float neutrals = coat->flux[FLUX_COVERED];
        const float clear = time_to_clear(coat->film, speed_of(film, neutrals, ions[e]));
        if (now.pass == COATS_GROW) {
            thickest = max(thickest, grow_film(&now, film, ions[e], coat));
        } else if (now.pass == COATS_TIME) {
            const ss_rate rate = rate_of(&surface, e);
            if (materials[surface.elements[e].layer].is_silicon &&
                neutrals + ions[e] > FAINTEST_FLUX)
                first_bare = min(first_bare, clear);
            longest = min(longest, clear + time_to_clear(rate.longest_stroke,
                                                         speed_of(rate, neutrals, ions[e])));
        } else if (now.pass == COATS_SHARE_BARE_TIME) {
            coat->bare = clamp((now.time - clear) / now.bare_time, 0.0f, 1.0f);
        } else {
            exposure[e] = clear_film(&now, film, ions[e], coat);
        }
    }
    if (thickest > 0)
        atomic_min(&findings->film_complement, ~as_uint(thickest));
    if (first_bare < FLT_MAX)
        atomic_min(&findings->first_bare_s, as_uint(first_bare));
    if (longest < FLT_MAX)
        atomic_min(&findings->longest_step_s, as_uint(longest));
}

/* COATS_TIME finds when the first silicon comes bare, and when the first element has gone as far as
 * it may. The passes share a kernel, since each kernel adds to the first run's compile time. */
KERNEL pass_over_coats(uint count, ss_coat_pass now, COATED_PARAMETERS,
                       global const ss_material *materials, global const float *ions,
                       global float *exposure, global ss_findings *findings)
{
    COATED_SURFACE(surface);
    pass_over_share(item_share(0, count), now, surface, materials, ions, exposure, findings);
}

/* The mean flux near `point` on the surface that is like `element`; `otherwise` if there is none.
 */
ITEM_BODY float smoothed_flux(const listed_shape *shape, global const float *fluxes, size_t stride,
                              const ss_element *element, float3 point, float otherwise)
{
    uint found[28];
    const uint count = elements_round(shape, cell_of(point), found);
    const float2 period = (float2)((float)shape->slab.cells_x, (float)shape->slab.cells_y);
    float sum = 0, weights = 0;
    PLAIN_LOOP
    for (uint n = 0; n < count; n++) {
        const ss_element other = shape->elements[found[n]];
        float3 apart = fabs(point_of(&other) - point);
        if (shape->slab.periodic)
            apart.xy = min(apart.xy, fabs(period - apart.xy));
        const float weight = max(SMOOTHING_RADIUS * SMOOTHING_RADIUS - dot3(apart, apart), 0.0f) *
                             max(dot3(normal_of(&other), normal_of(element)) - 0.5f, 0.0f);
        if (other.layer == element->layer) {
            sum += weight * fluxes[found[n] * stride];
            weights += weight;
        }
    }
    return weights > 0 ? sum / weights : otherwise;
}

/* Without re-emission the flux is a count of few rays. It is smoothed before the film sees it, or
 * an element that no ray lit would have no film against its neighbours' etchant. */
KERNEL smooth_shadows(SLICE_PARAMETERS, SHAPE_PARAMETERS(shape), global const float *open,
                      uint which, global ss_coat *coats)
{
    LISTED_SHAPE(shape);
    PLAIN_LOOP
    FOR_SLICE (e) {
        const ss_element element = shape.elements[e];
        coats[e].flux[which] =
            open[e] == 1 ? 1
                         : smoothed_flux(&shape, open, 1, &element, point_of(&element), open[e]);
    }
}

INLINE void shorten(global ss_stroke *stroke, float swell, float push)
{
    const float scale = swell + push > LONGEST_STROKE ? LONGEST_STROKE / (swell + push) : 1;
    stroke->swell = swell * scale;
    stroke->push = push * scale;
}

ITEM_BODY void plan_share(share own, uint mode, const listed_shape *shape,
                          global const ss_coat *coats, const listed_shape *middle,
                          global const ss_coat *middle_coats, uint which, uint smooth,
                          const layer_table *layers, global const ss_rate *rates, float bare_time,
                          global const float *ions, global const float *exposure,
                          global ss_stroke *strokes)
{
    PLAIN_LOOP
    FOR_SHARE (e, own) {
        const ss_element element = shape->elements[e];
        const ss_material material = layers->materials[element.layer];
        const ss_rate rate = rates[element.layer];
        float time = exposure[e], neutrals = coats[e].flux[which];
        if (mode == STROKES_HALF)
            time = material.is_silicon ? max(time - bare_time / 2, 0.0f) : 0;
        if (time > 0 && rate.neutral > 0 && smooth) {
            const bool moved = mode == STROKES_FROM_MIDDLE && material.is_silicon;
            const float depth = moved ? strokes[e].swell + strokes[e].push : 0;
            if (moved || neutrals < 1)
                neutrals = smoothed_flux(
                    moved ? middle : shape, (moved ? middle_coats : coats)->flux + which,
                    sizeof(ss_coat) / sizeof(float), &element,
                    point_of(&element) - depth * normal_of(&element), neutrals);
        }
        const float swell = rate.neutral * neutrals * time;
        float push = rate.ion * ions[e] * time;
        /* A layer that is stored thicker than it is must still wear through on time. */
        if (material.stretch > 1 && swell + push > 0 &&
            !layer_contains(layers, element.layer,
                            point_of(&element) - (material.stored + 0.6f) * normal_of(&element)))
            push = min(push + (swell + push) * (material.stretch - 1), LONGEST_STROKE - swell);
        shorten(strokes + e, swell, push);
    }
}

/* `strokes` holds those of STROKES_HALF when the mode is STROKES_FROM_MIDDLE. */
KERNEL plan_strokes(SLICE_PARAMETERS, uint mode, SHAPE_PARAMETERS(shape),
                    global const ss_coat *coats, SHAPE_PARAMETERS(middle),
                    global const ss_coat *middle_coats, uint which, uint smooth, LAYER_PARAMETERS,
                    global const ss_rate *rates, float bare_time, global const float *ions,
                    global const float *exposure, global ss_stroke *strokes)
{
    LISTED_SHAPE(shape);
    LISTED_SHAPE(middle);
    LAYER_TABLE(layers);
    plan_share(item_share(first_item, count), mode, &shape, coats, &middle, middle_coats, which,
               smooth, &layers, rates, bare_time, ions, exposure, strokes);
}

/* Whether a layer of that kind of material, or with ANY_KIND any layer, held the point at first. */
#define ANY_KIND (-1)
OUT_OF_LINE bool kind_contains(const layer_table *layers, int kind, float3 point)
{
    PLAIN_LOOP
    for (uint layer = 0; layer < layers->count; layer++)
        if ((kind == ANY_KIND || layers->materials[layer].kind == kind) &&
            layer_contains(layers, layer, point))
            return true;
    return false;
}

/* The same at the point or a cell to any side, so that a layer's edge is not taken for its end. */
OUT_OF_LINE bool kind_is_near(const layer_table *layers, int kind, float3 point)
{
    PLAIN_LOOP
    for (int side = 0; side < 5; side++)
        if (kind_contains(layers, kind,
                          point +
                              (float3)((side == 1) - (side == 2), (side == 3) - (side == 4), 0)))
            return true;
    return false;
}

ITEM_BODY void watch_share(share own, global const ss_element *elements,
                           global const ss_coat *coats, int up, const layer_table *layers,
                           global const ss_stroke *strokes, global const float *ions,
                           global ss_findings *findings)
{
    ulong thin = 0, pierced = 0;
    PLAIN_LOOP
    FOR_SHARE (e, own) {
        const ss_element element = elements[e];
        if (layers->materials[element.layer].is_silicon || element.normal_z * (float)up < 0.95f ||
            ions[e] + coats[e].flux[FLUX_COVERED] < 0.1f)
            continue;
        const ulong bit = 1UL << element.layer;
        if (thin & pierced & bit)
            continue;
        const float3 down = (float3)(0, 0, (float)-up);
        const float3 point = point_of(&element) + (strokes[e].swell + strokes[e].push) * down;
        const int kind = layers->materials[element.layer].kind;
        if (kind_is_near(layers, kind, point + THINNEST_LAYER * down))
            continue;
        if (!(thin & bit))
            atomic_min(&findings->thin[element.layer], e);
        thin |= bit;
        /* With nothing behind it, a layer is gone once its last voxel's centre is. */
        const float next_centre = (float)up * ((float)floor_int(point.z * (float)up - 0.5f) + 0.5f);
        if (!(pierced & bit) && strokes[e].swell + strokes[e].push > 0 &&
            (!kind_is_near(layers, kind, point + MATERIAL_DEPTH * down) ||
             !kind_is_near(layers, ANY_KIND, (float3)(point.xy, next_centre)))) {
            atomic_min(&findings->pierced[element.layer], e);
            pierced |= bit;
        }
    }
}

/* Finds where a layer that faces the plasma is thin, or about to be pierced. */
KERNEL watch_layers(SLICE_PARAMETERS, global const ss_element *elements,
                    global const ss_coat *coats, int up, LAYER_PARAMETERS,
                    global const ss_stroke *strokes, global const float *ions,
                    global ss_findings *findings)
{
    LAYER_TABLE(layers);
    watch_share(item_share(first_item, count), elements, coats, up, &layers, strokes, ions,
                findings);
}

/* Finds an upright wall whose film is more than a twentieth of the gap in front of it. */
KERNEL watch_gaps(SLICE_PARAMETERS, global const ss_element *elements, global const ss_coat *coats,
                  DISTANCE_PARAMETERS(solid), global ss_findings *findings)
{
    DISTANCE_FIELD(solid);
    bool found = false;
    PLAIN_LOOP
    FOR_SLICE (e) {
        const ss_element element = elements[e];
        const float farthest =
            fabs(element.normal_z) < 0.05f ? min(20 * coats[e].film, 1024.0f) : 0;
        for (float gap = 2; gap < farthest && !found; gap += 2) {
            const float3 at =
                point_of(&element) + gap * (float3)(element.normal_x, element.normal_y, 0);
            found =
                voxel_at(&solid, floor_int(at.x), floor_int(at.y), floor_int(at.z)) < -DISTANCE_ONE;
            if (found)
                atomic_min(&findings->clogged, e);
        }
    }
}
