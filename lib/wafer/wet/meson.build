sources += files(
  'automaton.c',
  'checkpoint.c',
  'lattice.c',
  'leg.c',
  'plan.c',
  'pools.c',
  'restore.c',
  'skin.c',
  'snapshot.c',
  'step.c',
  'through.c',
)
programs += files('../../../cl/wafer/wet/automaton.cl')

subdir('etchant')
