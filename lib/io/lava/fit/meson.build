io_sources += files('model.c', 'results.c', 'search.c')
