/* The first half of a pass over a brick: hear of the last removals, and retime the atoms that they
 * touch. Everything that is summed is an integer, so no order matters. */
#ifndef SS_CL_RETIME_H
#define SS_CL_RETIME_H

#include "wafer/wet/visit.h"

/* An entry of `changes` sums, for one site, what its type has lost and the ages of those losses. */
#define CHANGES(visit) ((visit)->scratch->changes + CHANGE_GUARD)
#define CHANGE_AGE_SHIFT 14
/* In the list of removals, marks a follower that went while it was still bulk. */
#define WAS_BULK (1u << EVENT_HALO_SHIFT)

/* Lists the removals that concern this brick and clears their bits. Gives their number. */
INLINE uint read_mail(const visit *visit, uint first_letter)
{
    global uint *mail = visit->store->incoming;
    SCRATCH uint *events = visit->scratch->events;
    for (uint place = first_letter; place != NO_LETTER; place = letter_at(mail, place)->next) {
        const letter text = *letter_at(mail, place);
        FOR_LANES (n, text.event_count) {
            const uint event = mail[text.first_event + n];
            if ((event & text.wanted) != text.wanted)
                continue;
            /* A follower's letter comes twice if a shortage made its sender start again. */
            const uint site = (event & EVENT_SITE) + (uint)text.shift,
                       age = event >> EVENT_AGE_SHIFT;
            if (!take_bit(visit->planes->present, site))
                continue;
            const bool was_bulk = visit->near_border && take_bit(visit->planes->bulk, site);
            events[GROUP_INC(&visit->tally->events)] =
                site | (was_bulk ? WAS_BULK : 0) | age << EVENT_AGE_SHIFT;
            CHANGES(visit)[site] = age;
        }
    }
    SYNC();
    const uint removed = visit->tally->events;
    SYNC();
    return removed;
}

/* Appends the bulk sites that the removals uncover, each as old as the first to uncover it. */
INLINE void uncover(const visit *visit, uint removed)
{
    SCRATCH uint *events = visit->scratch->events;
    global planes *planes = visit->planes;
    FOR_LANES (n, removed) {
        const uint gone = events[n] & EVENT_SITE;
#pragma unroll
        for (int bond = 0; bond < 4; bond++) {
            const uint site = bonded(gone, bond);
            GROUP_APPEND(events, visit->tally->events, site, take_bit(planes->bulk, site));
        }
    }
    SYNC();
    FOR_LANES (n, visit->tally->events - removed) {
        const uint site = events[removed + n];
        uint age = 0;
#pragma unroll
        for (int bond = 0; bond < 4; bond++) {
            const uint other = bonded(site, bond), other_age = CHANGES(visit)[other];
            age = max(age, has_bit(planes->present, other) ? 0 : other_age);
        }
        events[removed + n] = site | age << EVENT_AGE_SHIFT;
        const bool own = in_core(site), silicon = has_bit(planes->silicon, site);
        const bool follower = is_follower(visit, site);
        GROUP_APPEND(visit->scratch->atoms, visit->tally->atoms, site, own & silicon & !follower);
        if (visit->start->reach.limits.has_cavities && own && !silicon)
            check_break_in(visit->start, visit->store->control, site_crystal(visit->corner, site));
    }
    SYNC();
}

INLINE void tell_neighbours(SCRATCH uint *changes, uint event, uint first_lost, uint second_lost)
{
    const uint site = event & EVENT_SITE, age = event >> EVENT_AGE_SHIFT << CHANGE_AGE_SHIFT;
#pragma unroll
    for (int bond = 0; bond < 4; bond++)
        GROUP_ADD(changes + bonded(site, bond), age + first_lost);
    const int steps[6] = {1, ROW, LAYER, LAYER - 1, LAYER - ROW, LAYER - ROW - 1};
#pragma unroll
    for (int n = 0; n < 6; n++) {
        GROUP_ADD(changes + site + steps[n], age + second_lost);
        GROUP_ADD(changes + site - steps[n], age + second_lost);
    }
}

/* Only the entries of listed atoms are cleared and read; the others hold rubbish. */
INLINE void spread_changes(const visit *visit, uint removed, uint atom_count)
{
    SCRATCH uint *changes = CHANGES(visit);
    FOR_ATOMS (visit, removed > 0 ? atom_count : 0)
        changes[page->tag[at] & EVENT_SITE] = 0;
    SYNC();
    FOR_LANES (n, removed) {
        const uint event = visit->scratch->events[n];
        tell_neighbours(changes, event, TYPE_FIRST, TYPE_SECOND);
        if (event & WAS_BULK)
            tell_neighbours(changes, event, TYPE_FIRST_BULK, TYPE_SECOND_BULK);
    }
    FOR_LANES (n, visit->tally->events - removed)
        tell_neighbours(changes, visit->scratch->events[removed + n], TYPE_FIRST_BULK,
                        TYPE_SECOND_BULK);
    SYNC();
}

INLINE float mean_age(uint change)
{
    const uint count = (change & 15) + (change >> 4 & 15) + (change >> 8 & 7) + (change >> 11 & 7);
    return (float)(int)(change >> CHANGE_AGE_SHIFT) / (float)(int)count;
}

/* The compensation: an atom takes its new rate from the mean time of the changes round it, which
 * lies before the end of the step. */
INLINE void retime_atoms(const visit *visit, uint removed, uint old_count, uint atom_count)
{
    SCRATCH const uint *changes = CHANGES(visit);
    const uint now = visit->store->sent_at;
    FOR_ATOMS (visit, removed > 0 ? old_count : 0)
        GROUP_APPEND(visit->scratch->atoms, visit->tally->atoms, first + at,
                     changes[page->tag[at] & EVENT_SITE] != 0);
    SYNC();
    FOR_LANES (n, visit->tally->atoms) {
        const uint atom = visit->scratch->atoms[n], at = atom % PAGE_ATOMS;
        global page *page = page_of(visit, atom);
        const uint old_tag = page->tag[at], change = changes[old_tag & EVENT_SITE];
        const uint tag = old_tag - (change % (1u << CHANGE_AGE_SHIFT) << 16);
        const float age = mean_age(change);
        const float share_left =
            ((float)(int)(page->due[at] - now) + age) * visit->lives[old_tag >> 16].y;
        /* The offset keeps the sum positive, so that truncating it rounds to the nearest tick. */
        const float ticks = share_left * visit->lives[tag >> 16].x + (EVENT_MAX_AGE + 0.5f - age);
        page->due[at] = now + (uint)(int)ticks - EVENT_MAX_AGE;
        page->tag[at] = tag;
    }
    FOR_LANES (n, atom_count - old_count) {
        const uint atom = old_count + n, at = atom % PAGE_ATOMS;
        global page *page = page_of(visit, atom);
        page->due[at] -= (uint)(int)(mean_age(changes[page->tag[at] & EVENT_SITE]) + 0.5f);
    }
    SYNC();
    if (LANE == 0)
        visit->tally->atoms = 0;
    SYNC();
}

#endif
