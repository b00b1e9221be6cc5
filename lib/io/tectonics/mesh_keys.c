/* A mesh from a file, and which rock each of its regions is. */
#include "core/ascii.h"
#include "io/file.h"
#include "io/tectonics/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REGIONS = 1024,
    ALL_SIDES = 63
};

typedef struct region_table {
    struct {
        double number;
        int32_t rock;    /* -1 until it is known */
    } rows[MAX_REGIONS]; /* in rising order */
    size_t count;
} region_table;

surfsim_status ssio_read_mesh_file(ssio_job *job, const ssio_node *node, ssio_tectonics_plan *plan)
{
    const char *name = "";
    SS_TRY(ssio_read_field(job->ctx, node, &(ssio_field){node->key, .text = &name}));
    char *path = ssio_path_beside(job->ctx, job->path, name);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    plan->mesh_file = node;
    const surfsim_status status = ssio_tetrahedra_read(job->ctx, path, &plan->mesh);
    free(path);
    return ssio_node_blame(job->ctx, node, status);
}

void ssio_plan_bounds(const ssio_tectonics_plan *plan, double low_m[3], double high_m[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        low_m[axis] = axis == 2 ? -plan->box.length_m[axis] : 0;
        high_m[axis] = axis == 2 ? 0 : plan->box.length_m[axis];
        for (size_t node = 0; node < plan->mesh.node_count; node++) {
            const double at_m = plan->mesh.xyz[3 * node + axis];
            low_m[axis] = node > 0 ? fmin(low_m[axis], at_m) : at_m;
            high_m[axis] = node > 0 ? fmax(high_m[axis], at_m) : at_m;
        }
    }
}

/* The first row whose number is not below this one. */
static size_t row_of(const region_table *table, double number)
{
    size_t row = 0;
    while (row < table->count && table->rows[row].number < number)
        row++;
    return row;
}

static bool has_region(const region_table *table, double number)
{
    const size_t row = row_of(table, number);
    return row < table->count && table->rows[row].number == number;
}

static const char *name_of_region(const ssio_tetrahedra *mesh, double number)
{
    for (size_t i = 0; i < mesh->region_name_count; i++)
        if (mesh->region_names[i].number == number)
            return mesh->region_names[i].name;
    return NULL;
}

static void list_regions(const ssio_tetrahedra *mesh, const region_table *table, char text[512])
{
    text[0] = '\0';
    for (size_t row = 0; row < table->count; row++) {
        const char *name = name_of_region(mesh, table->rows[row].number);
        const size_t used = strlen(text);
        ssio_format(text + used, 512 - used, "%s%.0f%s%s%s", row ? ", " : "",
                    table->rows[row].number, name ? " (" : "", name ? name : "", name ? ")" : "");
    }
}

static surfsim_status gather_regions(surfsim_context *ctx, const ssio_tectonics_plan *plan,
                                     const double *numbers, region_table *table)
{
    for (size_t i = 0; i < plan->mesh.element_count; i++) {
        if (has_region(table, numbers[i]))
            continue;
        if (table->count == MAX_REGIONS)
            return ssio_node_fail(ctx, plan->mesh_file, "%s has more than %d regions",
                                  plan->mesh_file->text, MAX_REGIONS);
        const size_t row = row_of(table, numbers[i]);
        memmove(table->rows + row + 1, table->rows + row,
                (table->count++ - row) * sizeof table->rows[0]);
        table->rows[row].number = numbers[i];
        table->rows[row].rock = -1;
    }
    return SURFSIM_OK;
}

/* `node` is a region's number or name, or a list of them. */
static surfsim_status assign(surfsim_context *ctx, const ssio_tectonics_plan *plan,
                             const ssio_node *node, int32_t rock, region_table *table)
{
    if (node->kind == SSIO_NODE_LIST) {
        for (const ssio_node *item = node->first; item; item = item->next)
            SS_TRY(assign(ctx, plan, item, rock, table));
        return SURFSIM_OK;
    }
    const char *text = "";
    SS_TRY(ssio_read_field(ctx, node, &(ssio_field){"a region", .text = &text}));
    double number = NAN;
    for (size_t i = 0; i < plan->mesh.region_name_count; i++)
        if (strcmp(plan->mesh.region_names[i].name, text) == 0)
            number = plan->mesh.region_names[i].number;
    if ((isnan(number) && !ssio_parse_number(text, NULL, &number)) || !has_region(table, number)) {
        char regions[512];
        list_regions(&plan->mesh, table, regions);
        return ssio_node_fail(ctx, node, "%s has no region \"%.80s\"; it has %s",
                              plan->mesh_file->text, text, regions);
    }
    int32_t *slot = &table->rows[row_of(table, number)].rock;
    if (*slot >= 0)
        return ssio_node_fail(ctx, node, "region %.80s is %s already", text,
                              plan->rock_names[*slot]);
    *slot = rock;
    return SURFSIM_OK;
}

