io_sources += files('array.c', 'keys.c', 'npy.c', 'open.c', 'origins.c', 'origins_page.c')
io_sources += files('results.c', 'run_files.c', 'setup.c', 'steps.c')
io_sources += files('stored.c')
