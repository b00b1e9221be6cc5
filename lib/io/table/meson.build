io_sources += files('cells.c', 'csv.c', 'header.c')
