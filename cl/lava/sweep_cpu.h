/* Sending and receiving on a CPU. The awake tiles go through short passes, a few tiles at a time.
 * A core then overlaps the work on several, and each pass has the registers to itself. */
#ifndef SS_CL_LAVA_SWEEP_CPU_H
#define SS_CL_LAVA_SWEEP_CPU_H

#include "core/bits.h"
#include "lava/rule.h"

#define CHUNK 16u /* tiles; what the passes hand on for them fits the first cache */

#define PASS WHOLE_VECTORS ITEM_BODY

#define FOR_EACH(type, item, array, count)                                                         \
    for (type *item = (array); item < (array) + (count); item++)
#define FOR_PARTS(part) _Pragma("unroll") for (uint part = 0; part < TILE_CELLS; part += SITE_CELLS)

INLINE void list_awake(const eruption *lava, global const ulong *calls, uint first, uint end,
                       uint step, tile_list *list)
{
    uint8 soonest = list->soonest;
    uint count = 0;
    for (; first < end; first += CPU_BLOCK) {
        uint8 bits[2] = {0, 0};
#pragma unroll
        for (int eighth = 0; eighth < 8; eighth++) {
            const uint16 called = as_uint16(((global const ulong8 *)(calls + first))[eighth] &
                                            as_ulong((uchar8)(TOUCHING)));
            const uint8 due = ((global const uint8 *)(lava->due + first))[eighth] &
                              as_uint8((called.even | called.odd) == 0);
            soonest = LESSER(due, soonest);
            bits[eighth / 4] |= as_uint8(due <= step) & (uint8)(1, 2, 4, 8, 16, 32, 64, 128)
                                                            << eighth % 4 * 8;
        }
        const uint4 low = bits[0].lo | bits[0].hi, high = bits[1].lo | bits[1].hi;
        ulong awake = upsample(high.x | high.y | high.z | high.w, low.x | low.y | low.z | low.w);
        if (lava->sizes.whole_space)
            awake = ~0ul >> (64 - min(end - first, CPU_BLOCK)) & ~(ulong)(first == 0);
        for (; awake; awake &= awake - 1)
            list->tiles[count++] = first + LOWEST_BIT(awake);
    }
    const uint4 four = LESSER(soonest.lo, soonest.hi);
    list->soonest = min(min(four.x, four.y), min(four.z, four.w));
    list->count = count;
}

/* A tile on its way through the passes of sending. */
typedef struct source {
    outlook seen;
    patch temperature; /* and later the relaxation */
    patch interim;     /* the chill, the steepness, and at last the settled level */
    vicinity near;
    uint tile, senders;
} source;

/* A site with a cell that sends. */
typedef struct sender {
    source *from;
    size_t part;
} sender;

#define SITE_OF(from, part) ((site){(from)->near.own + (part), (from)->tile, (uint)(part)})

PASS void warm_all(const eruption *restrict lava, const uint *tiles, source *restrict sources,
                   size_t count, uint step)
{
    FOR_EACH (source, from, sources, count) {
        from->tile = *tiles++;
        from->near.own = plane_of(lava, from->tile, 0);
        set_round(&from->near, vload8(0, lava->links[from->tile].round));
        FOR_PARTS (part) {
            const cells chill = chill_after(SITE_OF(from, part), step - 1);
            PART(from->interim, part) = chill;
            PART(from->temperature, part) = rough_root(chill);
        }
    }
    FOR_EACH (source, from, sources, count)
        FOR_PARTS (part)
            AT(SITE_OF(from, part), PLANE_TEMPERATURE) = PART(from->temperature, part) =
                refined_root(PART(from->interim, part), PART(from->temperature, part));
}

PASS void steepen_all(const eruption *restrict lava, source *restrict sources, size_t count)
{
    FOR_EACH (source, from, sources, count) {
        /* For the next pass: nothing else reads a neighbour that sleeps. */
#pragma unroll
        for (int k = 0; k < 8; k++) {
            fetch_to_read(
                plane_near(lava, &from->near, NEIGHBOUR_X(k), NEIGHBOUR_Y(k), PLANE_GROUND));
            if (DOUBLE)
                fetch_to_read(
                    plane_near(lava, &from->near, NEIGHBOUR_X(k), NEIGHBOUR_Y(k), PLANE_LIQUID));
        }
        FOR_PARTS (part)
            PART(from->interim, part) =
                steepness(lava, SITE_OF(from, part), PART(from->temperature, part));
    }
}

PASS void survey_all(const eruption *restrict lava, source *restrict sources, size_t count)
{
    FOR_EACH (source, from, sources, count)
        from->senders = survey(lava, &from->near, from->interim, &from->seen);
}

/* Lists the sites that send, and gives their number. A tile without any keeps its old flows, which
 * nothing reads, since it calls no neighbour and is not due at step 0. */
PASS size_t list_senders(const eruption *restrict lava, source *restrict sources, size_t count,
                         uint step, sender *restrict senders)
{
    source *resting[CHUNK + 1];
    global real *idle[CHUNK + 1]; /* the other row of a tile in which one sends */
    size_t sender_count = 0, resting_count = 0, idle_count = 0;
    FOR_EACH (source, from, sources, count) {
        const uint tile = from->tile, bits = from->senders;
        call_round(lava, lava->to_receive, tile, bits, false);
        FOR_PARTS (part) {
            const bool sends = bits & ((1 << SITE_CELLS) - 1) << part;
            GROUP_APPEND(senders, sender_count, ((sender){from, part}), sends);
        }
        const bool upper = bits & 0x0F, lower = bits & 0xF0;
        if (SITE_CELLS == TILE_COLUMNS)
            GROUP_APPEND(idle, idle_count, from->near.own + upper * TILE_COLUMNS, upper != lower);
        GROUP_APPEND(resting, resting_count, from, !bits);
        lava->to_send[tile] = lava->due[tile] = 0;
        lava->warmed[tile] = step;
    }
    for (size_t n = 0; n < idle_count; n++)
        send_nothing((site){idle[n]});
    for (size_t n = 0; n < resting_count; n++)
        lava->due[resting[n]->tile] = freezing_step(lava, SITE_OF(resting[n], 0));
    return sender_count;
}

