/* The continuous cellular automaton. The host runs `seed` once and then `plan` and `update` in
 * turn, many to a batch; once control->halted is set they all return at once. */
#include "wafer/wet/beats.h"
#include "wafer/wet/followers.h"
#include "wafer/wet/plan.h"
#include "wafer/wet/remove.h"
#include "wafer/wet/retime.h"
#include "wafer/wet/sheet.h"
#include "wafer/wet/to_distance.h"

/* Whether a voxel is silicon with gas beside it, on the near side of a sealed face. */
INLINE bool is_bare(const start *start, int3 at, int voxel)
{
    if (voxel > 0 || voxel <= -DISTANCE_ONE * 5 / 4)
        return false;
    PLAIN_LOOP
    for (int side = 0; side < 6; side++) {
        const int3 next =
            at + (int3)(side / 2 == 2, side / 2 == 1, side / 2 == 0) * (side % 2 ? -1 : 1);
        if (!is_sealed_off(&start->reach, (float)next.z + 0.5f) &&
            voxel_at(&start->solid, next.x, next.y, next.z) > 0)
            return true;
    }
    return false;
}

ITEM_BODY void seed_place(const store *store, const start *start, uint place)
{
    LATTICE lattice = start->lattice;
    const ss_reach_limits *faces = &start->reach.limits;
    const int3 corner = place_corner(&start->silicon.extent, place);
    global const short *voxels = voxel_address(&start->silicon, corner.x, corner.y, corner.z);
    int3 least = INT_MAX, most = INT_MIN;
    for (int n = 0; n < VOXEL_BRICK_SIZE; n++) {
        const int3 at = corner + (int3)(n & 7, n >> 3 & 7, n >> 6);
        if (at.x < start->silicon.extent.nx && at.y < start->silicon.extent.ny &&
            is_bare(start, at, voxels[n])) {
            least = min(least, at);
            most = max(most, at);
        }
    }
    if (least.x > most.x)
        return;
    float3 from = convert_float3(least) - 0.5f, to = convert_float3(most) + 1.5f;
    if (lattice->skin_on_top && to.z > faces->top)
        to.z = faces->top + SKIN_DEPTH;
    if (lattice->skin_on_bottom && from.z < faces->bottom)
        from.z = faces->bottom - SKIN_DEPTH;
    int3 low, high;
    bricks_in_box(lattice, from, to, &low, &high);
    const int3 span = high - low + 1;
    const uint first = try_take_mail(store, (uint)(span.x * span.y * span.z) * LETTER_WORDS);
    for (int n = 0; first != NO_LETTER && n < span.x * span.y * span.z; n++) {
        const int3 at = low + (int3)(n % span.x, n / span.x % span.y, n / span.x / span.y);
        post(store, first + (uint)n * LETTER_WORDS, (letter){.x = at.x, .y = at.y, .z = at.z});
    }
}

/* Sends an empty letter to every brick that may hold a surface atom as the etch begins. */
KERNEL seed(SLICE_PARAMETERS, STORE_PARAMETERS, START_PARAMETERS)
{
    STORE(store);
    START(start);
    FOR_SLICE (place)
        if (start.silicon.index[place] > VOXEL_BRICK_INSIDE)
            seed_place(&store, &start, place);
}

/* Retires a brick that is spent. Tells whether one has work in the pass that has just been planned.
 */
INLINE bool muster(const store *store, uint slot, uint horizon, uint last_pass)
{
    global const alarm *alarm = alarm_of(store, slot);
    if (alarm->due == DUE_TO_RETIRE)
        retire(store, slot);
    return (alarm->due <= horizon) | (alarm->inbox[last_pass & 1] != NO_LETTER);
}

/* Runs as one group. */
KERNEL plan(uint count, STORE_PARAMETERS)
{
    SHARED agenda agenda;
    STORE(store);
    const bool has_mail = has_posted(control);
    const bool runs = count > 0 && !control->halted && !control->shortage;
    const uint waiting_count = runs ? control->waiting_count : 0;
    if (LANE == 0)
        agenda = (struct agenda){.first_due = DUE_NEVER};
    SYNC();
    allocate_addressees(&store, &agenda, waiting_count);

    const uint slots = runs && !agenda.shortage ? control->slots_used : 0;
    uint first_due = DUE_NEVER;
    FOR_LANES (slot, has_mail ? 0 : slots)
        first_due = min(first_due, alarm_of(&store, slot)->due);
    GROUP_MIN(&agenda.first_due, first_due);
    SYNC();
    if (LANE == 0 && count > 0) {
        control->shortage |= agenda.shortage;
        control->halted |= control->shortage != 0;
        if (!control->halted)
            advance_clock(control, has_mail, agenda.first_due);
    }
    SYNC();

#if LANES == 1
    const uint horizon = control->horizon;
    FOR_LANES (slot, control->halted ? 0 : slots) {
        const bool is_active = muster(&store, slot, horizon, store.pass);
        GROUP_APPEND(active + slots, agenda.active_count, slot, is_active);
    }
    sort_by_band(&store, active + slots, agenda.active_count, active);
#endif
    /* After a shortage in `update`, its list is kept for the host to run it again. */
    if (LANE == 0 && runs)
        control->active_count = agenda.active_count;
}

