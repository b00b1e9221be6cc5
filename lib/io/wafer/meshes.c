/* A mesh file for each material of a wafer. */
#include "io/wafer/results.h"
#include "io/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    STEM_BYTES = sizeof((surfsim_layer_info *)NULL)->material + 24
};

typedef struct material {
    surfsim_layer_info layer; /* its first */
    bool is_thickened;
    char stem[STEM_BYTES]; /* of its files' names */
    bool has_file;
    size_t vertex_count, triangle_count;
} material;

/* Keeps ASCII letters and digits, which every file system and shell takes as they are. */
static void make_safe(const char *name, char *stem)
{
    size_t length = 0;
    for (; *name; name++) {
        const char c = *name;
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'))
            stem[length++] = c;
        else if (length == 0 || stem[length - 1] != '_')
            stem[length++] = '_';
    }
    stem[length] = '\0';
}

static void name_files(material *materials, size_t index)
{
    material *m = &materials[index];
    make_safe(m->layer.material, m->stem);
    const size_t length = strlen(m->stem);
    size_t copy = 1;
    for (size_t other = 0; other < index; other++)
        if (ssio_same_word(materials[other].stem, m->stem))
            ssio_format(m->stem + length, sizeof m->stem - length, "-%zu", ++copy);
}

/* Silicon comes first. */
static surfsim_status list_materials(const surfsim_wafer *wafer, const surfsim_wafer_info *info,
                                     material *materials, size_t *count)
{
    for (size_t i = 0; i < info->layer_count; i++) {
        surfsim_layer_info layer = {.size = sizeof layer};
        SSIO_TRY(surfsim_wafer_layer(wafer, i, &layer));
        size_t at = 0;
        while (at < *count && !ssio_same_word(materials[at].layer.material, layer.material))
            at++;
        if (at == *count) {
            materials[(*count)++].layer = layer;
            name_files(materials, at);
        }
        materials[at].is_thickened |=
            layer.stored_um > layer.thickness_um + 0.1 * info->resolution_um;
    }
    return SURFSIM_OK;
}

static surfsim_status write_mesh(surfsim_context *ctx, const char *path, const void *content)
{
    surfsim_mesh_write_params params;
    surfsim_mesh_write_params_init(&params, sizeof params);
    params.comment = "lengths in micrometres";
    return surfsim_mesh_write_with(ctx, content, path, &params);
}

static surfsim_status write_files(ssio_wafer_run *run, const char *stem, const surfsim_mesh *mesh)
{
    for (int is_stl = 0; is_stl <= run->plan->output.wants_stl; is_stl++) {
        char name[STEM_BYTES + 4];
        ssio_format(name, sizeof name, "%s.%s", stem, is_stl ? "stl" : "ply");
        SSIO_TRY(ssio_job_write(run->job, name, write_mesh, mesh));
    }
    return SURFSIM_OK;
}

static surfsim_status mesh_material(ssio_wafer_run *run, material *m, bool is_silicon)
{
    surfsim_context *ctx = run->job->ctx;
    const ssio_output_keys *keys = &run->plan->output;
    surfsim_mesh *mesh;
    surfsim_status status = surfsim_wafer_mesh(run->wafer, m->layer.material, &keys->mesh, &mesh);
    /* A budget that suits the silicon may be too small for a film with more holes. */
    if (status == SURFSIM_ERR_ARGUMENT && !is_silicon) {
        ssio_warn(ctx, "the %s has no mesh: %s", m->layer.material, surfsim_context_message(ctx));
        return SURFSIM_OK;
    }
    SSIO_TRY(ssio_node_blame(ctx, keys->node, status));
    surfsim_mesh_vertices(mesh, &m->vertex_count);
    surfsim_mesh_triangles(mesh, &m->triangle_count);
    if (m->triangle_count == 0 && is_silicon)
        ssio_warn(ctx, "no silicon is left in the window, so the mesh is empty");
    m->has_file = m->triangle_count > 0 || is_silicon;
    if (m->has_file)
        status = write_files(run, m->stem, mesh);
    surfsim_mesh_destroy(mesh);
    return status;
}

static void summarise_size(ssio_json *json, const material *m)
{
    ssio_json_count(json, "vertices", m->vertex_count);
    ssio_json_count(json, "triangles", m->triangle_count);
}

static void summarise(ssio_json *json, const material *materials, size_t count)
{
    ssio_json_open(json, "mesh", '{');
    summarise_size(json, &materials[0]);
    ssio_json_close(json, '}');
    ssio_json_open(json, "meshes", '[');
    for (const material *m = materials; m < materials + count; m++) {
        char name[STEM_BYTES + 4];
        ssio_format(name, sizeof name, "%s.ply", m->stem);
        ssio_json_open(json, NULL, '{');
        ssio_json_text(json, "material", m->layer.material);
        ssio_json_text(json, "file", m->has_file ? name : NULL);
        summarise_size(json, m);
        ssio_json_flag(json, "thickened", m->is_thickened);
        ssio_json_close(json, '}');
    }
    ssio_json_close(json, ']');
}

surfsim_status ssio_write_meshes(ssio_wafer_run *run)
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(run->wafer, &info);
    material *materials;
    size_t count = 0;
    SSIO_TRY(SSIO_ALLOC(run->job->ctx, materials, info.layer_count));
    surfsim_status status = list_materials(run->wafer, &info, materials, &count);
    for (size_t i = 0; i < count && status == SURFSIM_OK; i++)
        status = mesh_material(run, &materials[i], i == 0);
    if (status == SURFSIM_OK)
        summarise(&run->job->results, materials, count);
    free(materials);
    return status;
}
