sources += files('automaton.c', 'lattice.c', 'leg.c', 'plan.c', 'step.c', 'through.c')
programs += files('../../../cl/wafer/wet/automaton.cl')

subdir('etchant')
