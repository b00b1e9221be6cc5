sources += files(
  'advance.c',
  'checkpoint.c',
  'defaults.c',
  'engine.c',
  'faces.c',
  'fields.c',
  'geotherm.c',
  'grid.c',
  'order.c',
  'plan.c',
  'rules.c',
  'setting.c',
  'snapshot.c',
  'snapshot_check.c',
  'start.c',
  'surface_markers.c',
  'tectonics.c',
  'totals.c',
  'upload.c',
  'weak_zones.c',
)
programs += files('../../cl/tectonics/tectonics.cl')
subdir('remesh')
