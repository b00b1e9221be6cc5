/* Which chunks a group of the merged form takes. Drivers give a group to whichever thread is first,
 * so a chunk would change cores with each pass, and its data would have to follow. Instead each
 * thread keeps to one part of the chunks, and then helps with the other parts from their far ends.
 * No group waits, and no result depends on who takes what. */
#ifndef SS_CL_TECTONICS_CLAIMS_H
#define SS_CL_TECTONICS_CLAIMS_H

#include "core/cpu.h"
#include "tectonics/layout.h"

typedef struct claimer {
    global uint *claims; /* CLAIM_WORDS for each chunk; cleared before step 0 */
    uint stamp;          /* of this launch */
    uint chunk_count, home, parts_done, taken;
} claimer;

/* Whoever wins a chunk goes on to the next, so the two ends of a part meet and leave none out. */
INLINE bool claim_next(claimer *c, uint *chunk)
{
    const uint parts = get_num_groups(0);
    for (; c->parts_done < parts; c->parts_done++, c->taken = 0) {
        const uint part = (c->home + c->parts_done) % parts;
        const uint first = share_start(c->chunk_count, part);
        const uint end = share_start(c->chunk_count, part + 1);
        *chunk = c->parts_done == 0 ? first + c->taken : end - 1 - c->taken;
        if (c->taken++ < end - first &&
            atomic_xchg(c->claims + CLAIM_WORDS * *chunk + CLAIM_STAMP, c->stamp) != c->stamp)
            return true;
    }
    return false;
}

#endif
