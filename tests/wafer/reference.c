#include "wafer/reference.h"

#include "wafer/state.h"
#include "wafer/wet/site_rates.h"

static const int bonds[4][3] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
static const double skin_top = 3, ghost_top = 4.2;

typedef struct place {
    int x, y, z;
} place;

typedef struct event {
    double time;
    place at;
} event;

typedef struct run {
    reference crystal;
    const surfsim_etchant *etchant;
    event *heap;
    size_t count, capacity;
} run;

bool reference_is_site(int x, int y, int z)
{
    const int odd = x & 1;
    return (y & 1) == odd && (z & 1) == odd && ((x + y + z - 3 * odd) & 3) == 0;
}

double reference_height(int x)
{
    return x / 4.0 - 0.126;
}

reference_site *reference_at(const reference *crystal, int x, int y, int z)
{
    const int n = crystal->period;
    return &crystal->sites[((x - crystal->low_x) * n + (y % n + n) % n) * n + (z % n + n) % n];
}

static reference_site *site(const run *etch, place at)
{
    return reference_at(&etch->crystal, at.x, at.y, at.z);
}

static place bonded(place at, int bond)
{
    const int sign = at.x & 1 ? -1 : 1;
    return (place){at.x + sign * bonds[bond][0], at.y + sign * bonds[bond][1],
                   at.z + sign * bonds[bond][2]};
}

static bool is_bulk(const run *etch, place at)
{
    bool bulk = site(etch, at)->present;
    for (int bond = 0; bond < 4; bond++)
        bulk &= site(etch, bonded(at, bond))->present;
    return bulk;
}

static double rate_of(const run *etch, place at)
{
    int n1 = 0, n1_bulk = 0, n2 = 0, n2_bulk = 0;
    for (int first = 0; first < 4; first++) {
        n1 += site(etch, bonded(at, first))->present;
        n1_bulk += is_bulk(etch, bonded(at, first));
        for (int second = 0; second < 4; second++) {
            const place other = bonded(bonded(at, first), second);
            n2 += second != first && site(etch, other)->present;
            n2_bulk += second != first && is_bulk(etch, other);
        }
    }
    return n1 == 4 ? 0 : ss_etchant_site_rate(etch->etchant, n1, n1_bulk, n2, n2_bulk);
}

static void push(run *etch, event item)
{
    if (etch->count == etch->capacity) {
        etch->capacity = 2 * etch->capacity + 1024;
        etch->heap = test_realloc(etch->heap, etch->capacity * sizeof item);
    }
    size_t at = etch->count++;
    for (; at > 0 && etch->heap[(at - 1) / 2].time > item.time; at = (at - 1) / 2)
        etch->heap[at] = etch->heap[(at - 1) / 2];
    etch->heap[at] = item;
}

static event pop(run *etch)
{
    const event first = etch->heap[0], last = etch->heap[--etch->count];
    size_t at = 0;
    for (size_t child = 1; child < etch->count; at = child, child = 2 * at + 1) {
        child += child + 1 < etch->count && etch->heap[child + 1].time < etch->heap[child].time;
        if (etch->heap[child].time >= last.time)
            break;
        etch->heap[at] = etch->heap[child];
    }
    etch->heap[at] = last;
    return first;
}

/* Rates only rise, so an atom's earlier entries in the heap come up after it has gone. */
static void retime(run *etch, place at, double now)
{
    reference_site *atom = site(etch, at);
    const double rate = atom->present && atom->etches ? rate_of(etch, at) : 0;
    if (rate == 0 || rate == atom->rate)
        return;
    atom->left -= (now - atom->since) * atom->rate;
    atom->since = now;
    atom->rate = rate;
    push(etch, (event){now + atom->left / rate, at});
}

static void retime_within_three_bonds(run *etch, place at, double now)
{
    for (int first = 0; first < 4; first++) {
        for (int second = 0; second < 4; second++) {
            const place two_away = bonded(bonded(at, first), second);
            retime(etch, two_away, now);
            for (int third = 0; third < 4; third++)
                retime(etch, bonded(two_away, third), now);
        }
    }
}

/* A ghost goes with the atom a whole number of cells below it. */
static void remove_atom(run *etch, place at, double now)
{
    etch->crystal.removed += reference_height(at.x) < 0;
    do {
        site(etch, at)->present = false;
        retime_within_three_bonds(etch, at, now);
        at.x += 4;
    } while (reference_height(at.x) > skin_top && reference_height(at.x) <= ghost_top);
}

/* `film` is the layer of voxels on the face, where the silicon is half a cell away. */
static bool is_covered(const float *film, int cells, int y, int z)
{
    const double u = y / 4.0 + cells / 2.0 - 0.5, v = z / 4.0 + cells / 2.0 - 0.5;
    double distance = 0;
    for (int j = (int)v; j <= (int)v + 1; j++)
        for (int i = (int)u; i <= (int)u + 1; i++)
            distance += (1 - fabs(u - i)) * (1 - fabs(v - j)) *
                        fmin(film[j % cells * cells + i % cells], 0.5);
    return distance <= 0;
}

static void lay_column(run *etch, bool covered, int y, int z, double thickness)
{
    for (int x = etch->crystal.low_x; x < etch->crystal.high_x; x++) {
        const double height = reference_height(x);
        *reference_at(&etch->crystal, x, y, z) = (reference_site){
            .present = height < 0 || height > ghost_top || covered,
            .etches = reference_is_site(x, y, z) && height > -thickness && height < skin_top,
            .left = 1};
    }
}

reference reference_etch(surfsim_wafer *wafer, const surfsim_etchant *etchant, double minutes)
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    const int cells = (int)info.cells[0], period = 4 * cells;
    run etch = {
        .crystal = {.low_x = -4 * (int)info.thickness_um - 8, .high_x = 28, .period = period},
        .etchant = etchant};
    reference *crystal = &etch.crystal;
    crystal->sites = test_malloc((size_t)((crystal->high_x - crystal->low_x) * period * period) *
                                 sizeof *crystal->sites);
    float *film = read_voxels(&wafer->layers[1].field, 0, 1);
    for (int y = 0; y < period; y++)
        for (int z = y & 1; z < period; z += 2)
            lay_column(&etch, is_covered(film, cells, y, z), y, z, info.thickness_um);
    test_free(film);
    for (int x = crystal->low_x; x < crystal->high_x; x++)
        for (int y = 0; y < period; y++)
            for (int z = y & 1; z < period; z += 2)
                retime(&etch, (place){x, y, z}, 0);

    while (etch.count > 0 && etch.heap[0].time <= minutes) {
        const event next = pop(&etch);
        if (site(&etch, next.at)->present)
            remove_atom(&etch, next.at, next.time);
    }
    test_free(etch.heap);
    return *crystal;
}
