/* What each chunk of the merged form needs to erode its part of the top. */
#include "tectonics/plan.h"

#include <stdlib.h>

/* A chunk's own nodes on the top and their neighbours, under new numbers. */
typedef struct renumbering {
    ss_mesh_plan *plan;
    ss_index_list slots, fan_starts, fans; /* they only count while they have no items */
    uint32_t *number;                      /* by the old one, plus 1 */
} renumbering;

static void append(ss_index_list *list, uint32_t value)
{
    if (list->items)
        list->items[list->count] = value;
    list->count++;
}

static void add_top(renumbering *r, uint32_t top, uint32_t slot)
{
    append(&r->slots, slot);
    r->number[top] = (uint32_t)r->slots.count;
}

static void renumber_chunk(renumbering *r, uint32_t *chunk)
{
    ss_mesh_plan *plan = r->plan;
    uint32_t *kinds = plan->kinds.items;
    const uint32_t first = chunk[FIRST_SLOT], end = chunk[CHUNK_ENTRIES + FIRST_SLOT];
    for (uint32_t slot = first; slot < end; slot++)
        if (kinds[slot] & KIND_TOP)
            add_top(r, kinds[slot] >> KIND_BITS, slot);
    for (uint32_t slot = first; slot < end; slot++) {
        if (!(kinds[slot] & KIND_TOP))
            continue;
        const uint32_t top = kinds[slot] >> KIND_BITS, *starts = plan->fan_starts.items;
        for (uint32_t at = starts[top]; at < starts[top + 1]; at++) {
            const uint32_t other = plan->fans.items[at];
            if (r->number[other] <= chunk[FIRST_TOP])
                add_top(r, other, plan->top_slots.items[other]);
            append(&r->fans, r->number[other] - 1);
        }
        append(&r->fan_starts, (uint32_t)r->fans.count);
        if (r->slots.items)
            kinds[slot] = kinds[slot] % (1 << KIND_BITS) | (r->number[top] - 1) << KIND_BITS;
    }
    while (r->fan_starts.count <= r->slots.count)
        append(&r->fan_starts, (uint32_t)r->fans.count);
    chunk[CHUNK_ENTRIES + FIRST_TOP] = (uint32_t)r->slots.count;
}

static surfsim_status renumber(surfsim_context *ctx, renumbering *r)
{
    free(r->number);
    r->number = NULL;
    SS_TRY(SS_ALLOC(ctx, r->number, r->plan->top_slots.count));
    r->slots.count = r->fan_starts.count = r->fans.count = 0;
    append(&r->fan_starts, 0);
    for (uint32_t chunk = 0; chunk < r->plan->chunk_count; chunk++)
        renumber_chunk(r, r->plan->chunks.items + CHUNK_ENTRIES * chunk);
    return ss_progress(ctx, 0);
}

static void swap(ss_index_list *one, ss_index_list *other)
{
    const ss_index_list held = *one;
    *one = *other;
    *other = held;
}

static surfsim_status copy_tops(surfsim_context *ctx, renumbering *r)
{
    SS_TRY(renumber(ctx, r));
    SS_TRY(SS_ALLOC(ctx, r->slots.items, r->slots.count));
    SS_TRY(SS_ALLOC(ctx, r->fan_starts.items, r->fan_starts.count));
    SS_TRY(SS_ALLOC(ctx, r->fans.items, r->fans.count));
    SS_TRY(renumber(ctx, r));
    swap(&r->plan->top_slots, &r->slots);
    swap(&r->plan->fan_starts, &r->fan_starts);
    swap(&r->plan->fans, &r->fans);
    return SURFSIM_OK;
}

static surfsim_status list_top_packs(surfsim_context *ctx, ss_mesh_plan *plan)
{
    SS_TRY(SS_ALLOC(ctx, plan->top_packs.items, plan->padded_count / CPU_PACK));
    for (uint32_t chunk = 0, e = 0; chunk < plan->chunk_count; chunk++) {
        uint32_t *next = plan->chunks.items + CHUNK_ENTRIES * (chunk + 1);
        for (; e < next[FIRST_ELEMENT]; e += CPU_PACK) {
            uint32_t kinds = 0;
            for (size_t at = 4 * (size_t)e; at < 4 * ((size_t)e + CPU_PACK); at++)
                kinds |= plan->kinds.items[plan->corners.items[at]];
            if (kinds & KIND_TOP)
                append(&plan->top_packs, e);
        }
        next[FIRST_TOP_PACK] = (uint32_t)plan->top_packs.count;
    }
    return SURFSIM_OK;
}

surfsim_status ss_give_tops_to_chunks(surfsim_context *ctx, ss_mesh_plan *plan)
{
    SS_TRY(list_top_packs(ctx, plan));
    renumbering r = {.plan = plan};
    const surfsim_status status = copy_tops(ctx, &r);
    free(r.slots.items);
    free(r.fan_starts.items);
    free(r.fans.items);
    free(r.number);
    return status;
}
