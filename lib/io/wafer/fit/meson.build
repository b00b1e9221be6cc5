io_sources += files('depth_table.c')
