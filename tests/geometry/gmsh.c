#include "gmsh.h"

#include "geometry/vec3.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    GMSH_TETRAHEDRON = 4,
    LINE_NUMBERS = 16
};

void skip_without_gmsh(void)
{
    if (system("command -v gmsh >/dev/null") == 0)
        return;
    print_message("gmsh is not installed, so no mesh is filled with tetrahedra\n");
    skip();
}

/* Gives how many numbers the next line holds. */
static int read_numbers(FILE *file, double numbers[LINE_NUMBERS])
{
    char line[512];
    assert_non_null(fgets(line, sizeof line, file));
    int count = 0;
    for (char *at = line, *end; count < LINE_NUMBERS; at = end, count++) {
        numbers[count] = strtod(at, &end);
        if (end == at)
            break;
    }
    return count;
}

/* Skips to a section of the file, and gives the number of its entries. */
static size_t open_section(FILE *file, const char *heading)
{
    char line[512];
    do
        assert_non_null(fgets(line, sizeof line, file));
    while (strcmp(line, heading) != 0);
    double numbers[LINE_NUMBERS];
    assert_int_equal(read_numbers(file, numbers), 1);
    return (size_t)numbers[0];
}

static double volume_in(FILE *file)
{
    double numbers[LINE_NUMBERS] = {0};
    const size_t node_count = open_section(file, "$Nodes\n");
    ss_vec3 *nodes = test_calloc(node_count + 1, sizeof *nodes);
    for (size_t node = 1; node <= node_count; node++) {
        assert_int_equal(read_numbers(file, numbers), 4);
        assert_int_equal((size_t)numbers[0], node);
        nodes[node] = (ss_vec3){numbers[1], numbers[2], numbers[3]};
    }
    double volume = 0;
    for (size_t left = open_section(file, "$Elements\n"); left > 0; left--) {
        const int count = read_numbers(file, numbers);
        if (numbers[1] != GMSH_TETRAHEDRON || count < 4)
            continue;
        ss_vec3 at[4];
        for (int corner = 0; corner < 4; corner++)
            at[corner] = nodes[(size_t)numbers[count - 4 + corner]];
        const double part = ss_dot(ss_area_normal(at[0], at[1], at[2]), ss_sub(at[3], at[0])) / 6;
        assert_true(part > 0);
        volume += part;
    }
    test_free(nodes);
    return volume;
}

static double run_script(const char *path, const char *after_merge)
{
    FILE *script = fopen("fill.geo", "w");
    assert_non_null(script);
    fprintf(script, "Merge \"%s\";\n%sSurface Loop(1) = Surface{:};\nVolume(1) = {1};\n", path,
            after_merge);
    assert_int_equal(fclose(script), 0);
    remove("fill.msh");
    assert_int_equal(system("gmsh -3 fill.geo -format msh2 -o fill.msh >fill.log 2>&1 && "
                            "! grep Error fill.log || { cat fill.log; false; }"),
                     0);
    FILE *filled = fopen("fill.msh", "r");
    assert_non_null(filled);
    const double volume = volume_in(filled);
    fclose(filled);
    return volume;
}

double gmsh_filled_volume(const char *path)
{
    return run_script(path, "");
}

double gmsh_remeshed_volume(const char *path)
{
    return run_script(path,
                      "ClassifySurfaces{0, 1, 0, 0};\nCreateGeometry;\nMesh.MeshSizeMax = 20;\n");
}
