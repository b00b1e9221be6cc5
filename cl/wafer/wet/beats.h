/* How a CPU's threads share the active bricks. A cache line takes up to 200 ns from one core to
 * another, so each thread keeps to its beat, one stretch of the window, and helps on others only
 * when that is done. Nobody waits, and no result depends on who takes what. */
#ifndef SS_CL_BEATS_H
#define SS_CL_BEATS_H

#include "wafer/wet/satchel.h"

#if LANES == 1

#define BEAT_SHARES 16u
#define CLAIM_BITS 8

ITEM_BODY void sort_by_band(const store *store, global const uint *slots, uint count,
                            global uint *sorted)
{
    uint starts[BANDS] = {0};
    PLAIN_LOOP
    for (uint n = 0; n < count; n++)
        starts[alarm_of(store, slots[n])->band]++;
    PLAIN_LOOP
    for (uint band = 0, before = 0; band < BANDS; band++) {
        before += starts[band];
        starts[band] = before - starts[band];
    }
    PLAIN_LOOP
    for (uint n = 0; n < count; n++)
        sorted[starts[alarm_of(store, slots[n])->band]++] = slots[n];
}

typedef struct walk {
    global ss_beat *beats;
    uint beat_count, brick_count, launch;
    uint home, finished; /* this thread's beat, and how many it has seen the end of */
} walk;

INLINE walk start_walk(global ss_beat *beats, uint beat_count, uint brick_count, uint launch,
                       local const uint *anchor)
{
    const uint home =
        seat_of_thread(&beats->thread, sizeof *beats / sizeof(uint), beat_count, anchor);
    return (walk){beats, beat_count, brick_count, launch, home};
}

/* The number of a beat's next share, or BEAT_SHARES if none is left. */
INLINE uint claim_number(global ss_beat *beat, uint launch)
{
    const uint none_taken = launch << CLAIM_BITS;
    for (uint seen = atomic_or(&beat->claims, 0u);;) {
        const uint number = seen - none_taken <= BEAT_SHARES ? seen - none_taken : 0;
        if (number == BEAT_SHARES)
            return number;
        const uint found = atomic_cmpxchg(&beat->claims, seen, none_taken + number + 1);
        if (found == seen)
            return number;
        seen = found;
    }
}

/* Empty if none is left. Beats are walked towards each other in pairs, so a helper takes bricks
 * that lie beside its own. */
INLINE share claim_share(walk *walk)
{
    while (walk->finished < walk->beat_count) {
        const uint step = walk->home % 2 ? walk->beat_count - walk->finished : walk->finished;
        const uint beat = (walk->home + step) % walk->beat_count;
        const uint number = claim_number(walk->beats + beat, walk->launch);
        if (number == BEAT_SHARES) {
            walk->finished++;
            continue;
        }
        const ulong part = beat * BEAT_SHARES + (beat % 2 ? BEAT_SHARES - 1 - number : number);
        const uint parts = walk->beat_count * BEAT_SHARES;
        const uint first = (uint)(part * walk->brick_count / parts),
                   end = (uint)((part + 1) * walk->brick_count / parts);
        if (first < end)
            return beat % 2 ? (share){end - 1, first - 1, -1u} : (share){first, end, 1};
    }
    return (share){0};
}

/* The first group to come home in a pass gets the beat's own mail, which its core has in cache. */
INLINE void open_satchel(const walk *walk, const store *store, satchel *satchel)
{
    const bool is_first =
        atomic_xchg(&walk->beats[walk->home].mailed_in, store->pass) != store->pass;
    satchel->count = 0;
    satchel->next = walk->home * BEAT_MAIL_WORDS;
    satchel->end = satchel->next + (is_first ? BEAT_MAIL_WORDS : 0);
}

#define LINE_BYTES 64
#define FETCHED_HEADERS 256u

INLINE void fetch_header(const store *store, uint slot)
{
    fetch_to_write(alarm_of(store, slot));
    fetch_to_write(store->bricks + slot);
}

/* `plan` has read the alarms, perhaps on another core. Asked for together, they come sooner. */
INLINE void fetch_beat(const store *store, const walk *walk, global const uint *active)
{
    const uint count = walk->brick_count / walk->beat_count;
    PLAIN_LOOP
    for (uint n = 0; n < (count <= FETCHED_HEADERS ? count : 0); n++)
        fetch_header(store, active[walk->home * count + n]);
}

/* Asks for the first atoms of the brick in hand, the present and bulk planes of the one that is
 * probably next, and the header of the one after that. */
INLINE void fetch_bricks(const store *store, const walk *walk, global const planes *all_planes,
                         global const uint *active, share own)
{
    global const brick *brick = store->bricks + active[own.first];
    PLAIN_LOOP
    for (uint n = 0; n < min(brick->page_count, 2u); n++) {
#pragma unroll
        for (uint at = 0; at < sizeof(page); at += LINE_BYTES)
            fetch_to_write((global const char *)(store->pages + brick->pages[n]) + at);
    }
    if (own.first + 2 * own.stride >= walk->brick_count)
        return;
#pragma unroll
    for (uint at = 0; at < 2 * SITES / 8; at += LINE_BYTES)
        fetch_to_write((global const char *)(all_planes + active[own.first + own.stride]) + at);
    fetch_header(store, active[own.first + 2 * own.stride]);
}

#endif
#endif
