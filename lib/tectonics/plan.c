#include "tectonics/plan.h"

#include "tectonics/faces.h"
#include "tectonics/order.h"
#include "tectonics/twins.h"

#include <stdlib.h>
#include <string.h>

enum {
    NO_LOAD = -1,
    SHARING_CLASSES = 4
};

typedef struct planner {
    surfsim_context *ctx;
    const surfsim_tectonics_model *model;
    const ss_snapshot *mesh;
    ss_mesh_plan *plan;
    uint32_t node_count; /* with the fillers */
    uint8_t *side_faces;
    /* By node. */
    uint32_t *seen_in; /* the last chunk, plus 1 */
    uint32_t *sharers; /* how many chunks it is in */
    uint32_t *scratch;
} planner;

/* Each pass over the mesh begins with a new list, so a cancel is let through here. */
static surfsim_status make_list(const planner *p, ss_index_list *list, size_t count)
{
    SS_TRY(ss_progress(p->ctx, 0));
    list->count = count;
    return SS_ALLOC(p->ctx, list->items, count);
}

/* Lists are grouped by key in two passes. The first, with no items yet, counts. */
static void file_under(ss_index_list *starts, ss_index_list *list, uint32_t key, uint32_t value)
{
    if (list->items)
        list->items[starts->items[key + 1]++] = value;
    else
        starts->items[key + 1]++;
}

static surfsim_status end_counting(const planner *p, ss_index_list *starts, ss_index_list *list)
{
    uint32_t total = 0;
    for (size_t key = 1; key < starts->count; key++) {
        const uint32_t count = starts->items[key];
        starts->items[key] = total;
        total += count;
    }
    return make_list(p, list, total);
}

static uint32_t *chunk_entry(const planner *p, uint32_t chunk)
{
    return p->plan->chunks.items + CHUNK_ENTRIES * chunk;
}

/* Until the slots are made, `corners` holds nodes. Lists in `scratch` those that a run of elements
 * is the first to meet since `seen_in` was last `mark`. */
static uint32_t meet_nodes(const planner *p, uint32_t first, uint32_t end, uint32_t mark)
{
    uint32_t met = 0;
    for (size_t at = 4 * (size_t)first; at < 4 * (size_t)end; at++) {
        const uint32_t node = p->plan->corners.items[at];
        if (p->seen_in[node] != mark)
            p->scratch[met++] = node;
        p->seen_in[node] = mark;
    }
    return met;
}

/* Nodes with equally many sharers lie together, which makes the loop over those predictable. */
static void give_slots(const planner *p, uint32_t first, uint32_t end, uint32_t mark)
{
    ss_mesh_plan *plan = p->plan;
    const uint32_t met = meet_nodes(p, first, end, mark);
    for (uint32_t sharers = 0; sharers <= SHARING_CLASSES; sharers++) {
        for (uint32_t at = 0; at < met; at++) {
            const uint32_t node = p->scratch[at];
            if (SS_MIN(p->sharers[node], SHARING_CLASSES) != sharers)
                continue;
            plan->slot_of.items[node] = (uint32_t)plan->node_at.count;
            plan->node_at.items[plan->node_at.count++] = node;
        }
    }
    for (size_t at = 4 * (size_t)first; at < 4 * (size_t)end; at++)
        plan->corners.items[at] = plan->slot_of.items[plan->corners.items[at]];
}

static surfsim_status make_slots(const planner *p, bool merged)
{
    ss_mesh_plan *plan = p->plan;
    size_t slots = merged ? 0 : p->node_count;
    for (uint32_t chunk = 0; merged && chunk < plan->chunk_count; chunk++) {
        const uint32_t met = meet_nodes(p, chunk_entry(p, chunk)[FIRST_ELEMENT],
                                        chunk_entry(p, chunk + 1)[FIRST_ELEMENT], chunk + 1);
        for (uint32_t at = 0; at < met; at++)
            p->sharers[p->scratch[at]]++;
        slots += met;
    }
    SS_TRY(make_list(p, &plan->node_at, slots));
    plan->node_at.count = 0;
    if (!merged)
        give_slots(p, 0, plan->padded_count, 1);
    for (uint32_t chunk = 0; merged && chunk < plan->chunk_count; chunk++) {
        give_slots(p, chunk_entry(p, chunk)[FIRST_ELEMENT],
                   chunk_entry(p, chunk + 1)[FIRST_ELEMENT], plan->chunk_count + chunk + 1);
        chunk_entry(p, chunk + 1)[FIRST_SLOT] = (uint32_t)plan->node_at.count;
        uint32_t slot = chunk_entry(p, chunk)[FIRST_SLOT];
        while (slot < plan->node_at.count && p->sharers[plan->node_at.items[slot]] == 1)
            slot++;
        chunk_entry(p, chunk)[FIRST_SHARED_SLOT] = slot;
    }
    return SURFSIM_OK;
}

