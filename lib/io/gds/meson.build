io_sources += files('cells.c', 'flatten.c', 'layers.c', 'parse.c', 'path.c', 'read.c')
