sources += files(
  'cube_cases.c',
  'decimate.c',
  'editor.c',
  'fan.c',
  'fan_clearance.c',
  'half_edges.c',
  'mesh.c',
  'pace.c',
  'settle.c',
  'tolerance.c',
  'triangle.c',
  'triangle_tree.c',
  'weld.c',
)

subdir('compare')
subdir('poisson')
subdir('render')
subdir('tree')
