sources += files('distance_builder.c')

sources += files('outline.c', 'pattern.c', 'pattern_draw.c')

subdir('wet')
