/* How long a cancel can wait in the wafer's calls.
 * Usage: bench_cancel_wafer [wet] [bosch] [mask] [etchant] */
#include "cancel.h"
#include "comb.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/surfsim.h>

typedef struct stream {
    char *bytes;
    size_t size, room, read;
} stream;

/* Saving and loading are stopped through these, so each call counts as a report. */
static bool append(void *user, const void *data, size_t bytes)
{
    stream *to = user;
    if (to->size + bytes > to->room)
        return false;
    memcpy(to->bytes + to->size, data, bytes);
    to->size += bytes;
    return surfsim_context_progress(ctx, 0) == SURFSIM_OK;
}

static bool take(void *user, void *data, size_t bytes)
{
    stream *from = user;
    memcpy(data, from->bytes + from->read, bytes);
    from->read += bytes;
    return surfsim_context_progress(ctx, 0) == SURFSIM_OK;
}

static surfsim_wafer *saved_and_loaded(surfsim_wafer *wafer)
{
    stream saved = {.room = (size_t)1 << 30};
    saved.bytes = malloc(saved.room);
    require(saved.bytes ? SURFSIM_OK : SURFSIM_ERR_MEMORY);
    GAP("  saved", surfsim_wafer_save(wafer, append, &saved));
    printf("  in %.1f MiB\n", (double)saved.size / (1 << 20));
    surfsim_wafer_destroy(wafer);
    GAP("  loaded", surfsim_wafer_load(ctx, take, &saved, &wafer));
    free(saved.bytes);
    return wafer;
}

static void ignore_opening(void *user, const surfsim_opening *opening)
{
    (void)user;
    (void)opening;
}

static void ignore_profile(void *user, const surfsim_opening *opening,
                           const surfsim_profile *profile)
{
    ignore_opening(user, opening);
    (void)profile;
}

static void ignore_piece(void *user, const surfsim_piece *piece)
{
    (void)user;
    (void)piece;
}

static void measure_all(surfsim_wafer *wafer)
{
    GAP("  openings", surfsim_wafer_openings(wafer, ignore_opening, NULL));
    GAP("  profiles", surfsim_wafer_profiles(wafer, ignore_profile, NULL));
    GAP("  pieces", surfsim_wafer_pieces(wafer, ignore_piece, NULL));
}

static surfsim_wafer *blank_wafer(double width_um)
{
    surfsim_wafer_params params;
    surfsim_wafer_params_init(&params, sizeof params);
    params.window_um[2] = params.window_um[3] = width_um;
    params.thickness_um = 256;
    params.resolution_um = 1;
    surfsim_wafer *wafer;
    GAP("a blank wafer", surfsim_wafer_create(ctx, &params, &wafer));
    return wafer;
}

static void wet(void)
{
    surfsim_wafer *wafer = blank_wafer(1500);
    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = (surfsim_polygons){(double[]){600, 500, 950, 620, 700, 900}, &(size_t){3}, 1};
    mask.drawn = SURFSIM_DRAWN_COVERED;
    GAP("  masked", surfsim_wafer_mask(wafer, &mask));
    surfsim_etchant *koh;
    require(surfsim_etchant_create(ctx, NULL, &koh));
    surfsim_wet_etch_params etch;
    surfsim_wet_etch_params_init(&etch, sizeof etch);
    etch.etchant = koh;
    etch.until = SURFSIM_UNTIL_DEPTH;
    etch.depth_um = 3;
    GAP_CANCELLED("  wet etch of 2^22 surface atoms", 1.5, surfsim_wafer_wet_etch(wafer, &etch));
    wafer = saved_and_loaded(wafer);
    GAP("  resumed", surfsim_wafer_resume(wafer));
    surfsim_wet_etch_report report = {.size = sizeof report};
    surfsim_wafer_wet_etch_report(wafer, &report);
    printf("  %llu atoms removed\n", (unsigned long long)report.atoms_removed);
    measure_all(wafer);
    surfsim_mesh *mesh = NULL;
    GAP_CANCELLED("  meshed", 2, surfsim_wafer_mesh(wafer, "silicon", NULL, &mesh));
    surfsim_mesh_destroy(mesh);
    GAP("  moved to coarser cells", surfsim_wafer_set_resolution(wafer, 1.5));
    surfsim_etchant_destroy(koh);
    surfsim_wafer_destroy(wafer);
}

static void bosch(void)
{
    surfsim_wafer *wafer = make_comb(&(comb){256, 256, 32, 192});
    surfsim_bosch_params params;
    surfsim_bosch_params_init(&params, sizeof params);
    params.cycles = 1;
    GAP_CANCELLED("a Bosch cycle on a comb of 256^3", 0.5, surfsim_wafer_bosch(wafer, &params));
    wafer = saved_and_loaded(wafer);
    GAP("  resumed", surfsim_wafer_resume(wafer));
    surfsim_deposit_params film;
    surfsim_deposit_params_init(&film, sizeof film);
    film.thickness_um = 0.4;
    GAP("  coated", surfsim_wafer_deposit(wafer, &film));
    surfsim_isotropic_etch_params bath;
    surfsim_isotropic_etch_params_init(&bath, sizeof bath);
    bath.rates = &(surfsim_etch_rate){"oxide", 0.1};
    bath.rate_count = 1;
    bath.time_s = 1;
    GAP("  etched in a bath", surfsim_wafer_isotropic_etch(wafer, &bath));
    measure_all(wafer);
    GAP("  moved to finer cells", surfsim_wafer_set_resolution(wafer, 0.08));
    surfsim_wafer_destroy(wafer);
}

static void mask(void)
{
    enum {
        ACROSS = 317,
        COUNT = ACROSS * ACROSS
    };
    static double xy_um[COUNT][8];
    static size_t corners[COUNT];
    const double pitch_um = 5.3;
    for (int n = 0; n < COUNT; n++) {
        const int column = n % ACROSS, row = n / ACROSS;
        const double x = 1 + column * pitch_um, y = 1 + row * pitch_um;
        memcpy(xy_um[n], (double[]){x, y, x + 2.6, y + 0.3, x + 2.3, y + 2.9, x - 0.3, y + 2.6},
               sizeof xy_um[n]);
        corners[n] = 4;
    }
    surfsim_wafer *wafer = blank_wafer(ACROSS * pitch_um);
    surfsim_mask_params params;
    surfsim_mask_params_init(&params, sizeof params);
    params.shapes = (surfsim_polygons){xy_um[0], corners, COUNT};
    params.bias_um = 0.3;
    GAP("  masked by 10^5 shapes with bias", surfsim_wafer_mask(wafer, &params));
    measure_all(wafer);
    surfsim_wafer_destroy(wafer);
}

static void etchant(void)
{
    const surfsim_plane_rate planes[] = {
        {1, 0, 0, 1}, {1, 1, 0, 1.6}, {1, 1, 1, 0.02}, {3, 1, 1, 1.7}};
    surfsim_etchant_params params;
    surfsim_etchant_params_init(&params, sizeof params);
    params.planes = planes;
    params.plane_count = sizeof planes / sizeof *planes;
    params.corner_undercut = 1.5;
    surfsim_etchant *fitted;
    GAP("an etchant fitted to planes and a corner", surfsim_etchant_create(ctx, &params, &fitted));
    surfsim_etchant_destroy(fitted);
}

int main(int argc, char **argv)
{
    const cancel_case cases[] = {
        {"wet", wet}, {"bosch", bosch}, {"mask", mask}, {"etchant", etchant}};
    return run_cancel_cases(cases, sizeof cases / sizeof *cases, argc, argv);
}
