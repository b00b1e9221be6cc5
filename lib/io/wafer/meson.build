io_sources += files(
  'mask_step.c',
  'output_keys.c',
  'outputs.c',
  'plan.c',
  'run.c',
  'wet_etch_step.c',
  'window.c',
)
subdir('fit')
