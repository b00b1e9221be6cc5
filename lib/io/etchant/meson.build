io_sources += files('cells.c', 'header.c', 'rates_file.c', 'read.c', 'write.c')
