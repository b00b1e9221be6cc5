sources += files(
  'camera.c',
  'cap.c',
  'cut.c',
  'facets.c',
  'flux_map.c',
  'photons.c',
  'render.c',
  'scene.c',
  'upload.c',
)
programs += files('../../../cl/geometry/render/render.cl')
