/* The first half of a pass over a brick: hear of the last removals, and retime the atoms that they
 * touch. Everything that is summed is an integer, so no order matters. */
#ifndef SS_CL_RETIME_H
#define SS_CL_RETIME_H

#include "core/bits.h"
#include "wafer/wet/visit.h"

/* A site's mark is what its second neighbours' types lose by its change in this pass, and the
 * change's age once for each loss. Sixteen marks can be added without a carry between fields. */
#define MARK_AGE_SHIFT 14
#define MARK_LOSSES ((1u << MARK_AGE_SHIFT) - 1)

#define WAS_BULK (1u << EVENT_HALO_SHIFT) /* in an event, once it has been read */

/* Lists the removals that concern this brick, and gives their number. */
INLINE uint read_mail(const visit *visit, uint first_letter)
{
    global uint *mail = visit->store->incoming;
    SCRATCH scratch *scratch = visit->scratch;
    for (uint place = first_letter; place != NO_LETTER; place = letter_at(mail, place)->next) {
        const letter text = *letter_at(mail, place);
        global const uint *events = mail + text.first_event;
        uint count = text.event_count;
        /* A follower's letter comes twice if a shortage made its sender start again. */
        if (LANE == 0 && visit->near_border && (text.wanted == 0) & (count == 1)) {
            const uint site = (events[0] + (uint)text.shift) & EVENT_SITE;
            count = !scratch->marks[site];
            scratch->marks[site] = TYPE_SECOND;
        }
        PLAIN_LOOP
        FOR_LANES (n, count) {
            const uint event = events[n];
            GROUP_APPEND(scratch->events, visit->tally->events, event + (uint)text.shift,
                         (event & text.wanted) == text.wanted);
        }
    }
    SYNC();
    return visit->tally->events;
}

/* Gives a bit for each strip in which this work-item has marked one. */
INLINE ulong mark_removals(const visit *visit, uint removed)
{
    SCRATCH scratch *scratch = visit->scratch;
    ulong strips = 0;
    FOR_LANES (n, removed) {
        const uint event = scratch->events[n], site = event & EVENT_SITE;
        scratch->marks[site] = (event >> EVENT_AGE_SHIFT << MARK_AGE_SHIFT) + TYPE_SECOND;
        clear_bit(visit->planes->present, site);
        strips |= 1UL << site / STRIP_SITES;
    }
    /* Only a follower can go while it is still bulk. */
    FOR_LANES (n, visit->near_border ? removed : 0) {
        const uint event = scratch->events[n] & ~EVENT_HALOS;
        scratch->events[n] = event | has_bit(visit->planes->bulk, event & EVENT_SITE) * WAS_BULK;
    }
    SYNC();
    return strips;
}

/* Brings a strip's bulk bits up to date, and gives the sites that have come to the surface. */
INLINE ulong4 uncover_strip(global planes *planes, uint word)
{
    const uint8 present = load_strip(planes->present + word),
                bulk = load_strip(planes->bulk + word);
    const uint8 covered = all_bonded(planes->present, word);
    *(global strip *)(planes->bulk + word) = bulk & present & covered;
    return as_ulong4(bulk & present & ~covered);
}

/* uncover() appends the sites that have come to the surface to the events. */
#if LANES == 1

/* The inner strips that hold a site bonded to one in `strips`. */
INLINE ulong strips_bonded_to(ulong strips)
{
    const int half_way = SUBLATTICE / STRIP_SITES;
    const ulong on_a = strips & ((1UL << half_way) - 1), on_b = strips >> half_way;
    ulong to_a = on_b, to_b = on_a;
#pragma unroll
    for (int step = (LAYER - ROW) / STRIP_SITES; step <= (LAYER - 1) / STRIP_SITES + 1; step++) {
        to_a |= on_b << step;
        to_b |= on_a >> step;
    }
    const ulong inner = ((1UL << INNER_STRIPS) - 1) << FIRST_INNER_STRIP;
    return (to_a & inner) | (to_b & inner) << half_way;
}

