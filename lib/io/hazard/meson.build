io_sources += files('plan.c', 'results.c', 'run.c', 'tally.c', 'vent_grid.c', 'vents.c')
