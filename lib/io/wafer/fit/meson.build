io_sources += files('depth_chart.c', 'depth_table.c', 'keys.c', 'model.c', 'slice.c')
