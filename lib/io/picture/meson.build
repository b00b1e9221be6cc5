io_sources += files(
  'canvas.c',
  'chart.c',
  'font.c',
  'glyphs.c',
  'map_classes.c',
  'map_picture.c',
  'map_relief.c',
  'wafer_details.c',
  'wafer_layout.c',
  'wafer_panels.c',
  'wafer_picture.c',
  'wafer_scene.c',
)
