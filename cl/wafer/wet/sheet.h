/* A level (100) floor sheds a whole layer of sites at one tick, and most of a deep etch goes so. A
 * CPU hears of such a sheet as one thing; the result is that of hear_removals(). */
#ifndef SS_CL_SHEET_H
#define SS_CL_SHEET_H

#include "core/bits.h"
#include "wafer/wet/visit.h"

#define SHEET_SITES ((CORE_I + 2 * HALO) * PADDED_J)

/* Whether the mail removes all of one layer at one age, and nothing else. If so, `sheet` is one of
 * those events. No follower's letter may be among it. */
INLINE bool is_sheet(global uint *mail, uint first_letter, uint *sheet)
{
    uint count = 0, least = UINT_MAX, most = 0;
    for (uint place = first_letter; place != NO_LETTER; place = letter_at(mail, place)->next) {
        const letter text = *letter_at(mail, place);
        global const uint *events = mail + text.first_event;
        for (size_t n = 0; n < text.event_count; n++) {
            const bool wanted = (events[n] & text.wanted) == text.wanted;
            const uint own = (events[n] + (uint)text.shift) & ~EVENT_HALOS;
            count += wanted;
            least = min(least, wanted ? own : UINT_MAX);
            most = max(most, wanted ? own : 0);
        }
    }
    *sheet = least;
    return count == SHEET_SITES && (least & EVENT_SITE) % LAYER == 0 && most - least < LAYER;
}

/* Whether a layer is all set or all clear in both planes, but for the halo's outer ring. */
INLINE bool is_even(global const planes *planes, uint layer)
{
    const uint first = layer * LAYER_WORDS, inner = layer * LAYER + ROW + 1;
    const uint present = -(uint)has_bit(planes->present, inner),
               bulk = -(uint)has_bit(planes->bulk, inner);
    uint differs = 0;
    for (uint word = 0; word < LAYER_WORDS; word++)
        differs |=
            ((planes->present[first + word] ^ present) | (planes->bulk[first + word] ^ bulk)) &
            ring_mask(HALO * LAYER_WORDS + word, 1);
    return !differs;
}

/* Whether every core site of a layer has the same type. */
INLINE bool is_of_one_type(global const planes *planes, uint layer)
{
    const bonds round = bonds_of(layer * LAYER + ROW + 1);
    const uint near[5] = {layer - 1, layer, layer + 1, round.level / LAYER, round.next / LAYER};
    bool even = true;
    PLAIN_LOOP
    for (int n = 0; n < 5; n++)
        even &= is_even(planes, near[n]);
    return even;
}

/* For a brick without atoms, cavities or borders. Gives how many atoms it then has. */
INLINE uint shed_sheet(const visit *visit, uint sheet)
{
    global planes *planes = visit->planes;
    const uint gone = (sheet & EVENT_SITE) / LAYER;
    const bonds round = bonds_of(gone * LAYER + ROW + 1);
    const uint beside[2] = {round.level / LAYER, round.next / LAYER};
    uint uncovered[2][LAYER_WORDS];
    for (uint word = 0; word < LAYER_WORDS; word++) {
        planes->present[gone * LAYER_WORDS + word] = 0;
        for (int side = 0; side < 2; side++) {
            const uint at = beside[side] * LAYER_WORDS + word;
            uncovered[side][word] = planes->bulk[at] & planes->silicon[at] & ring_mask(at, HALO);
            planes->bulk[at] = 0;
        }
    }
    uint count = 0;
    PLAIN_LOOP
    for (int side = 0; side < 2; side++) {
        uint added = 0;
        for (uint word = 0; word < LAYER_WORDS; word++)
            added += popcount(uncovered[side][word]);
        if (added == 0)
            continue;
        make_room(visit, count + added);
        const bool alike = is_of_one_type(planes, beside[side]);
        uint type = type_of(planes, beside[side] * LAYER + HALO * ROW + HALO);
        PLAIN_LOOP
        for (uint word = 0; word < LAYER_WORDS; word++) {
            for (uint left = uncovered[side][word]; left; left &= left - 1) {
                const uint site = beside[side] * LAYER + word * 32 + LOWEST_BIT(left);
                type = alike ? type : type_of(planes, site);
                enlist(visit, count++, site, type, sheet >> EVENT_AGE_SHIFT);
            }
        }
    }
    return count;
}

/* Hears the mail if it is a sheet, and tells whether it was. */
INLINE bool hear_sheet(const visit *visit, uint first_letter, uint *atom_count)
{
    global uint *mail = visit->store->incoming;
    uint sheet;
    if (*atom_count > 0 || visit->near_border || first_letter == NO_LETTER ||
        letter_at(mail, first_letter)->event_count < CORE_I * CORE_J / 4 ||
        visit->start->reach.limits.has_cavities || !is_sheet(mail, first_letter, &sheet))
        return false;
    *atom_count = shed_sheet(visit, sheet);
    return true;
}

#endif
