#include "tectonics/remesh/rocks.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    MARKER_BATCH = 1 << 16,
    CROWDING = 3 /* an element keeps this many times the markers that it starts with */
};

surfsim_status ss_rocks_add(ss_rock_carrier *carrier, ss_marker marker)
{
    ss_snapshot *fresh = carrier->fresh;
    if (fresh->marker_count == carrier->marker_room) {
        const size_t room = SS_MAX(carrier->old->marker_count, fresh->marker_count) * 5 / 4 + 16;
        SS_TRY(SS_RESIZE(carrier->ctx, fresh->markers, room));
        carrier->marker_room = room;
    }
    fresh->markers[fresh->marker_count++] = marker;
    ss_counts_in(carrier, carrier->counts, marker.element)[marker.rock]++;
    return SURFSIM_OK;
}

static surfsim_status index_old_markers(ss_rock_carrier *carrier)
{
    const ss_snapshot *old = carrier->old;
    SS_TRY(SS_ALLOC(carrier->ctx, carrier->old_counts,
                    (size_t)old->element_count * carrier->setting->rock_count));
    SS_TRY(SS_ALLOC(carrier->ctx, carrier->old_starts, old->element_count + 1));
    SS_TRY(SS_ALLOC(carrier->ctx, carrier->old_order, old->marker_count));
    for (const ss_marker *at = old->markers; at < old->markers + old->marker_count; at++) {
        ss_counts_in(carrier, carrier->old_counts, at->element)[at->rock]++;
        carrier->old_starts[at->element]++;
    }
    for (uint32_t element = 0; element < old->element_count; element++)
        carrier->old_starts[element + 1] += carrier->old_starts[element];
    SS_TRY(ss_progress(carrier->ctx, 0));
    for (size_t marker = old->marker_count; marker-- > 0;)
        carrier->old_order[--carrier->old_starts[old->markers[marker].element]] = marker;
    return SURFSIM_OK;
}

typedef struct marker_batch {
    size_t count;
    uint32_t rocks[MARKER_BATCH], elements[MARKER_BATCH];
    double places_m[MARKER_BATCH][3], distances_m[MARKER_BATCH], weights[MARKER_BATCH][4];
} marker_batch;

/* Markers that the new mesh leaves outside are dropped. */
static surfsim_status place_batch(ss_rock_carrier *carrier, marker_batch *batch)
{
    SS_TRY(surfsim_tree_locate(carrier->fresh_tree, (double *)batch->places_m, batch->count,
                               batch->elements, batch->distances_m, (double *)batch->weights));
    for (size_t i = 0; i < batch->count; i++) {
        const double *weights = batch->weights[i];
        if (batch->distances_m[i] == 0)
            SS_TRY(ss_rocks_add(carrier, (ss_marker){batch->elements[i],
                                                     batch->rocks[i],
                                                     {weights[1], weights[2], weights[3]}}));
    }
    batch->count = 0;
    return SURFSIM_OK;
}

/* `heirs` has one more than the new number of each old element that is as it was, or 0. */
static surfsim_status move_markers(ss_rock_carrier *carrier, const uint32_t *heirs,
                                   marker_batch *batch)
{
    for (size_t i = 0; i < carrier->old->marker_count; i++) {
        SS_TRY(ss_poll(carrier->ctx, i));
        ss_marker marker = carrier->old->markers[carrier->old_order[i]];
        if (heirs[marker.element]) {
            marker.element = heirs[marker.element] - 1;
            SS_TRY(ss_rocks_add(carrier, marker));
            continue;
        }
        ss_marker_position(carrier->old, &marker, batch->places_m[batch->count]);
        batch->rocks[batch->count++] = marker.rock;
        if (batch->count == MARKER_BATCH)
            SS_TRY(place_batch(carrier, batch));
    }
    return place_batch(carrier, batch);
}

/* Topping up alone would add markers for ever. A crowded element keeps the same share of each
 * rock's, evenly spread along the list. */
static surfsim_status thin_markers(ss_rock_carrier *carrier, const uint32_t *origins)
{
    const ss_tectonic_setting *setting = carrier->setting;
    ss_snapshot *fresh = carrier->fresh;
    const uint64_t most =
        CROWDING * (uint64_t)SS_MAX(setting->markers_per_element, setting->remeshing.min_markers);
    uint32_t *seen;
    SS_TRY(SS_ALLOC(carrier->ctx, seen, (size_t)fresh->element_count * setting->rock_count));
    size_t kept = 0;
    for (size_t i = 0; i < fresh->marker_count; i++) {
        const ss_marker marker = fresh->markers[i];
        const uint64_t total =
            ss_total_of(carrier, ss_counts_in(carrier, carrier->counts, marker.element));
        const uint64_t rank = ss_counts_in(carrier, seen, marker.element)[marker.rock]++;
        if (total <= most || rank * most % total < most ||
            (origins && origins[marker.element] != SS_NONE))
            fresh->markers[kept++] = marker;
    }
    fresh->marker_count = kept;
    memset(seen, 0, (size_t)fresh->element_count * setting->rock_count * sizeof *seen);
    for (size_t i = 0; i < kept; i++)
        ss_counts_in(carrier, seen, fresh->markers[i].element)[fresh->markers[i].rock]++;
    free(carrier->counts);
    carrier->counts = seen;
    return SURFSIM_OK;
}