#if LANES > 1
/* The end of `plan`, which on a GPU is too much for one group. */
KERNEL list_active(uint count, STORE_PARAMETERS)
{
    STORE(store);
    FOR_ITEMS (slot, count > 0 && !control->halted ? control->slots_used : 0)
        if (muster(&store, slot, store.horizon, store.pass - 1))
            active[atomic_inc(&control->active_count)] = slot;
}
#endif

/* Gives how many of the wafer's own atoms went. A brick that was done before a shortage goes
 * through with nothing to do, since PoCL miscompiles barriers under a condition. */
INLINE uint update_brick(const visit *visit, global alarm *alarm, bool needed, bool is_new)
{
    const store *store = visit->store;
    global brick *brick = visit->brick;
    global uint *inbox = &alarm->inbox[~store->pass & 1];
    const uint first_letter = *inbox;
    fill_planes(visit->start, visit->corner, visit->near_border, visit->planes,
                &visit->tally->level, is_new, store->control->restoring);
    const uint listed = needed ? brick->atom_count : 0;
    const uint first_surface = list_first_surface(visit, is_new);
    if (LANE == 0 && store->pass == 1 && is_new)
        atomic_add(&store->control->first_surface, first_surface);

    uint atom_count = listed + first_surface;
#if LANES == 1
    if (!hear_sheet(visit, first_letter, &atom_count))
#endif
        atom_count = hear_removals(visit, first_letter, atom_count);
    look_for_silicon(visit, needed && atom_count == 0);

    /* Many visits only keep a halo up to date. */
    const bool is_calm = LANES == 1 && atom_count == listed && visit->tally->touched == 0 &&
                         listed > 0 && alarm->due > store->horizon;
    const uint count = take_due_atoms(visit, is_calm ? 0 : atom_count);
    if (is_calm)
        visit->tally->due = alarm->due;
    count_skin(visit, count);
    address_removals(visit, count);
    send_removals(visit, count);
    if (LANE == 0 && needed) {
        *inbox = NO_LETTER;
        alarm->due = visit->tally->silicon_left ? visit->tally->due : DUE_TO_RETIRE;
        brick->atom_count = atom_count - count;
        brick->updated_in = store->pass;
        brick->unrelayed = visit->near_border ? count : 0;
        brick->first_event = visit->tally->first_word;
        brick->event_count = count;
    }
    SYNC();
    return count - visit->tally->in_skin;
}

/* Followers may need any amount of mail, so this can fail half-way, and is then done again. */
INLINE void relay_to_followers(const visit *visit)
{
    global brick *brick = visit->brick;
    FOR_LANES (n, brick->unrelayed) {
        const uint event = visit->store->outgoing[brick->first_event + n];
        if (!post_followers(visit->store, visit->satchel, brick->borders,
                            site_crystal(visit->corner, event & EVENT_SITE),
                            event >> EVENT_AGE_SHIFT))
            GROUP_OR(&visit->tally->stop, 1u);
    }
    SYNC();
    if (LANE == 0 && !visit->tally->stop)
        brick->unrelayed = 0;
    SYNC();
}

/* Gives how many of the wafer's own atoms went. */
INLINE uint visit_slot(visit *visit, global planes *all_planes, uint slot)
{
    const store *store = visit->store;
    global brick *brick = visit->brick = store->bricks + slot;
    visit->planes = all_planes + slot;
    visit->corner = halo_corner(store->lattice, (int3)(brick->x, brick->y, brick->z));
    visit->near_border = brick->borders != 0;
    const uint updated_in = brick->updated_in;
    SYNC();
    if (LANE == 0)
        *visit->tally = (tally){.due = DUE_NEVER};
    SYNC();
    const uint removed =
        update_brick(visit, alarm_of(store, slot), updated_in != store->pass, updated_in == 0);
    relay_to_followers(visit);
    return removed;
}

