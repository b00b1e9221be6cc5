sources += files(
  'checkpoint.c',
  'coating.c',
  'columns.c',
  'crystal.c',
  'distance_builder.c',
  'fields.c',
  'film.c',
  'flat_films.c',
  'inspect.c',
  'pieces.c',
  'reach.c',
  'resolution.c',
  'saving.c',
  'shaping.c',
  'slices.c',
  'wafer.c',
)
programs += files('../../cl/wafer/sampling.cl', '../../cl/wafer/shaping.cl')

subdir('pattern')
subdir('profile')

sources += files('surface.c')
programs += files('../../cl/wafer/surface.cl')

subdir('wet')
subdir('drie')
