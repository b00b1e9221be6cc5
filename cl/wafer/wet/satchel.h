/* A group's outgoing mail. On a CPU an atomic operation waits for every store before it, and
 * perhaps for another core, so there words are taken and letters delivered many at a time. */
#ifndef SS_CL_SATCHEL_H
#define SS_CL_SATCHEL_H

#include "core/cpu.h"
#include "wafer/wet/bricks.h"

#define SATCHEL_LETTERS 256

/* The GPU form has none. */
typedef struct satchel {
    uint next, end; /* the words that it has taken and not yet used */
    uint count, slots[SATCHEL_LETTERS], places[SATCHEL_LETTERS];
} satchel;

/* Takes from a pool, whose margin holds one more visit by every group. Past the limit it sets
 * `*stop`, and the group finishes its brick and stops. */
INLINE uint take(const store *store, global ss_pool *pool, uint count, uint shortage,
                 SHARED uint *stop)
{
    const uint first = atomic_add(&pool->taken, count);
    if (first + count > pool->limit) {
        atomic_or(&store->control->shortage, shortage);
        *stop = true;
    }
    return first;
}

#if LANES == 1

INLINE uint take_mail(const store *store, satchel *satchel, uint words, uint *stop)
{
    if (satchel->next + words > satchel->end) {
        const uint piece = max(words, SATCHEL_WORDS);
        satchel->next = take(store, &store->control->mail, piece, SHORT_OF_MAIL, stop);
        satchel->end = satchel->next + piece;
    }
    satchel->next += words;
    return satchel->next - words;
}

/* As try_take_mail(). */
INLINE uint try_take_from(const store *store, satchel *satchel, uint words)
{
    if (satchel->next + words > satchel->end) {
        const uint first = try_take_mail(store, SATCHEL_WORDS);
        if (first == NO_LETTER)
            return first;
        satchel->next = first;
        satchel->end = first + SATCHEL_WORDS;
    }
    satchel->next += words;
    return satchel->next - words;
}

OUT_OF_LINE void empty_satchel(store store, satchel *satchel)
{
    PLAIN_LOOP
    for (uint n = 0; n < satchel->count; n++)
        deliver(&store, satchel->slots[n], satchel->places[n]);
    satchel->count = 0;
}

INLINE void send(const store *store, satchel *satchel, uint place, letter text)
{
    const uint entry = write_letter(store, place, text);
    if (entry < TREE_FIRST)
        return;
    fetch_to_write(alarm_of(store, entry - TREE_FIRST));
    satchel->slots[satchel->count] = entry - TREE_FIRST;
    satchel->places[satchel->count++] = place;
    if (satchel->count == SATCHEL_LETTERS)
        empty_satchel(*store, satchel);
}

#else

INLINE uint take_mail(const store *store, satchel *satchel, uint words, local uint *stop)
{
    return take(store, &store->control->mail, words, SHORT_OF_MAIL, stop);
}

INLINE uint try_take_from(const store *store, satchel *satchel, uint words)
{
    return try_take_mail(store, words);
}

INLINE void send(const store *store, satchel *satchel, uint place, letter text)
{
    post(store, place, text);
}

#endif
#endif
