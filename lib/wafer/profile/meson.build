sources += files('chord.c', 'measure.c', 'profile.c', 'scallops.c', 'section.c', 'wall.c')
