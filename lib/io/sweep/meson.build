io_sources += files('axes.c', 'cases.c', 'flatten.c', 'sweep.c', 'table.c')
