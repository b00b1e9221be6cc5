sources += files(
  'contour.c',
  'facing.c',
  'octree.c',
  'orient.c',
  'params.c',
  'patches.c',
  'prepare.c',
  'reconstruct.c',
  'relief.c',
  'samples.c',
  'solve.c',
)
programs += files('../../../cl/geometry/poisson/poisson.cl')
