subdir('compare')
sources += files(
  'cube_cases.c',
  'decimate.c',
  'editor.c',
  'fan.c',
  'fan_clearance.c',
  'half_edges.c',
  'mesh.c',
  'settle.c',
  'tolerance.c',
  'triangle.c',
  'triangle_tree.c',
  'weld.c',
)
subdir('tree')
subdir('render')
subdir('poisson')
