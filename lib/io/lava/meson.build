io_sources += files(
  'barriers.c',
  'checkpoint.c',
  'keys.c',
  'mapped_flow.c',
  'parameters.c',
  'plan.c',
  'rates.c',
  'rates_file.c',
  'results.c',
  'run.c',
  'sciara.c',
  'setting.c',
  'shapes.c',
  'summary.c',
  'vents.c',
)
subdir('fit')
