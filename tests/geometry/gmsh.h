/* Running Gmsh on a mesh file, in a folder that the test may fill. */
#ifndef TEST_GMSH_H
#define TEST_GMSH_H

/* Group fixtures that do what test_setup and test_teardown do too. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

void skip_without_gmsh(void);
/* The volume of the tetrahedra that the script of docs/wafer-results.md puts in the surface. Fails
 * if Gmsh reports an error or a tetrahedron is inside out. */
double gmsh_filled_volume(const char *path);
/* The same, with the lines that remesh the facets. */
double gmsh_remeshed_volume(const char *path);

#endif
