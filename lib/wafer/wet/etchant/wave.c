#include "wafer/wet/etchant/wave.h"

#include "core/error.h"

#include <math.h>

/* Shorter pieces are rounding errors between events that coincide. */
static const double SHORTEST_PIECE = 1e-12;
static const int BONDS[4][3] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};

static void insert_sorted(ss_wave_event *events, int count, double advance, int type_step)
{
    int at = count;
    for (; at > 0 && events[at - 1].advance > advance; at--)
        events[at] = events[at - 1];
    events[at] = (ss_wave_event){advance, type_step};
}

/* `goes` holds the advances at which the first neighbours go when there is no lag. */
static void list_events(ss_wave_atom *atom, const double goes[4])
{
    const double first = fmin(fmin(goes[0], goes[1]), fmin(goes[2], goes[3]));
    const double last = fmax(fmax(goes[0], goes[1]), fmax(goes[2], goes[3]));
    int count = 0;
    for (int j = 0; j < 4; j++) {
        insert_sorted(atom->lagging, count, goes[j], SS_SITE_FIRST);
        insert_sorted(atom->fixed, count++, goes[j] - last, SS_SITE_FIRST_BULK);
    }
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 4; i++) {
            if (i == j)
                continue;
            const double second_goes = goes[j] - goes[i];
            insert_sorted(atom->lagging, count, second_goes + first, SS_SITE_SECOND_BULK);
            insert_sorted(atom->fixed, count++, second_goes, SS_SITE_SECOND);
        }
    }
    atom->fixed[count] = atom->lagging[count] = (ss_wave_event){INFINITY, 0};
}

void ss_wave_init(ss_wave *wave, const double normal[3])
{
    const double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    const double unit[3] = {normal[0] / length, normal[1] / length, normal[2] / length};
    double goes[2][4];
    for (int j = 0; j < 4; j++) {
        goes[1][j] = (unit[0] * BONDS[j][0] + unit[1] * BONDS[j][1] + unit[2] * BONDS[j][2]) / 4;
        goes[0][j] = -goes[1][j];
    }
    list_events(&wave->sublattice[0], goes[0]);
    list_events(&wave->sublattice[1], goes[1]);
    wave->lag = 0;
    wave->min_lag = wave->max_lag = 0;
    for (int j = 0; j < 4; j++) {
        wave->min_lag = fmin(wave->min_lag, goes[1][j]);
        wave->max_lag = fmax(wave->max_lag, goes[1][j]);
    }
}

typedef struct atom_life {
    double speed;     /* of the front, if it is to use up the atom's occupation */
    double steepness; /* how fast that falls as the lagging events come later */
} atom_life;

/* Appends the pieces of the life to `pieces`, unless that is NULL. */
static atom_life live(const ss_wave_atom *atom, double shift, const ss_site_table *table,
                      ss_wave_gradient *pieces)
{
    const ss_wave_event *fixed = atom->fixed, *lagging = atom->lagging;
    atom_life life = {0, 0};
    int type = ss_site_type((ss_site_counts){4, 4, 12, 12});
    double rate = 0, now = 0; /* an atom in the bulk does not etch */
    for (;;) {
        const bool lags = lagging->advance + shift < fixed->advance;
        const double next = lags ? lagging->advance + shift : fixed->advance;
        const double piece = SS_MIN(next, 0) - now;
        life.speed += rate * piece;
        if (pieces && type < SS_SITE_TYPES && piece > SHORTEST_PIECE) {
            pieces->type[pieces->count] = type;
            pieces->weight[pieces->count++] = piece;
        }
        if (next >= 0)
            return life;
        now = next;
        type -= lags ? (lagging++)->type_step : (fixed++)->type_step;
        const double new_rate = type < SS_SITE_TYPES ? table->rate_um_per_min[type] : 0;
        if (lags)
            life.steepness += new_rate - rate;
        rate = new_rate;
    }
}

/* The share of the first sublattice's sum in the rate, once the lag has adjusted. */
static double first_share(atom_life a, atom_life b)
{
    return b.steepness / (a.steepness + b.steepness);
}

static void find_gradient(const ss_wave *wave, const ss_site_table *table,
                          ss_wave_gradient *gradient)
{
    gradient->count = 0;
    const atom_life a = live(&wave->sublattice[0], wave->lag, table, gradient);
    const int first_count = gradient->count;
    const atom_life b = live(&wave->sublattice[1], -wave->lag, table, gradient);
    const double share = first_share(a, b);
    for (int i = 0; i < gradient->count; i++)
        gradient->weight[i] *= i < first_count ? share : 1 - share;
}

double ss_wave_solve(ss_wave *wave, const ss_site_table *table, ss_wave_gradient *gradient)
{
    /* Both sums are piecewise linear in the lag, so Newton's method ends in a few steps. The
     * bracket is there for the tables on which it would cycle. */
    double low = wave->min_lag, high = wave->max_lag, rate = 0;
    for (int round = 0; round < 100; round++) {
        const atom_life a = live(&wave->sublattice[0], wave->lag, table, NULL);
        const atom_life b = live(&wave->sublattice[1], -wave->lag, table, NULL);
        const double step = (a.speed - b.speed) / (a.steepness + b.steepness);
        rate = b.speed + first_share(a, b) * (a.speed - b.speed);
        if (fabs(step) < 1e-14 || high - low < 1e-14)
            break;
        if (step > 0)
            low = wave->lag;
        else
            high = wave->lag;
        const double newton = wave->lag + step;
        wave->lag = round < 12 && newton > low && newton < high ? newton : (low + high) / 2;
    }
    if (gradient)
        find_gradient(wave, table, gradient);
    return rate;
}

double ss_plane_rate(const ss_site_table *table, double x, double y, double z)
{
    ss_wave wave;
    ss_wave_init(&wave, (const double[3]){x, y, z});
    return ss_wave_solve(&wave, table, NULL);
}
