sources += files('distance_builder.c')

sources += files('outline.c', 'pattern.c', 'pattern_draw.c')

sources += files('surface.c')
programs += files('../../cl/wafer/surface.cl')

subdir('wet')
