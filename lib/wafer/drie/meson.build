sources += files(
  'checkpoint.c',
  'cycle.c',
  'erosion.c',
  'etcher.c',
  'flux.c',
  'plan.c',
  'shape.c',
  'solid.c',
  'step.c',
  'watch.c',
)
programs += files('../../../cl/wafer/drie/drie.cl')
