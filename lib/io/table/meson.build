io_sources += files('cells.c', 'csv.c', 'date.c', 'header.c')
