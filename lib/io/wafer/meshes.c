/* A mesh file for each material of a wafer. */
#include "core/ascii.h"
#include "io/wafer/results.h"

#include <stdlib.h>
#include <string.h>

enum {
    STEM_BYTES = sizeof((surfsim_layer_info *)NULL)->material + 24
};

typedef struct material {
    const ssio_body *body;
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
    make_safe(m->body->layer.material, m->stem);
    const size_t length = strlen(m->stem);
    size_t copy = 1;
    for (size_t other = 0; other < index; other++)
        if (ss_alike(materials[other].stem, m->stem))
            ssio_format(m->stem + length, sizeof m->stem - length, "-%zu", ++copy);
}

static surfsim_status write_mesh(surfsim_context *ctx, const char *path, const void *content)
{
    surfsim_mesh_write_params params;
    surfsim_mesh_write_params_init(&params, sizeof params);
    params.comment = "lengths in micrometres";
    return surfsim_mesh_write(ctx, content, path, &params);
}

static surfsim_status write_files(ssio_wafer_run *run, const char *stem, const surfsim_mesh *mesh)
{
    for (int is_stl = 0; is_stl <= run->plan->output.wants_stl; is_stl++) {
        char name[STEM_BYTES + 4];
        ssio_format(name, sizeof name, "%s.%s", stem, is_stl ? "stl" : "ply");
        SS_TRY(ssio_job_write(run->job, name, write_mesh, mesh));
    }
    return SURFSIM_OK;
}

static surfsim_status write_material(ssio_wafer_run *run, material *m, bool is_silicon)
{
    surfsim_mesh_vertices(m->body->mesh, &m->vertex_count);
    surfsim_mesh_triangles(m->body->mesh, &m->triangle_count);
    if (m->triangle_count == 0 && is_silicon)
        ssio_warn(run->job->ctx, "no silicon is left in the window, so the mesh is empty");
    m->has_file = m->triangle_count > 0 || is_silicon;
    return m->has_file ? write_files(run, m->stem, m->body->mesh) : SURFSIM_OK;
}

static void summarise(ssio_json *json, const material *materials, size_t count)
{
    ssio_json_open(json, "meshes", '[');
    for (const material *m = materials; m < materials + count; m++) {
        char name[STEM_BYTES + 4];
        ssio_format(name, sizeof name, "%s.ply", m->stem);
        ssio_json_open(json, NULL, '{');
        ssio_json_text(json, "material", m->body->layer.material);
        ssio_json_text(json, "file", m->has_file ? name : NULL);
        ssio_json_count(json, "vertices", m->vertex_count);
        ssio_json_count(json, "triangles", m->triangle_count);
        ssio_json_flag(json, "thickened", m->body->is_thickened);
        ssio_json_close(json, '}');
    }
    ssio_json_close(json, ']');
}

surfsim_status ssio_write_meshes(ssio_wafer_run *run, const ssio_bodies *bodies)
{
    material *materials;
    SS_TRY(SSIO_ALLOC(run->job->ctx, materials, bodies->count));
    surfsim_status status = SURFSIM_OK;
    for (size_t i = 0; i < bodies->count && status == SURFSIM_OK; i++) {
        materials[i].body = &bodies->items[i];
        name_files(materials, i);
        status = write_material(run, &materials[i], i == 0);
    }
    if (status == SURFSIM_OK)
        summarise(&run->job->results, materials, bodies->count);
    free(materials);
    return status;
}
