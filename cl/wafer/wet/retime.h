/* The first half of a pass over a brick: hear of the last removals, and retime the atoms that they
 * touch. Everything that is summed is an integer, so no order matters. */
#ifndef SS_CL_RETIME_H
#define SS_CL_RETIME_H

#include "wafer/wet/visit.h"

/* A site's mark is what its second neighbours' types lose by its change in this pass, and the
 * change's age once for each loss. Sixteen marks can be added without a carry between fields. */
#define MARK_AGE_SHIFT 14
#define MARK_LOSSES ((1u << MARK_AGE_SHIFT) - 1)

/* Lists the removals that concern this brick, and gives their number. */
INLINE uint read_mail(const visit *visit, uint first_letter)
{
    global uint *mail = visit->store->incoming;
    SCRATCH scratch *scratch = visit->scratch;
    for (uint place = first_letter; place != NO_LETTER; place = letter_at(mail, place)->next) {
        const letter text = *letter_at(mail, place);
        FOR_LANES (n, text.event_count) {
            const uint event = mail[text.first_event + n], own = event + (uint)text.shift;
            bool wanted = (event & text.wanted) == text.wanted;
            /* A follower's letter comes twice if a shortage made its sender start again. */
            if (text.event_count == 1 && wanted) {
                wanted = scratch->marks[own & EVENT_SITE] == 0;
                scratch->marks[own & EVENT_SITE] = TYPE_SECOND;
            }
            GROUP_APPEND(scratch->events, visit->tally->events, own, wanted);
        }
    }
    SYNC();
    return visit->tally->events;
}

INLINE void mark_removals(const visit *visit, uint removed)
{
    FOR_LANES (n, removed) {
        const uint event = visit->scratch->events[n], site = event & EVENT_SITE;
        const uint age = event >> EVENT_AGE_SHIFT << MARK_AGE_SHIFT;
        /* Only a follower can go while it is still bulk. */
        const bool was_bulk = visit->near_border && has_bit(visit->planes->bulk, site);
        visit->scratch->marks[site] = age + TYPE_SECOND + (was_bulk ? age + TYPE_SECOND_BULK : 0);
        clear_bit(visit->planes->present, site);
    }
    SYNC();
}

/* Brings the bulk bits up to date, and appends the sites that have come to the surface. */
INLINE void uncover(const visit *visit, uint removed)
{
    global planes *planes = visit->planes;
    FOR_LANES (n, removed > 0 ? 2 * INNER_STRIPS : 0) {
        const uint word = inner_strip(n);
        const uint8 present = load_strip(planes->present + word),
                    bulk = load_strip(planes->bulk + word);
        const uint8 still_bulk = bulk & present & all_bonded(planes->present, word);
        const uint8 changed = bulk ^ still_bulk;
        if (!any_bit(changed))
            continue;
        *(global strip *)(planes->bulk + word) = still_bulk;
        const ulong4 uncovered = as_ulong4(changed & present);
        const ulong quarters[4] = {uncovered.x, uncovered.y, uncovered.z, uncovered.w};
        for (uint quarter = 0; quarter < 4; quarter++)
            for (ulong left = quarters[quarter]; left; left &= left - 1)
                visit->scratch->events[GROUP_INC(&visit->tally->events)] =
                    word * 32 + quarter * 64 + lowest_bit(left);
    }
    SYNC();
}