static int load_on(const surfsim_tectonics_model *model, int side)
{
    if (model->gravity_m_per_s2 == 0 || model->walls[side].held[side / 2])
        return NO_LOAD;
    if (side == SURFSIM_WALL_TOP)
        return model->water_load ? LOAD_WATER : NO_LOAD;
    if (side == SURFSIM_WALL_BOTTOM)
        return model->winkler_base ? LOAD_WINKLER : NO_LOAD;
    return LOAD_LITHOSTAT;
}

/* The slot in which the element at `at` has one of its nodes. */
static uint32_t slot_in(const ss_mesh_plan *plan, uint32_t at, uint32_t node)
{
    const uint32_t *slot = plan->corners.items + 4 * (size_t)at;
    while (plan->node_at.items[*slot] != node)
        slot++;
    return *slot;
}

/* Counts, or lists, the element's loaded faces, and its share of the fans on the top. */
static void list_faces_of(const planner *p, uint32_t at)
{
    ss_mesh_plan *plan = p->plan;
    const uint32_t element = plan->element_at.items[at];
    for (int face = 0; face < 4; face++) {
        if (!(p->side_faces[element] >> face & 1))
            continue;
        const int side = ss_face_side(p->mesh, element, face), load = load_on(p->model, side);
        uint32_t entry[4] = {[3] = 4 * at + (uint32_t)load};
        for (int k = 0; k < 3; k++)
            entry[k] = slot_in(plan, at, p->mesh->corners[element][ss_face_corners[face][k]]);
        if (load != NO_LOAD && plan->faces.items)
            memcpy(plan->faces.items + plan->faces.count, entry, sizeof entry);
        plan->faces.count += load == NO_LOAD ? 0 : 4;
        for (int k = 0; side == SURFSIM_WALL_TOP && k < 3; k++)
            for (int other = 1; other < 3; other++)
                file_under(&plan->fan_starts, &plan->fans, plan->kinds.items[entry[k]] >> KIND_BITS,
                           plan->kinds.items[entry[(k + other) % 3]] >> KIND_BITS);
    }
}

static void list_faces(const planner *p)
{
    ss_mesh_plan *plan = p->plan;
    plan->faces.count = 0;
    for (uint32_t chunk = 0; chunk < plan->chunk_count; chunk++) {
        const uint32_t end =
            SS_MIN(chunk_entry(p, chunk + 1)[FIRST_ELEMENT], p->mesh->element_count);
        for (uint32_t at = chunk_entry(p, chunk)[FIRST_ELEMENT]; at < end; at++)
            list_faces_of(p, at);
        chunk_entry(p, chunk + 1)[FIRST_FACE] = (uint32_t)plan->faces.count / 4;
    }
}

static surfsim_status check_top_count(const planner *p, size_t tops)
{
    if (tops >> (32 - KIND_BITS))
        return ss_fail(p->ctx, SURFSIM_ERR_TOO_LARGE, "the top has %zu nodes; the limit is %u",
                       tops, UINT32_MAX >> KIND_BITS);
    return SURFSIM_OK;
}

static surfsim_status make_boundary(const planner *p)
{
    ss_mesh_plan *plan = p->plan;
    SS_TRY(make_list(p, &plan->kinds, plan->node_at.count));
    SS_TRY(make_list(p, &plan->top_slots, p->mesh->node_count));
    uint32_t tops = 0;
    for (uint32_t node = 0; node < p->node_count; node++) {
        p->scratch[node] = node < p->mesh->node_count ? p->mesh->boundary[node] : KIND_FILLER;
        if (p->scratch[node] & KIND_TOP) {
            p->scratch[node] |= tops << KIND_BITS;
            plan->top_slots.items[tops++] = plan->slot_of.items[node];
        }
    }
    SS_TRY(check_top_count(p, tops));
    plan->top_slots.count = tops;
    for (size_t slot = 0; slot < plan->kinds.count; slot++)
        plan->kinds.items[slot] = p->scratch[plan->node_at.items[slot]];
    SS_TRY(make_list(p, &plan->fan_starts, tops + 1));
    list_faces(p);
    SS_TRY(end_counting(p, &plan->fan_starts, &plan->fans));
    SS_TRY(make_list(p, &plan->faces, plan->faces.count));
    list_faces(p);
    return SURFSIM_OK;
}

