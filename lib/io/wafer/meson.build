io_sources += files(
  'bosch_keys.c',
  'bosch_step.c',
  'default_resolution.c',
  'mask_step.c',
  'materials.c',
  'measurements.c',
  'meshes.c',
  'output_keys.c',
  'outputs.c',
  'plain_etch_step.c',
  'plan.c',
  'run.c',
  'wet_etch_step.c',
  'window.c',
)
subdir('fit')