/* An uncovered site is as old as the first removal to uncover it. Lists those that will etch. */
INLINE void mark_uncovered(const visit *visit, uint removed)
{
    SCRATCH scratch *scratch = visit->scratch;
    FOR_LANES (n, visit->tally->events - removed) {
        const uint site = scratch->events[removed + n];
        uint oldest = 0;
#pragma unroll
        for (int bond = 0; bond < 4; bond++) {
            /* A removal that was also a loss of bulk carries its age twice. */
            const uint mark = scratch->marks[bonded(site, bond)];
            oldest = max(oldest, mark >> (mark & TYPE_SECOND_BULK));
        }
        scratch->events[removed + n] = site | oldest >> MARK_AGE_SHIFT << EVENT_AGE_SHIFT;
        const bool own = in_core(site), silicon = has_bit(visit->planes->silicon, site);
        const bool follower = is_follower(visit, site);
        GROUP_APPEND(scratch->atoms, visit->tally->atoms, site, own & silicon & !follower);
        if (visit->start->reach.limits.has_cavities && own && !silicon)
            check_break_in(visit->start, visit->store->control, site_crystal(visit->corner, site));
    }
    SYNC();
    FOR_LANES (n, visit->tally->events - removed) {
        const uint event = scratch->events[removed + n];
        scratch->marks[event & EVENT_SITE] =
            (event >> EVENT_AGE_SHIFT << MARK_AGE_SHIFT) + TYPE_SECOND_BULK;
    }
    SYNC();
}

/* The marks of two sites side by side, as the halves of one number. */
typedef ulong __attribute__((aligned(4), may_alias)) mark_pair;
#define PAIR(marks) (*(SCRATCH const mark_pair *)(marks))

INLINE uint both_halves(ulong pair)
{
    return (uint)pair + (uint)(pair >> 32);
}

/* What a core site's type has lost in this pass, and the sum of those losses' ages. */
INLINE uint change_at(SCRATCH const uint *marks, uint site)
{
    SCRATCH const uint *here = marks + site;
    const uint second = both_halves(PAIR(here + LAYER - 1) + PAIR(here + LAYER - ROW - 1) +
                                    PAIR(here - LAYER) + PAIR(here - LAYER + ROW)) +
                        here[-1] + here[1] + here[-ROW] + here[ROW];
    const bool on_a = site < SUBLATTICE;
    SCRATCH const uint *level = here + (on_a ? SUBLATTICE - 1 : -SUBLATTICE);
    SCRATCH const uint *next = here + (on_a ? SUBLATTICE - LAYER : LAYER - ROW - SUBLATTICE);
    const uint first = level[0] + level[1] + next[0] + next[ROW];
    return second + (first & ~MARK_LOSSES) + (first & 7) * TYPE_FIRST_BULK +
           (first & 7 * TYPE_SECOND) * (TYPE_FIRST / TYPE_SECOND);
}

INLINE float mean_age(uint change)
{
    const uint count = (change & 15) + (change >> 4 & 15) + (change >> 8 & 7) + (change >> 11 & 7);
    return (float)(int)(change >> MARK_AGE_SHIFT) / (float)(int)count;
}

/* The compensation: an atom takes its new rate from the mean time of the changes round it, which
 * lies before the end of the step. */
INLINE void retime_atoms(const visit *visit, uint removed, uint old_count, uint atom_count)
{
    SCRATCH scratch *scratch = visit->scratch;
    const uint now = visit->store->sent_at;
    FOR_ATOMS (visit, removed > 0 ? old_count : 0) {
        const uint change = change_at(scratch->marks, page->tag[at] & EVENT_SITE);
        scratch->spare[first + at] = change;
        GROUP_APPEND(scratch->atoms, visit->tally->atoms, first + at, change != 0);
    }
    SYNC();
    FOR_LANES (n, visit->tally->atoms) {
        const uint atom = scratch->atoms[n], at = atom % PAGE_ATOMS, change = scratch->spare[atom];
        global page *page = page_of(visit, atom);
        const uint old_tag = page->tag[at];
        /* Only a forged state can lose a neighbour twice; its type must still be in the table. */
        const uint tag = (old_tag - ((change & MARK_LOSSES) << 16)) & ((TYPE_COUNT << 16) - 1);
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
        page->due[at] -=
            (uint)(int)(mean_age(change_at(scratch->marks, page->tag[at] & EVENT_SITE)) + 0.5f);
    }
    SYNC();
    FOR_LANES (n, visit->tally->events)
        scratch->marks[scratch->events[n] & EVENT_SITE] = 0;
    if (LANE == 0)
        visit->tally->atoms = 0;
    SYNC();
}

#endif