/* `counts_rocks` says that a region's number is that of its rock. */
static void assign_the_rest(ssio_job *job, const ssio_tectonics_plan *plan, bool counts_rocks,
                            region_table *table)
{
    /* Gmsh cannot number a region 0. */
    const bool counts_from_one = plan->is_cfg && plan->rock_count > 1 &&
                                 !plan->mesh.fields[SSIO_TET_MATERIAL] && !has_region(table, 0) &&
                                 has_region(table, (double)plan->rock_count);
    if (counts_from_one)
        ssio_warn_at(job, plan->mesh_file, "the regions count from 1, so region 1 is material 0");
    for (size_t row = 0; row < table->count; row++) {
        const char *name = name_of_region(&plan->mesh, table->rows[row].number);
        const double index = table->rows[row].number - counts_from_one;
        int32_t *rock = &table->rows[row].rock;
        for (size_t i = 0; *rock < 0 && i < plan->rock_count; i++)
            if ((name && ss_alike(name, plan->rock_names[i])) ||
                (counts_rocks && index == (double)i) || plan->rock_count == 1)
                *rock = (int32_t)i;
    }
}

static surfsim_status find_rocks(ssio_job *job, const ssio_node *regions, region_table *table,
                                 ssio_tectonics_plan *plan)
{
    surfsim_context *ctx = job->ctx;
    const double *materials = plan->mesh.fields[SSIO_TET_MATERIAL];
    const double *numbers = materials ? materials : plan->mesh.fields[SSIO_TET_REGION];
    if (regions && (!numbers || plan->layer_count > 0))
        return ssio_node_fail(ctx, regions, "%s",
                              numbers ? "give regions or layers, not both"
                                      : "the mesh has no regions; place the rocks with layers");
    if (!numbers || plan->layer_count > 0)
        return SURFSIM_OK;
    SS_TRY(gather_regions(ctx, plan, numbers, table));
    for (const ssio_node *entry = regions ? regions->first : NULL; entry; entry = entry->next) {
        int32_t rock = 0;
        SS_TRY(ssio_find_rock(ctx, plan, entry, entry->key, &rock));
        SS_TRY(assign(ctx, plan, entry, rock, table));
    }
    assign_the_rest(job, plan, !regions && (materials || plan->is_cfg), table);
    SS_TRY(SSIO_ALLOC(ctx, plan->mesh_rocks, plan->mesh.element_count));
    for (size_t i = 0; i < plan->mesh.element_count; i++) {
        const int32_t rock = table->rows[row_of(table, numbers[i])].rock;
        plan->mesh_rocks[i] = (uint32_t)rock;
        if (rock >= 0)
            continue;
        char all[512];
        list_regions(&plan->mesh, table, all);
        return ssio_node_fail(
            ctx, regions ? regions : plan->mesh_file, "%s has the regions %s, and %.0f is no %s",
            plan->mesh_file->text, all, numbers[i],
            plan->is_cfg ? "material; they count from 0, up to mat.num_materials"
                         : "rock; give mesh.regions, such as {crust: 1, mantle: [2, 3]}");
    }
    return SURFSIM_OK;
}

static surfsim_status copy_boundary(surfsim_context *ctx, ssio_tectonics_plan *plan)
{
    const double *bits = plan->mesh.fields[SSIO_TET_BOUNDARY];
    if (!bits)
        return SURFSIM_OK;
    SS_TRY(SSIO_ALLOC(ctx, plan->mesh_boundary, plan->mesh.node_count));
    for (size_t node = 0; node < plan->mesh.node_count; node++) {
        if (bits[node] < 0 || bits[node] > ALL_SIDES)
            return ssio_node_fail(ctx, plan->mesh_file,
                                  "%s has a boundary of %.0f; it must be a sum of 1 (x0), 2 (x1), "
                                  "4 (y0), 8 (y1), 16 (bottom) and 32 (top)",
                                  plan->mesh_file->text, bits[node]);
        plan->mesh_boundary[node] = (uint32_t)bits[node];
    }
    return SURFSIM_OK;
}

surfsim_status ssio_settle_mesh(ssio_job *job, const ssio_node *regions, ssio_tectonics_plan *plan)
{
    double low_m[3], high_m[3];
    ssio_plan_bounds(plan, low_m, high_m);
    if (plan->model.gravity_m_per_s2 > 0 && low_m[2] >= 0)
        return ssio_node_fail(job->ctx, plan->mesh_file,
                              "%s lies from z = %g to %g m; under gravity the ground must be near "
                              "z = 0, and the rock below it%s",
                              plan->mesh_file->text, low_m[2], high_m[2],
                              plan->is_cfg ? "" : ": shift it with mesh.offset");
    if (plan->weak_zone_count > 0 && plan->mesh.fields[SSIO_TET_PLASTIC_STRAIN])
        ssio_warn_at(job, plan->mesh_file, "the file's plastic_strain replaces the weak zones");
    if (ssio_node_find(plan->root, "geotherm") && plan->mesh.fields[SSIO_TET_TEMPERATURE])
        ssio_warn_at(job, plan->mesh_file, "the file's temperature replaces the geotherm");
    region_table table = {.count = 0};
    SS_TRY(find_rocks(job, regions, &table, plan));
    return copy_boundary(job->ctx, plan);
}
