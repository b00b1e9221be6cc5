sources += files(
  'batch.c',
  'checkpoint.c',
  'eruption.c',
  'fields.c',
  'ground.c',
  'lava.c',
  'model.c',
  'seed.c',
  'slots.c',
  'steps.c',
)
programs += files('../../cl/lava/lava.cl')
