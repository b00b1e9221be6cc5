/* A few random markers an element measure a rock's volume to some per cent, differently on each
 * mesh. Markers are therefore added where an element has fewer of a rock than its samples call for,
 * until each rock has its volume again. */
#include "tectonics/remesh/rocks.h"

#include <stdlib.h>
#include <string.h>

static const double CLOSE_ENOUGH = 2e-4; /* of each rock's volume */
enum {
    STRICT_ROUNDS = 6, /* later ones also take offers that lack nothing */
    ROUNDS = 24
};

static void add_volumes(const ss_rock_carrier *carrier, const uint32_t *counts, double volume_m3,
                        double *sums_m3)
{
    const uint32_t total = ss_total_of(carrier, counts);
    for (uint32_t rock = 0; rock < carrier->setting->rock_count; rock++)
        sums_m3[rock] += volume_m3 * counts[rock] / total;
}

static bool is_cut_off(const ss_tectonic_setting *setting, const double place_m[3])
{
    for (int side = 0; side < RESTORABLE_SIDES; side++) {
        const double beyond_m = place_m[side / 2] - ss_first_plane_m(setting, side);
        if (ss_restored_sides(setting) >> side & 1 && (side % 2 ? beyond_m > 0 : beyond_m < 0))
            return true;
    }
    return false;
}

/* How far a remesh moves an old element's corners, in all. */
static double restoring_move_m(const ss_rock_carrier *carrier, uint32_t element)
{
    double sum_m = 0;
    for (int corner = 0; corner < 4; corner++) {
        const uint32_t node = carrier->old->corners[element][corner];
        const ss_vec3 place = ss_vec3_of(carrier->old->position_m[node]);
        sum_m += sqrt(ss_norm2(ss_sub(
            ss_restored_place(carrier->setting, carrier->old->boundary[node], place), place)));
    }
    return sum_m;
}

/* The share of an old element that lies within the restored sides. */
static double kept_share(const ss_rock_carrier *carrier, uint32_t element)
{
    bool is_cut = false;
    for (int corner = 0; corner < 4; corner++)
        is_cut |= is_cut_off(carrier->setting,
                             carrier->old->position_m[carrier->old->corners[element][corner]]);
    int kept = SS_SAMPLES;
    for (int sample = 0; is_cut && sample < SS_SAMPLES; sample++) {
        double place_m[3];
        ss_sample_position(carrier->samples, carrier->old, element, sample, place_m);
        kept -= is_cut_off(carrier->setting, place_m);
    }
    return (double)kept / SS_SAMPLES;
}

/* What each rock had, with what flows in and less what is cut off, made to fill the new mesh.
 * Samples measure a thin layer badly, so the rocks at a side that is restored take the rest. */
static surfsim_status find_targets(const ss_rock_carrier *carrier, const double *present_m3,
                                   double *targets_m3)
{
    const ss_snapshot *old = carrier->old;
    const uint32_t rock_count = carrier->setting->rock_count;
    double claims[SURFSIM_MAX_ROCKS] = {0}, all_claims = 0, rest_m3 = 0;
    for (uint32_t element = 0; element < old->element_count; element++) {
        SS_TRY(ss_poll(carrier->ctx, element));
        const uint32_t *counts = ss_counts_in(carrier, carrier->old_counts, element);
        const double volume_m3 = ss_element_shape(old, element, NULL);
        const double moved =
            restoring_move_m(carrier, element) / carrier->setting->remeshing.resolution_m;
        add_volumes(carrier, counts, volume_m3 * kept_share(carrier, element), targets_m3);
        add_volumes(carrier, counts, volume_m3 * (CLOSE_ENOUGH + moved), claims);
    }
    for (uint32_t rock = 0; rock < rock_count; rock++) {
        targets_m3[rock] += carrier->inflow_m3[rock];
        rest_m3 += present_m3[rock] - targets_m3[rock];
        all_claims += claims[rock];
    }
    for (uint32_t rock = 0; rock < rock_count; rock++)
        targets_m3[rock] += rest_m3 * claims[rock] / all_claims;
    return SURFSIM_OK;
}