/* Without a branch that depends on where the sites lie, which a CPU could not foresee. */
INLINE void uncover(const visit *visit, uint removed, ulong strips)
{
    ulong found[SITES / 64 + 1];
    uint first_site[SITES / 64 + 1], count = 0;
    const ulong inner = (((1UL << INNER_STRIPS) - 1) << FIRST_INNER_STRIP) *
                        (1 + (1UL << SUBLATTICE / STRIP_SITES));
    for (ulong left = strips_bonded_to(strips) | (visit->near_border ? strips & inner : 0); left;
         left &= left - 1) {
        const uint word = 8 * LOWEST_BIT(left);
        const ulong4 bits = uncover_strip(visit->planes, word);
        const ulong quarters[4] = {bits.x, bits.y, bits.z, bits.w};
#pragma unroll
        for (uint quarter = 0; quarter < 4; quarter++) {
            first_site[count] = word * 32 + quarter * 64;
            GROUP_APPEND(found, count, quarters[quarter], quarters[quarter] != 0);
        }
    }
    found[count] = 0;
    ulong left = found[0];
    for (uint n = 0; n < count;) {
        visit->scratch->events[visit->tally->events++] = first_site[n] + LOWEST_BIT(left);
        left &= left - 1;
        const ulong is_done = -(ulong)(left == 0);
        left |= found[n + 1] & is_done;
        n -= (uint)is_done;
    }
}

#else

INLINE void uncover(const visit *visit, uint removed, ulong strips)
{
    FOR_LANES (n, removed > 0 ? 2 * INNER_STRIPS : 0) {
        const uint word = inner_strip(n);
        const ulong4 bits = uncover_strip(visit->planes, word);
        const ulong quarters[4] = {bits.x, bits.y, bits.z, bits.w};
        for (uint quarter = 0; quarter < 4; quarter++)
            for (ulong left = quarters[quarter]; left; left &= left - 1)
                visit->scratch->events[GROUP_INC(&visit->tally->events)] =
                    word * 32 + quarter * 64 + LOWEST_BIT(left);
    }
    SYNC();
}

#endif

/* An uncovered site is as old as the first removal to uncover it. Lists those that will etch, and
 * gives their number. */
INLINE uint mark_uncovered(const visit *visit, uint removed)
{
    SCRATCH scratch *scratch = visit->scratch;
    const uint count = visit->tally->events - removed;
    const bool is_plain = !visit->near_border && !visit->start->reach.limits.has_cavities;
    FOR_LANES (n, count) {
        const uint site = scratch->events[removed + n];
        uint oldest = 0;
#pragma unroll
        for (int bond = 0; bond < 4; bond++)
            oldest = max(oldest, scratch->marks[bonded(bonds_of(site), bond)]);
        scratch->events[removed + n] = site | oldest >> MARK_AGE_SHIFT << EVENT_AGE_SHIFT;
        const bool own = in_core(site), silicon = has_bit(visit->planes->silicon, site);
        bool etches = own & silicon;
        if (!is_plain) {
            etches = etches && !is_follower(visit, site);
            if (visit->start->reach.limits.has_cavities && own && !silicon)
                check_break_in(visit->start, visit->store->control,
                               site_crystal(visit->corner, site));
        }
        GROUP_APPEND(scratch->atoms, visit->tally->atoms, site, etches);
    }
    SYNC();
    FOR_LANES (n, count) {
        const uint event = scratch->events[removed + n];
        scratch->marks[event & EVENT_SITE] =
            (event >> EVENT_AGE_SHIFT << MARK_AGE_SHIFT) + TYPE_SECOND_BULK;
    }
    FOR_LANES (n, visit->near_border ? removed : 0) {
        const uint event = scratch->events[n];
        if (event & WAS_BULK)
            scratch->marks[event & EVENT_SITE] +=
                (event >> EVENT_AGE_SHIFT << MARK_AGE_SHIFT) + TYPE_SECOND_BULK;
    }
    SYNC();
    return visit->tally->atoms;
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
    const bonds round = bonds_of(site);
    const uint first = marks[bonded(round, 0)] + marks[bonded(round, 1)] + marks[bonded(round, 2)] +
                       marks[bonded(round, 3)];
    return second + (first & ~MARK_LOSSES) + (first & 7) * TYPE_FIRST_BULK +
           (first & 7 * TYPE_SECOND) * (TYPE_FIRST / TYPE_SECOND);
}

