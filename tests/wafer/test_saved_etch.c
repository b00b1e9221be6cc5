/* A wet etch that is saved goes on from its atoms, and forged states do no harm. */
#include "support/probes.h"
#include "wafer/etching.h"
#include "wafer/wet/step.h"

#include <surfsim/dry_etch.h>

typedef struct etch_case {
    int32_t orientation[3], sides, side, until, stepping;
    bool buried, has_cavity;
    double minutes;
} etch_case;

static const etch_case flooding = {
    {1, 0, 0}, .side = SURFSIM_SIDE_TOP, .has_cavity = true, .minutes = 9};

static surfsim_wafer *masked_wafer(const etch_case *kind)
{
    surfsim_wafer_params params = wafer_params(26, 22, 12);
    memcpy(params.orientation, kind->orientation, sizeof params.orientation);
    params.sides = kind->sides;
    params.layers = &(surfsim_buried_layer){"oxide", 4, 1};
    params.layer_count = kind->buried;
    surfsim_wafer *wafer = make_wafer(params);
    if (kind->has_cavity) {
        open_square(wafer, 18, SURFSIM_SIDE_BOTTOM);
        etch(wafer, 9, SURFSIM_SIDE_BOTTOM);
    }
    surfsim_mask_params mask =
        mask_params((double[]){-14, -8, 10, -7, 2, 0, 9, 12, -8, 7}, &(size_t){5});
    mask.material = "oxide";
    mask.side = kind->side;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    return wafer;
}

static surfsim_wet_etch_params params_of(const etch_case *kind)
{
    surfsim_wet_etch_params params = etch_params(kind->minutes, kind->side);
    params.until = kind->until;
    params.stepping = kind->stepping;
    return params;
}

static void loading_at_every_pause_changes_no_bit(void **state)
{
    (void)state;
    const etch_case kinds[] = {
        flooding,
        {{1, 0, 0}, SURFSIM_BOUNDARY_PERIODIC, SURFSIM_SIDE_BOTH, .minutes = 10},
        {{1, 1, 0},
         .side = SURFSIM_SIDE_TOP,
         .until = SURFSIM_UNTIL_THROUGH,
         .buried = true,
         .minutes = 4},
        {{3, 1, 1}, SURFSIM_BOUNDARY_PERIODIC, SURFSIM_SIDE_BOTTOM, .minutes = 6},
        {{1, 0, 0}, .side = SURFSIM_SIDE_TOP, .stepping = SURFSIM_STEPPING_EXACT, .minutes = 0.7},
    };
    for (const etch_case *kind = kinds; kind < kinds + SS_COUNT(kinds); kind++) {
        surfsim_wafer *unbroken = masked_wafer(kind), *broken = masked_wafer(kind);
        surfsim_wet_etch_params params = params_of(kind);
        assert_ok(surfsim_wafer_wet_etch(unbroken, &params));
        params.pause_every_s = params.time_s / 11.3;
        surfsim_status status = surfsim_wafer_wet_etch(broken, &params);
        assert_int_equal(status, SURFSIM_PAUSED);
        for (; status == SURFSIM_PAUSED; status = surfsim_wafer_resume(broken))
            broken = reloaded(broken);
        assert_ok(status);
        assert_same_bits(unbroken, broken);
        surfsim_wafer_destroy(unbroken);
        surfsim_wafer_destroy(broken);
    }
}

static void cavity_that_is_about_to_flood_is_remembered(void **state)
{
    (void)state;
    surfsim_wafer *unbroken = masked_wafer(&flooding), *broken = masked_wafer(&flooding);
    surfsim_wet_etch_params params = params_of(&flooding);
    assert_ok(surfsim_wafer_wet_etch(unbroken, &params));
    params.pause_every_s = 1;
    int loads = 0;
    surfsim_status status = surfsim_wafer_wet_etch(broken, &params);
    for (; status == SURFSIM_PAUSED; status = surfsim_wafer_resume(broken)) {
        if (broken->unfinished->leg.automaton.control.broke_in) {
            broken = reloaded(broken);
            loads++;
        }
    }
    assert_ok(status);
    assert_true(loads > 0);
    assert_same_bits(unbroken, broken);
    surfsim_wafer_destroy(unbroken);
    surfsim_wafer_destroy(broken);
}

static void loaded_etch_shows_its_shape_and_does_not_start_again(void **state)
{
    (void)state;
    const etch_case kind = {{1, 0, 0}, .side = SURFSIM_SIDE_TOP, .minutes = 10};
    surfsim_wafer *wafer = masked_wafer(&kind), *loaded;
    surfsim_wet_etch_params params = params_of(&kind);
    params.pause_every_s = 0.99 * params.time_s;
    const uint64_t at_start = test_counters().kernel_launches;
    assert_int_equal(surfsim_wafer_wet_etch(wafer, &params), SURFSIM_PAUSED);
    const uint64_t at_pause = test_counters().kernel_launches;
    saved_state saved = save_wafer(wafer);
    assert_ok(load_wafer(&saved, &loaded));
    assert_int_equal(test_counters().kernel_launches, at_pause);
    assert_same_bits(wafer, loaded);
    assert_true(height_difference(wafer, loaded) == 0);
    assert_near(depth_at(loaded, -4, 0), 0.99 * 10 * R100, 1);
    surfsim_wafer_destroy(loaded);

    assert_ok(load_wafer(&saved, &loaded));
    const uint64_t at_load = test_counters().kernel_launches;
    assert_ok(surfsim_wafer_resume(loaded));
    assert_true(test_counters().kernel_launches - at_load < (at_pause - at_start) / 8);
    test_free(saved.bytes);
    surfsim_wafer_destroy(loaded);
    surfsim_wafer_destroy(wafer);
}

