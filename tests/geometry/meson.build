mesh_support = declare_dependency(
  link_with: static_library(
    'mesh-support',
    ['mesh_checks.c', 'solids.c'],
    dependencies: test_support,
  ),
  dependencies: test_support,
)

oclgrind_tests += {
  'isosurface': executable('test_isosurface', 'test_isosurface.c', dependencies: mesh_support),
}