/* Each slot lists all the slots of its node. */
static surfsim_status share_among_slots(const planner *p)
{
    ss_mesh_plan *plan = p->plan;
    const uint32_t slots = (uint32_t)plan->node_at.count, *node_at = plan->node_at.items;
    uint32_t *starts = plan->share_starts.items, *first_slot = p->scratch, *listed = p->seen_in;
    for (uint32_t slot = 0; slot < slots; slot++)
        starts[slot + 1] = starts[slot] + p->sharers[node_at[slot]];
    SS_TRY(make_list(p, &plan->shares, starts[slots]));
    memset(listed, 0, p->node_count * sizeof *listed);
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t node = node_at[slot];
        first_slot[node] = listed[node] ? first_slot[node] : slot;
        plan->shares.items[starts[first_slot[node]] + listed[node]++] = slot;
    }
    for (uint32_t slot = 0; slot < slots; slot++)
        memmove(plan->shares.items + starts[slot],
                plan->shares.items + starts[first_slot[node_at[slot]]],
                p->sharers[node_at[slot]] * sizeof(uint32_t));
    return SURFSIM_OK;
}

static void file_share(const planner *p, uint32_t chunk, uint32_t slot, uint32_t share)
{
    file_under(&p->plan->share_starts, &p->plan->shares, slot,
               p->seen_in[slot] == chunk + 1 ? share : share | NEW_CHUNK);
    p->seen_in[slot] = chunk + 1;
}

static void file_corner(const planner *p, uint32_t chunk, uint32_t e, uint32_t corner,
                        uint32_t mark)
{
    file_share(p, chunk, p->plan->corners.items[4 * (size_t)e + corner],
               (corner * p->plan->padded_count + e) | mark);
}

/* As hand_over in cl/tectonics/shares.h adds them. */
static void file_pack(const planner *p, uint32_t chunk, uint32_t first, bool has_twins)
{
    for (uint32_t turn = 0; turn < 4; turn++) {
        const uint32_t corner = CORNER_IN_TURN(turn);
        const bool is_common = has_twins && corner < 3;
        for (uint32_t e = first; e < first + CPU_PACK; e++) {
            file_corner(p, chunk, e, corner, is_common ? WITH_TWIN : 0);
            if (is_common)
                file_corner(p, chunk, e + CPU_PACK, TWINS_CORNER(corner), 0);
        }
    }
    for (uint32_t lane = 0; has_twins && lane < CPU_PACK; lane++)
        file_corner(p, chunk, first + CPU_PACK + lane, 3, 0);
}

/* In the order in which the merged form adds them. */
static void list_element_shares(const planner *p)
{
    const ss_mesh_plan *plan = p->plan;
    memset(p->seen_in, 0, p->node_count * sizeof *p->seen_in);
    for (uint32_t chunk = 0; chunk < plan->chunk_count; chunk++) {
        const uint32_t *first = chunk_entry(p, chunk), *end = chunk_entry(p, chunk + 1);
        for (uint32_t e = first[FIRST_ELEMENT]; e < first[FIRST_SINGLE]; e += 2 * CPU_PACK)
            file_pack(p, chunk, e, true);
        for (uint32_t e = first[FIRST_SINGLE]; e < end[FIRST_ELEMENT]; e += CPU_PACK)
            file_pack(p, chunk, e, false);
        for (uint32_t face = first[FIRST_FACE]; face < end[FIRST_FACE]; face++)
            for (int k = 0; k < 3; k++)
                file_share(p, chunk, plan->faces.items[4 * (size_t)face + k],
                           4 * plan->padded_count + face);
    }
}

