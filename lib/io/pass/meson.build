io_sources += files(
  'array.c',
  'keys.c',
  'npy.c',
  'open.c',
  'origins.c',
  'origins_page.c',
  'results.c',
  'run_files.c',
  'setup.c',
  'steps.c',
  'stored.c',
)
