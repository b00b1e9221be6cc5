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
  'surface.c',
  'wafer.c',
)
programs += files('../../cl/wafer/fields.cl')

subdir('drie')
subdir('pattern')
subdir('profile')
subdir('wet')