static surfsim_status order_elements(const planner *p, bool keeps_order)
{
    ss_mesh_plan *plan = p->plan;
    const uint32_t count = p->mesh->element_count;
    SS_TRY(make_list(p, &plan->element_at, count));
    for (uint32_t at = 0; at < count; at++)
        plan->element_at.items[at] = at;
    if (!keeps_order)
        SS_TRY(ss_order_by_position(p->ctx, p->mesh, plan->element_at.items));
    SS_TRY(make_list(p, &plan->corners, 4 * (size_t)plan->padded_count));
    for (size_t at = 4 * (size_t)count; at < plan->corners.count; at++)
        plan->corners.items[at] = p->mesh->node_count + at % 4;
    SS_TRY(make_list(p, &plan->chunks, CHUNK_ENTRIES * (plan->chunk_count + 1)));
    for (uint32_t chunk = 0; chunk < plan->chunk_count; chunk++) {
        const uint32_t first = chunk_entry(p, chunk)[FIRST_ELEMENT];
        const uint32_t end = chunk_entry(p, chunk + 1)[FIRST_ELEMENT] =
            ss_chunk_start(count, chunk + 1);
        uint32_t twins;
        SS_TRY(ss_progress(p->ctx, 0));
        SS_TRY(ss_pair_elements(p->ctx, p->mesh, SS_MIN(end, count) - first,
                                plan->element_at.items + first,
                                plan->corners.items + 4 * (size_t)first, &twins));
        chunk_entry(p, chunk)[FIRST_SINGLE] = first + twins;
    }
    return SURFSIM_OK;
}

static surfsim_status make_plan(planner *p, bool merged, bool keeps_order)
{
    ss_mesh_plan *plan = p->plan;
    SS_TRY(SS_ALLOC(p->ctx, p->seen_in, p->node_count));
    SS_TRY(SS_ALLOC(p->ctx, p->sharers, p->node_count));
    SS_TRY(SS_ALLOC(p->ctx, p->scratch, p->node_count));
    SS_TRY(make_list(p, &plan->slot_of, p->node_count));
    SS_TRY(ss_side_faces(p->ctx, p->mesh, &p->side_faces));
    SS_TRY(order_elements(p, keeps_order));
    SS_TRY(make_slots(p, merged));
    SS_TRY(make_boundary(p));
    if (merged && p->model->surface_diffusivity_m2_per_s > 0)
        SS_TRY(ss_give_tops_to_chunks(p->ctx, plan));
    SS_TRY(check_top_count(p, plan->top_slots.count));
    SS_TRY(make_list(p, &plan->share_starts, plan->node_at.count + 1));
    if (merged)
        return share_among_slots(p);
    list_element_shares(p);
    SS_TRY(end_counting(p, &plan->share_starts, &plan->shares));
    list_element_shares(p);
    return SURFSIM_OK;
}

surfsim_status ss_mesh_plan_make(surfsim_context *ctx, const surfsim_tectonics_model *model,
                                 const ss_snapshot *mesh, bool merged, bool keeps_order,
                                 ss_mesh_plan *out)
{
    const uint32_t chunks = ss_chunk_count(mesh->element_count);
    *out = (ss_mesh_plan){.padded_count = ss_chunk_start(mesh->element_count, chunks),
                          .chunk_count = chunks};
    planner p = {.ctx = ctx,
                 .model = model,
                 .mesh = mesh,
                 .plan = out,
                 .node_count = mesh->node_count + SS_FILLER_NODES};
    const surfsim_status status = make_plan(&p, merged, keeps_order);
    for (size_t at = 0; status == SURFSIM_OK && at < out->corners.count; at++)
        out->corners.items[at] *= CORNER_SCALE;
    free(p.side_faces);
    free(p.seen_in);
    free(p.sharers);
    free(p.scratch);
    return status;
}

void ss_mesh_plan_release(ss_mesh_plan *plan)
{
    ss_index_list *lists[] = {&plan->element_at, &plan->slot_of, &plan->node_at,
                              &plan->kinds,      &plan->corners, &plan->chunks,
                              &plan->shares,     &plan->faces,   &plan->share_starts,
                              &plan->fan_starts, &plan->fans,    &plan->top_slots,
                              &plan->top_packs};
    for (size_t list = 0; list < SS_COUNT(lists); list++)
        free(lists[list]->items);
    *plan = (ss_mesh_plan){0};
}
