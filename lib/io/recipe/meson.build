io_sources += files('fields.c', 'tree.c', 'tree_override.c', 'tree_parse.c', 'units.c')
