/* Prints a mesh of tetrahedra as it was read: a line of numbers for each of its arrays. */
#include "io/tetrahedra/tetrahedra.h"

#include <stdio.h>

static void print_numbers(const char *name, const double *values, size_t count)
{
    fputs(name, stdout);
    for (size_t i = 0; i < count; i++)
        printf(" %.17g", values[i]);
    putchar('\n');
}

static void print_mesh(const ssio_tetrahedra *mesh)
{
    print_numbers("xyz", mesh->xyz, 3 * mesh->node_count);
    fputs("corners", stdout);
    for (size_t i = 0; i < 4 * mesh->element_count; i++)
        printf(" %u", mesh->corners[i]);
    putchar('\n');
    for (int i = 0; i < SSIO_TET_FIELD_COUNT; i++) {
        const ssio_tet_field_info *field = &ssio_tet_fields[i];
        if (mesh->fields[i])
            print_numbers(field->name, mesh->fields[i],
                          field->components *
                              (field->on_nodes ? mesh->node_count : mesh->element_count));
    }
    for (size_t i = 0; i < mesh->region_name_count; i++)
        printf("name:%s %g\n", mesh->region_names[i].name, mesh->region_names[i].number);
}

static void warn(void *user, const char *text)
{
    fprintf(user, "warning: %s\n", text);
}

int main(int argc, char **argv)
{
    const surfsim_context_params params = {.size = sizeof params, .warning = warn, .user = stderr};
    surfsim_context *ctx;
    if (argc != 2 || surfsim_context_create(&params, &ctx) != SURFSIM_OK)
        return 1;
    ssio_tetrahedra mesh;
    const surfsim_status status = ssio_tetrahedra_read(ctx, argv[1], &mesh);
    if (status == SURFSIM_OK)
        print_mesh(&mesh);
    else
        fprintf(stderr, "%s\n", surfsim_context_message(ctx));
    ssio_tetrahedra_release(&mesh);
    surfsim_context_destroy(ctx);
    return status == SURFSIM_OK ? 0 : status == SURFSIM_ERR_ARGUMENT ? 2 : 1;
}
