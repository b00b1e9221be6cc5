sources += files(
  'bath_sites.c',
  'baths.c',
  'corner.c',
  'etchant.c',
  'fit.c',
  'linear_programme.c',
  'planes.c',
  'preset.c',
  'site_table.c',
  'targets.c',
  'undercut.c',
  'wave.c',
)
