sources += files(
  'cube_cases.c',
  'decimate.c',
  'fan.c',
  'fan_clearance.c',
  'half_edges.c',
  'mesh.c',
  'tolerance.c',
  'triangle.c',
  'triangle_tree.c',
  'weld.c',
)
