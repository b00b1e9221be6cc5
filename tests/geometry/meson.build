mesh_support = declare_dependency(
  link_with: static_library(
    'mesh-support',
    ['gmsh.c', 'mesh_checks.c', 'solids.c'],
    dependencies: test_support,
  ),
  dependencies: test_support,
)

oclgrind_tests += {
  'isosurface': executable('test_isosurface', 'test_isosurface.c', dependencies: mesh_support),
}
host_tests += {
  'decimate': executable('test_decimate', 'test_decimate.c', dependencies: mesh_support),
  'triangle_tree': executable('test_triangle_tree', 'test_triangle_tree.c', dependencies: test_support),
  'mesh_file': executable(
    'test_mesh_file',
    'test_mesh_file.c',
    dependencies: [mesh_support, surfsim_io_internal_dep],
  ),
}

test(
  'example_meshes',
  executable(
    'test_example_meshes',
    'test_example_meshes.c',
    dependencies: [mesh_support, surfsim_io_internal_dep],
  ),
  env: {'SURFSIM': surfsim_tool.full_path(), 'EXAMPLES': meson.project_source_root() / 'examples'},
  depends: surfsim_tool,
  suite: 'host',
  timeout: 300,
)
