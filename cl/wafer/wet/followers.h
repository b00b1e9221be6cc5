/* Passing a removal on to the sites beyond the borders that follow it. */
#ifndef SS_CL_FOLLOWERS_H
#define SS_CL_FOLLOWERS_H

#include "wafer/wet/satchel.h"

/* Writes to each brick that holds the site. False if the mail is full. */
INLINE bool post_follower(const store *store, satchel *satchel, int3 site, uint age)
{
    const int3 cell = cell_of(site) - AS_INT3(store->lattice->first_site);
    const int3 low = (cell - HALO) / CORE, high = (cell + HALO) / CORE, span = high - low + 1;
    const uint letters = (uint)(span.x * span.y * span.z);
    const uint first = try_take_from(store, satchel, 1 + letters * LETTER_WORDS);
    if (first == NO_LETTER)
        return false;
    store->outgoing[first] = age << EVENT_AGE_SHIFT;
    uint place = first + 1;
    for (int z = low.z; z <= high.z; z++) {
        for (int y = low.y; y <= high.y; y++) {
            for (int x = low.x; x <= high.x; x++, place += LETTER_WORDS) {
                const int3 own = cell - (int3)(x, y, z) * CORE + HALO;
                const int shift = own.x + own.y * ROW + own.z * LAYER + (site.x & 1) * SUBLATTICE;
                send(store, satchel, place,
                     (letter){.first_event = first,
                              .event_count = 1,
                              .shift = shift,
                              .x = x,
                              .y = y,
                              .z = z});
            }
        }
    }
    return true;
}

/* Walks the tree of sites that go_to_sources() takes to this one, which has no images but across
 * `borders`. False if the mail is full. */
ITEM_BODY bool post_followers(const store *store, satchel *satchel, uint borders, int3 source,
                              uint age)
{
    LATTICE lattice = store->lattice;
    /* The borders crossed so far, as digits in base 8, which spares a stack. */
    ulong path = 0;
    int3 site = source;
    for (int depth = 0, border = 0; depth > 0 || border < BORDER_COUNT; border++) {
        if (border == BORDER_COUNT) {
            border = (int)(path & 7);
            site = across(lattice, border, site, 1);
            path >>= 3;
            depth--;
            continue;
        }
        if (depth == 0 && !(borders >> border & 1))
            continue;
        const int3 image = across(lattice, border, site, -1);
        const float out = beyond(lattice, border, convert_float3(image));
        if (out <= 0 || out > FARTHEST_IMAGE || depth == MAX_CROSSINGS ||
            first_border_crossed(lattice, image) != border)
            continue;
        if (outside_by(lattice, image) <= FOLLOWER_DEPTH &&
            !post_follower(store, satchel, image, age))
            return false;
        site = image;
        path = path << 3 | (uint)border;
        depth++;
        border = -1;
    }
    return true;
}

#endif
