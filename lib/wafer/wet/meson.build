sources += files('automaton.c', 'lattice.c', 'leg.c', 'plan.c', 'skin.c', 'step.c', 'through.c')
programs += files('../../../cl/wafer/wet/automaton.cl')

subdir('etchant')
