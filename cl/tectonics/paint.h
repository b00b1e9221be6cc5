/* Fields in the caller's numbering. `elapsed` is the time that the means cover, and is above 0. */
#ifndef SS_CL_TECTONICS_PAINT_H
#define SS_CL_TECTONICS_PAINT_H

#include "tectonics/element.h"

KERNEL paint_nodes(uint count, BUFFERS, uint field, double elapsed, global double *out)
{
    const state s = OPEN_STATE(0);
    FOR_ITEMS (node, count) {
        const uint slot = lists[rules->slot_of + node];
        if (field == PAINT_TEMPERATURE)
            out[node] = s.motions[slot].w;
        else if (field == PAINT_BOUNDARY)
            ((global uint *)out)[node] = s.kinds[slot] & (KIND_FILLER - 1);
        else if (field == PAINT_MEAN_VELOCITY)
            vstore3(s.travel[slot].xyz / elapsed, node, out);
        else
            vstore3((field == PAINT_POSITION ? s.places : s.motions)[slot].xyz, node, out);
    }
}

KERNEL paint_rocks(uint count, BUFFERS, uint field, global double *out)
{
    const state s = OPEN_STATE(0);
    const size_t rocks = rules->rock_count, stride = in_field(&s, 0, rocks, 1);
    FOR_ITEMS (e, count) {
        global const float *own = s.fractions + in_field(&s, e - e % PACK, rocks, 0) + e % PACK;
        const size_t element = lists[rules->element_at + e];
        uint most = 0;
        for (uint rock = 0; rock < rocks; rock++) {
            most = own[rock * stride] > own[most * stride] ? rock : most;
            if (field == PAINT_FRACTIONS)
                out[element * rocks + rock] = own[rock * stride];
        }
        if (field == PAINT_MATERIAL)
            ((global uint *)out)[element] = most;
    }
}

INLINE void paint(const state *s, size_t e, pack values, uint components, global double *out)
{
    const lanes each = {values};
    _Pragma("nounroll") for (uint lane = 0; lane < PACK && e + lane < s->rules->element_count;
                             lane++)
        out[(size_t)s->lists[s->rules->element_at + e + lane] * components] = each.one[lane];
}

/* A scalar is the first component. */
INLINE tensor value_of(const state *s, size_t e, uint field, double elapsed)
{
    spread places, motions;
    gather(s, s->places, e, 1, &places);
    const shape form = shape_of(&places);
    gather(s, field == PAINT_MEAN_STRAIN_RATE ? s->travel : s->motions, e, 1, &motions);
    const flow now = flow_of(&form, 1 / form.size, &motions, s->unturned);
    tensor value = load_tensor(TENSOR_AT(s, field == PAINT_STRAIN ? AT_STRAIN : AT_STRESS, e));
    switch (field) {
    case PAINT_STRESS:
    case PAINT_STRAIN:
        return turned(value, now.turn);
    case PAINT_STRAIN_RATE:
        return now.rate;
    case PAINT_MEAN_STRAIN_RATE:
        return scaled(1 / elapsed, now.rate);
    case PAINT_MEAN_STRESS:
        return scaled(1 / elapsed, load_tensor(tensor_in(s, s->means, e)));
    case PAINT_MEAN_PLASTIC_RATE:
        value.xx = *(global pack *)(s->means + 6 * s->padded_count + e) / elapsed;
        break;
    case PAINT_VISCOSITY:
        value.xx = 1 / fluidity_of(s, e, log_of(rate_invariant(deviator(now.rate))), trace(value),
                                   motions.mean);
        break;
    case PAINT_DENSITY:
        value.xx = blend_of(s, e, motions.mean).density;
        break;
    case PAINT_VOLUME:
        value.xx = form.size / 6;
        break;
    default:
        value.xx = SCALAR(s, AT_PLASTIC, e);
    }
    return value;
}

KERNEL paint_elements(uint count, BUFFERS, uint field, uint components, double elapsed,
                      global double *out)
{
    const state s = OPEN_STATE(clock->steps + 1);
    FOR_ITEMS (item, count) {
        const size_t e = (size_t)item * PACK;
        const tensor t = value_of(&s, e, field, elapsed);
        const pack values[6] = {t.xx, t.yy, t.zz, t.xy, t.yz, t.xz};
        for (uint c = 0; c < components; c++)
            paint(&s, e, values[c], components, out + c);
    }
}

#endif
