/* Running Gmsh on a mesh file, in a folder that the test may fill. */
#ifndef TEST_GMSH_H
#define TEST_GMSH_H

void skip_without_gmsh(void);
/* The volume of the tetrahedra that the script of docs/wafer-results.md puts in the surface. Fails
 * if Gmsh reports an error or a tetrahedron is inside out. */
double gmsh_filled_volume(const char *path);
/* The same, with the lines that remesh the facets. */
double gmsh_remeshed_volume(const char *path);

#endif
