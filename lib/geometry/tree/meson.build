sources += files(
  'assemble.c',
  'batch.c',
  'budget.c',
  'build.c',
  'exact.c',
  'frame.c',
  'level.c',
  'locate.c',
  'neighbours.c',
  'surface.c',
  'tree.c',
)
programs += files(
  '../../../cl/geometry/tree/tree_build.cl',
  '../../../cl/geometry/tree/tree_meshes.cl',
  '../../../cl/geometry/tree/tree_points.cl',
)