static uint32_t crc_with(uint32_t crc, unsigned char byte)
{
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++)
        crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
    return crc;
}

/* Where a stream's checksums are, so that a forger can mend them. */
typedef struct seals {
    size_t at[32], count;
} seals;

static seals find_seals(const saved_state *saved)
{
    seals found = {0};
    uint32_t crc = UINT32_MAX;
    for (size_t at = 0; at + 4 <= saved->size; crc = crc_with(crc, saved->bytes[at++]))
        if (at > 0 && memcmp(saved->bytes + at, &(uint32_t){~crc}, 4) == 0)
            found.at[found.count++] = at;
    return found;
}

static surfsim_status load_forged(const saved_state *good, const seals *found, size_t place,
                                  const void *bytes, size_t count, surfsim_wafer **out)
{
    saved_state forged = {memcpy(test_malloc(good->size), good->bytes, good->size), good->size, 0};
    memcpy(forged.bytes + place, bytes, count);
    uint32_t crc = UINT32_MAX;
    for (size_t at = 0, seal = 0; seal < found->count; crc = crc_with(crc, forged.bytes[at++]))
        if (at == found->at[seal])
            memcpy(forged.bytes + found->at[seal++], &(uint32_t){~crc}, 4);
    const surfsim_status status = load_wafer(&forged, out);
    test_free(forged.bytes);
    return status;
}

static saved_state saved_at_a_pause(bool wet)
{
    surfsim_wafer *wafer = masked_wafer(&flooding);
    surfsim_wet_etch_params bath = etch_params(2, SURFSIM_SIDE_TOP);
    bath.pause_every_s = 100;
    surfsim_bosch_cycle cycle;
    surfsim_bosch_cycle_init(&cycle, sizeof cycle);
    cycle.selectivities = &(surfsim_selectivity){NULL, 50};
    cycle.selectivity_count = 1;
    const surfsim_bosch_params plasma = {.size = sizeof plasma,
                                         .cycle = &cycle,
                                         .cycles = 2,
                                         .pause_every_cycles = 1,
                                         .rays = 16,
                                         .side = SURFSIM_SIDE_TOP};
    assert_int_equal(wet ? surfsim_wafer_wet_etch(wafer, &bath)
                         : surfsim_wafer_bosch(wafer, &plasma),
                     SURFSIM_PAUSED);
    const saved_state saved = save_wafer(wafer);
    surfsim_wafer_destroy(wafer);
    return saved;
}

/* Changes bytes just before each checksum, where the sizes are, and among the last, which hold the
 * atoms or the coats. */
static void forged_states_are_refused_or_harmless(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int wet = 0; wet < 2; wet++) {
        const saved_state good = saved_at_a_pause(wet);
        const seals found = find_seals(&good);
        int refused = 0, resumed = 0;
        for (size_t trial = 0; trial < 80; trial++) {
            const size_t seal = trial % 2 ? found.count - 1 : trial / 2 % found.count;
            const size_t span = trial % 2 ? found.at[seal] - found.at[seal - 1] - 4 : 48;
            const size_t place = found.at[seal] - 1 - (size_t)(test_random(&seed) * (double)span);
            const unsigned char byte =
                good.bytes[place] ^ (unsigned char)(1 << (int)(8 * test_random(&seed)));
            surfsim_wafer *wafer;
            surfsim_status status = load_forged(&good, &found, place, &byte, 1, &wafer);
            test_cancel_after(3);
            status = status == SURFSIM_OK ? surfsim_wafer_resume(wafer) : status;
            test_cancel_after(0);
            assert_true(status >= 0 || status == SURFSIM_ERR_ARGUMENT ||
                        status == SURFSIM_ERR_TOO_LARGE);
            refused += status < 0;
            resumed += status >= 0;
            surfsim_wafer_destroy(wafer);
        }
        assert_true(refused > 5 && resumed > 5);
        test_free(good.bytes);
    }
}

static void huge_claims_take_no_memory(void **state)
{
    (void)state;
    const saved_state good = saved_at_a_pause(true);
    const seals found = find_seals(&good);
    surfsim_wafer *wafer;
    /* The bytes of atoms, and the first mask's vertices: allocating either would fail. */
    const uint64_t petabyte = 1ULL << 50;
    assert_fails(load_forged(&good, &found, found.at[found.count - 2] - 8, &petabyte, 8, &wafer),
                 SURFSIM_ERR_ARGUMENT, "cut off");
    assert_fails(load_forged(&good, &found, found.at[1] - 32, &petabyte, 8, &wafer),
                 SURFSIM_ERR_ARGUMENT, "cut off");
    assert_fails(load_forged(&good, &found, found.at[3] - 4, &(uint32_t){UINT32_MAX}, 4, &wafer),
                 SURFSIM_ERR_ARGUMENT, "a field's size");
    test_free(good.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_at_every_pause_changes_no_bit),
        cmocka_unit_test(cavity_that_is_about_to_flood_is_remembered),
        cmocka_unit_test(loaded_etch_shows_its_shape_and_does_not_start_again),
        cmocka_unit_test(forged_states_are_refused_or_harmless),
        cmocka_unit_test(huge_claims_take_no_memory),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