surfsim_status ss_rocks_open(ss_rock_carrier *carrier, const uint32_t *origins)
{
    const uint32_t element_count = carrier->fresh->element_count;
    SS_TRY(index_old_markers(carrier));
    SS_TRY(SS_ALLOC(carrier->ctx, carrier->counts,
                    (size_t)element_count * carrier->setting->rock_count));
    uint32_t *heirs;
    marker_batch *batch;
    SS_TRY(SS_ALLOC(carrier->ctx, heirs, carrier->old->element_count));
    for (uint32_t element = 0; origins && element < element_count; element++)
        if (origins[element] != SS_NONE)
            heirs[origins[element]] = element + 1;
    surfsim_status status = SS_ALLOC(carrier->ctx, batch, 1);
    if (status == SURFSIM_OK)
        status = move_markers(carrier, heirs, batch);
    free(batch);
    free(heirs);
    return status == SURFSIM_OK ? thin_markers(carrier, origins) : status;
}

void ss_rocks_close(ss_rock_carrier *carrier)
{
    free(carrier->old_counts);
    free(carrier->counts);
    free(carrier->old_starts);
    free(carrier->old_order);
    free(carrier->offers);
}

static ss_marker next_random(const ss_rock_carrier *carrier, uint32_t element)
{
    const uint64_t seed = (carrier->old->clock.remeshes + 1) << 32 | carrier->setting->seed;
    return ss_random_marker(element, 0, ~seed, carrier->fresh->marker_count);
}

ss_marker ss_marker_near(const ss_rock_carrier *carrier, uint32_t element, uint32_t sample)
{
    ss_marker marker = next_random(carrier, element);
    for (int k = 0; k < 3; k++)
        marker.weights[k] =
            0.25F * marker.weights[k] + 0.75F * carrier->samples->weights[sample][k];
    return marker;
}

/* Only the old element's own markers count, so a contact that follows faces stays sharp. */
static uint32_t nearest_rock(const ss_rock_carrier *carrier, const ss_marker *marker,
                             uint32_t source)
{
    double here_m[3], there_m[3], least = INFINITY;
    uint32_t rock = 0;
    ss_marker_position(carrier->fresh, marker, here_m);
    for (size_t i = carrier->old_starts[source]; i < carrier->old_starts[source + 1]; i++) {
        const ss_marker *other = carrier->old->markers + carrier->old_order[i];
        ss_marker_position(carrier->old, other, there_m);
        const double squared = ss_norm2(ss_sub(ss_vec3_of(here_m), ss_vec3_of(there_m)));
        if (squared < least) {
            least = squared;
            rock = other->rock;
        }
    }
    return rock;
}

static surfsim_status top_up(ss_rock_carrier *carrier, const ss_overlap *overlap)
{
    const uint32_t wanted = SS_MAX(carrier->setting->remeshing.min_markers, 1);
    for (uint32_t count =
             ss_total_of(carrier, ss_counts_in(carrier, carrier->counts, overlap->element));
         count < wanted; count++) {
        /* 10 and 27 have no common factor, so the samples all take their turn. */
        const uint32_t sample = (overlap->element + 10 * count) % SS_SAMPLES;
        ss_marker marker = ss_marker_near(carrier, overlap->element, sample);
        marker.rock = nearest_rock(carrier, &marker, overlap->sources[sample]);
        SS_TRY(ss_rocks_add(carrier, marker));
    }
    return SURFSIM_OK;
}

static surfsim_status add_offer(ss_rock_carrier *carrier, ss_offer offer)
{
    SS_TRY(
        SS_RESERVE(carrier->ctx, carrier->offers, carrier->offer_room, carrier->offer_count + 1));
    carrier->offers[carrier->offer_count++] = offer;
    return SURFSIM_OK;
}

surfsim_status ss_rocks_visit(ss_rock_carrier *carrier, const ss_overlap *overlap)
{
    SS_TRY(top_up(carrier, overlap));
    const uint32_t *counts = ss_counts_in(carrier, carrier->counts, overlap->element);
    const double part_m3 = ss_element_shape(carrier->fresh, overlap->element, NULL) / SS_SAMPLES;
    for (uint32_t rock = 0; rock < carrier->setting->rock_count; rock++) {
        ss_offer offer = {.element = overlap->element, .rock = rock};
        double richest = 0;
        for (uint32_t sample = 0; sample < SS_SAMPLES; sample++) {
            const uint32_t source = overlap->sources[sample];
            const double fraction =
                ss_counts_in(carrier, carrier->old_counts, source)[rock] /
                (double)(carrier->old_starts[source + 1] - carrier->old_starts[source]);
            offer.share += fraction;
            offer.sample = fraction > richest ? sample : offer.sample;
            richest = SS_MAX(richest, fraction);
            carrier->inflow_m3[rock] += overlap->inflow >> sample & 1 ? fraction * part_m3 : 0;
        }
        offer.share /= SS_SAMPLES;
        if (offer.share > 0 && counts[rock] < ss_total_of(carrier, counts))
            SS_TRY(add_offer(carrier, offer));
    }
    return SURFSIM_OK;
}