INLINE float mean_age(uint change)
{
    const uint count = (change & 15) + (change >> 4 & 15) + (change >> 8 & 7) + (change >> 11 & 7);
    return (float)(int)(change >> MARK_AGE_SHIFT) / (float)(int)count;
}

/* list_touched() lists the first `count` atoms whose types have changed, with the changes. */
#if LANES == 1

typedef ushort __attribute__((aligned(1), may_alias)) two_stamps;
typedef uint __attribute__((aligned(1), may_alias)) four_stamps;

/* Most atoms are far from any event, so the cells round each event are stamped first. A stamp that
 * is left from an earlier visit costs only a look. */
INLINE void list_touched(const visit *visit, uint count)
{
    scratch *scratch = visit->scratch;
    uchar *stamps = scratch->stamps + STAMP_MARGIN;
    const uchar stamp = ++scratch->last_stamp;
    const uint four = stamp * 0x01010101u;
    FOR_LANES (n, count > 0 ? visit->tally->events : 0) {
        uchar *here = stamps + (scratch->events[n] & EVENT_SITE) % SUBLATTICE;
        *(four_stamps *)(here - 1) = four;
        here[-ROW] = here[ROW] = stamp;
        *(two_stamps *)(here + LAYER - 1) = *(two_stamps *)(here + LAYER - ROW - 1) = (ushort)four;
        *(two_stamps *)(here - LAYER) = *(two_stamps *)(here - LAYER + ROW) = (ushort)four;
    }
    uint near = 0;
    FOR_ATOMS (visit, count)
        GROUP_APPEND(scratch->touched, near, first + at,
                     stamps[(page->tag[at] & EVENT_SITE) % SUBLATTICE] == stamp);
    FOR_LANES (n, near) {
        const uint atom = scratch->touched[n];
        const uint change =
            change_at(scratch->marks, page_of(visit, atom)->tag[atom % PAGE_ATOMS] & EVENT_SITE);
        scratch->changes[visit->tally->touched] = change;
        GROUP_APPEND(scratch->touched, visit->tally->touched, atom, change != 0);
    }
}

#else

INLINE void list_touched(const visit *visit, uint count)
{
    global scratch *scratch = visit->scratch;
    FOR_ATOMS (visit, count) {
        const uint change = change_at(scratch->marks, page->tag[at] & EVENT_SITE);
        if (change == 0)
            continue;
        const uint n = GROUP_INC(&visit->tally->touched);
        scratch->touched[n] = first + at;
        scratch->changes[n] = change;
    }
    SYNC();
}

#endif

/* The compensation: an atom takes its new rate from the mean time of the changes round it, which
 * lies before the end of the step. */
INLINE void retime_atoms(const visit *visit)
{
    SCRATCH scratch *scratch = visit->scratch;
    const uint now = visit->store->sent_at;
    FOR_LANES (n, visit->tally->touched) {
        const uint atom = scratch->touched[n], at = atom % PAGE_ATOMS, change = scratch->changes[n];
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
}

INLINE void enlist_uncovered(const visit *visit, uint listed, uint added)
{
    make_room(visit, listed + added);
    FOR_LANES (n, added) {
        const uint site = visit->scratch->atoms[n];
        enlist(visit, listed + n, site, type_of(visit->planes, site),
               (uint)(int)(mean_age(change_at(visit->scratch->marks, site)) + 0.5f));
    }
    SYNC();
}

/* Gives the number of atoms, of which the brick had `listed`. */
INLINE uint hear_removals(const visit *visit, uint first_letter, uint listed)
{
    SCRATCH scratch *scratch = visit->scratch;
    const uint removed = read_mail(visit, first_letter);
    uncover(visit, removed, mark_removals(visit, removed));
    const uint added = mark_uncovered(visit, removed);
    list_touched(visit, removed > 0 ? listed : 0);
    retime_atoms(visit);
    enlist_uncovered(visit, listed, added);
    FOR_LANES (n, visit->tally->events)
        scratch->marks[scratch->events[n] & EVENT_SITE] = 0;
    if (LANE == 0)
        visit->tally->atoms = 0;
    SYNC();
    return listed + added;
}

#endif