PASS void settle_all(const sender *restrict senders, size_t count)
{
    FOR_EACH (const sender, one, senders, count)
        PART(one->from->interim, one->part) = settled_level(
            &one->from->seen, one->part, AT(SITE_OF(one->from, one->part), PLANE_LIQUID));
}

/* This pass reads little, so it fetches the tiles from `next` to `end` for the next chunk. */
PASS void relax_all(const eruption *restrict lava, const sender *restrict senders, size_t count,
                    const uint *next, const uint *end)
{
    FOR_EACH (const sender, one, senders, count) {
        if (next < end) {
            fetch_to_read(lava->links + *next);
#pragma unroll
            for (int plane = PLANE_CHILL; plane <= PLANE_COOLING; plane++)
                fetch_to_read(plane_of(lava, *next, plane));
            fetch_to_read(plane_of(lava, *next, PLANE_TEMPERATURE));
            next++;
        }
        PART(one->from->temperature, one->part) =
            relaxation_at(lava, PART(one->from->temperature, one->part));
    }
}

PASS void send_all(const sender *restrict senders, size_t count)
{
    FOR_EACH (const sender, one, senders, count)
        send(SITE_OF(one->from, one->part), &one->from->seen, one->part,
             PART(one->from->interim, one->part), PART(one->from->temperature, one->part));
}

INLINE void send_listed(const eruption *lava, const tile_list *awake, uint step)
{
    source sources[CHUNK];
    sender senders[CHUNK * TILE_CELLS / SITE_CELLS + 1];
    for (uint done = 0; done < awake->count; done += CHUNK) {
        const uint *tiles = awake->tiles + done, count = min(CHUNK, awake->count - done);
        warm_all(lava, tiles, sources, count, step);
        steepen_all(lava, sources, count);
        survey_all(lava, sources, count);
        const size_t sender_count = list_senders(lava, sources, count, step, senders);
        settle_all(senders, sender_count);
        relax_all(lava, senders, sender_count, tiles + count, awake->tiles + awake->count);
        send_all(senders, sender_count);
    }
}

/* A tile on its way through the passes of receiving. */
typedef struct target {
    patch gain, heat, temperature;
    mixture mixed[TILE_CELLS / SITE_CELLS];
    vicinity senders; /* tile 0 stands for each that sends nothing here, this one included */
    global real *values;
    uint tile;
} target;

#define TARGET_SITE(to, part) ((site){(to)->values + (part), (to)->tile, part})
#define OUTFLOW(to, part) AT((site){(to)->senders.own + (part)}, PLANE_OUT)

PASS void find_callers(const eruption *restrict lava, const uint *tiles, target *restrict targets,
                       size_t count, uint step)
{
    FOR_EACH (target, to, targets, count) {
        const uint tile = to->tile = *tiles++;
        const uint8 calls = convert_uint8(as_uchar8(lava->to_receive[tile]) & (uchar8)(TOUCHING));
        set_round(&to->senders, vload8(0, lava->links[tile].round) & as_uint8(calls != 0));
        to->senders.own = plane_of(lava, lava->due[tile] == 0 ? tile : 0, 0);
        to->values = plane_of(lava, tile, 0);
        lava->to_receive[tile] = lava->due[tile] = 0;
        FOR_PARTS (part)
            PART(to->temperature, part) = temperature_in(lava, TARGET_SITE(to, part), step);
    }
}

PASS void gather_all(const eruption *restrict lava, target *restrict targets, size_t count)
{
    FOR_EACH (target, to, targets, count)
        gather(lava, &to->senders, &to->gain, &to->heat);
}

PASS void mix_all(const eruption *restrict lava, target *restrict targets, size_t count)
{
    FOR_EACH (target, to, targets, count) {
#pragma unroll
        for (int plane = PLANE_CHILL; plane <= PLANE_COOLING; plane++)
            fetch_to_read(to->values + plane * TILE_CELLS);
        FOR_PARTS (part)
            to->mixed[part / SITE_CELLS] =
                mix_in(lava, TARGET_SITE(to, part), OUTFLOW(to, part), PART(to->temperature, part),
                       PART(to->gain, part), PART(to->heat, part));
    }
}

PASS void cool_all(const eruption *restrict lava, target *restrict targets, size_t count, uint step)
{
    FOR_EACH (target, to, targets, count)
        FOR_PARTS (part)
            cool(lava, TARGET_SITE(to, part), step, OUTFLOW(to, part), PART(to->gain, part),
                 to->mixed[part / SITE_CELLS]);
}

INLINE void receive_listed(const eruption *lava, const tile_list *awake, uint step)
{
    target targets[CHUNK];
    for (uint done = 0; done < awake->count; done += CHUNK) {
        const uint count = min(CHUNK, awake->count - done);
        find_callers(lava, awake->tiles + done, targets, count, step);
        gather_all(lava, targets, count);
        mix_all(lava, targets, count);
        cool_all(lava, targets, count, step);
    }
}

#endif