/* The sum of the squares of the relative errors. */
static double misfit(const ss_rock_carrier *carrier, const double *present_m3,
                     const double *targets_m3)
{
    double sum = 0;
    for (uint32_t rock = 0; rock < carrier->setting->rock_count; rock++) {
        const double error = targets_m3[rock] > 0 ? present_m3[rock] / targets_m3[rock] - 1 : 0;
        sum += error * error;
    }
    return sum;
}

static int by_lack(const void *left, const void *right)
{
    const ss_offer *a = left, *b = right;
    if (a->lack != b->lack)
        return a->lack > b->lack ? -1 : 1;
    if (a->element != b->element)
        return a->element < b->element ? -1 : 1;
    return (int)a->rock - (int)b->rock;
}

static void rank_offers(ss_rock_carrier *carrier)
{
    for (ss_offer *offer = carrier->offers; offer < carrier->offers + carrier->offer_count;
         offer++) {
        const uint32_t *counts = ss_counts_in(carrier, carrier->counts, offer->element);
        offer->lack = offer->share - (double)counts[offer->rock] / ss_total_of(carrier, counts);
    }
    qsort(carrier->offers, carrier->offer_count, sizeof *carrier->offers, by_lack);
}

static surfsim_status take_if_it_helps(ss_rock_carrier *carrier, const ss_offer *offer,
                                       double *present_m3, const double *targets_m3)
{
    uint32_t *counts = ss_counts_in(carrier, carrier->counts, offer->element);
    const double volume_m3 = ss_element_shape(carrier->fresh, offer->element, NULL);
    const size_t bytes = carrier->setting->rock_count * sizeof *present_m3;
    double then_m3[SURFSIM_MAX_ROCKS];
    memcpy(then_m3, present_m3, bytes);
    add_volumes(carrier, counts, -volume_m3, then_m3);
    counts[offer->rock]++;
    add_volumes(carrier, counts, volume_m3, then_m3);
    counts[offer->rock]--;
    if (misfit(carrier, then_m3, targets_m3) >= misfit(carrier, present_m3, targets_m3))
        return SURFSIM_OK;
    memcpy(present_m3, then_m3, bytes);
    ss_marker marker = ss_marker_near(carrier, offer->element, offer->sample);
    marker.rock = offer->rock;
    return ss_rocks_add(carrier, marker);
}

surfsim_status ss_rocks_balance(ss_rock_carrier *carrier)
{
    if (carrier->offer_count == 0)
        return SURFSIM_OK;
    double present_m3[SURFSIM_MAX_ROCKS] = {0}, targets_m3[SURFSIM_MAX_ROCKS] = {0};
    for (uint32_t element = 0; element < carrier->fresh->element_count; element++)
        add_volumes(carrier, ss_counts_in(carrier, carrier->counts, element),
                    ss_element_shape(carrier->fresh, element, NULL), present_m3);
    SS_TRY(find_targets(carrier, present_m3, targets_m3));
    for (int round = 0; round < ROUNDS; round++) {
        const size_t before = carrier->fresh->marker_count;
        SS_TRY(ss_progress(carrier->ctx, 0));
        rank_offers(carrier);
        for (size_t i = 0; i < carrier->offer_count; i++) {
            if (misfit(carrier, present_m3, targets_m3) < CLOSE_ENOUGH * CLOSE_ENOUGH)
                return SURFSIM_OK;
            if (round >= STRICT_ROUNDS || carrier->offers[i].lack > 0)
                SS_TRY(take_if_it_helps(carrier, carrier->offers + i, present_m3, targets_m3));
        }
        if (round >= STRICT_ROUNDS && carrier->fresh->marker_count == before)
            break;
    }
    return SURFSIM_OK;
}
