io_sources += files('checkpoint.c', 'container.c', 'inputs.c', 'state.c')