#if LANES == 1
ITEM_BODY void walk_beats(store store, const start *start, global planes *all_planes,
                          global const float2 *lives, global const uint *active, walk walk)
{
    scratch scratch;
    tally tally = {0};
    satchel satchel;
    visit visit = {&store, start, lives, &scratch, &tally, &satchel};
    share own = claim_share(&walk);
    if (own.first == own.end)
        return;
    open_satchel(&walk, &store, &satchel);
    const uint own_mail = satchel.next;
    fetch_beat(&store, &walk, active);
    clear_scratch(&scratch);
    uint removed = 0;
    while (own.first != own.end && !tally.stop) {
        fetch_bricks(&store, &walk, all_planes, active, own);
        removed += visit_slot(&visit, all_planes, active[own.first]);
        own.first += own.stride;
        if (own.first == own.end)
            own = claim_share(&walk);
    }
    empty_satchel(store, &satchel);
    if (removed > 0)
        atomic_add(&store.control->removed_in_pass, removed);
    if (satchel.next != own_mail)
        atomic_or(&store.control->beats_posted, 1u);
}
#endif

/* Visits at most `most` of the active bricks, from number `first` on. Launches are numbered. The
 * `workshop` holds the beats in the CPU form, and each group's scratch in the GPU form. */
KERNEL update(uint count, uint first, uint most, uint launch, STORE_PARAMETERS, START_PARAMETERS,
              global const float2 *lives, global uint *workshop)
{
    STORE(store);
    START(start);
    const uint active_count =
        count > 0 && !control->halted ? min(control->active_count - first, most) : 0;
#if LANES == 1
    local uint anchor;
    if (active_count > 0)
        walk_beats(store, &start, all_planes, lives, active + first,
                   start_walk((global ss_beat *)workshop, control->beat_count, active_count, launch,
                              &anchor));
#else
    local tally tally;
    visit visit = {&store, &start, lives, (global scratch *)workshop + get_group_id(0), &tally};
    const share own = group_share(first, active_count);
    uint removed = 0;
    for (uint item = own.first; item < own.end; item = tally.stop ? own.end : item + 1)
        removed += visit_slot(&visit, all_planes, active[item]);
    SYNC();
    if (LANE == 0 && removed > 0)
        atomic_add(&control->removed_in_pass, removed);
#endif
}

GROUP_BODY void carve_brick(const distance_field *before, remains left, int3 corner,
                            global short *restrict out)
{
    const ss_extent extent = before->extent;
    global const short *had = voxel_address(before, corner.x, corner.y, corner.z);
    const bool untouched = sites_under(&left, corner) == TREE_UNTOUCHED;
    FOR_LANES (part, VOXEL_BRICK_SIZE / WIDTH) {
        const uint first = part * WIDTH;
        const wide_int at = (int)first + WIDE_INDEX;
        wide_int voxels = TO_WIDE_INT(WIDE_LOAD(had + first));
        if (!untouched && wide_any(voxels < DISTANCE_ONE)) {
            const points centre = {
                TO_WIDE_FLOAT(min(corner.x + (at & 7), (wide_int)(extent.nx - 1))) + 0.5f,
                TO_WIDE_FLOAT(min(corner.y + (at >> 3 & 7), (wide_int)(extent.ny - 1))) + 0.5f,
                TO_WIDE_FLOAT(corner.z + (at >> 6)) + 0.5f};
            const wide_int carved = max(voxels, voxels_from_sites(&left, centre));
            voxels = voxels < DISTANCE_ONE ? carved : voxels;
        }
        WIDE_STORE(TO_WIDE_SHORT(voxels), out + first);
    }
}

/* `before`, less what has been etched. True only within a cell of the surface. */
KERNEL carve(BUILD_PARAMETERS, DISTANCE_PARAMETERS(before), LATTICE lattice,
             global const uint *tree, global const planes *all_planes, float z_low, float z_high)
{
    DISTANCE_FIELD(before);
    const remains left = {lattice, tree, all_planes, z_low, z_high};
    FOR_SHARE (place, item_share(first_item, planning ? count : 0)) {
        const uint had = before.index[place];
        const uint under = had == VOXEL_BRICK_OUTSIDE
                               ? TREE_SPENT
                               : sites_under(&left, place_corner(&extent, place));
        if (under == TREE_SPENT)
            places[place] = VOXEL_BRICK_OUTSIDE;
        else
            places[place] =
                under == TREE_UNTOUCHED && had == VOXEL_BRICK_INSIDE ? had : VOXEL_BRICK_PENDING;
    }
    FOR_GROUP_ITEMS (item, planning ? 0 : count)
        carve_brick(&before, left, place_corner(&extent, places[first_item + item]),
                    out + (size_t)item * VOXEL_BRICK_SIZE);
}
