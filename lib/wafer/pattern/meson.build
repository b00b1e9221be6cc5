sources += files(
  'bias.c',
  'create.c',
  'draw.c',
  'floor.c',
  'join.c',
  'measure.c',
  'narrow.c',
  'outline.c',
  'segment_map.c',
  'survey.c',
  'sweep.c',
  'underetch.c',
)
