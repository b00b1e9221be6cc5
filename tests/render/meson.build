stage = declare_dependency(
  link_with: static_library('test-stage', 'plain.c', 'stage.c', dependencies: test_support),
  dependencies: test_support,
)

host_tests += {'render-scene': executable('test_scene', 'test_scene.c', dependencies: stage)}
kernel_tests += {
  'render-photons': executable('test_photons', 'test_photons.c', dependencies: stage),
  'render-pictures': executable('test_pictures', 'test_pictures.c', dependencies: stage),
}
oclgrind_tests += {
  'render-small_scene': executable('test_small_scene', 'test_small_scene.c', dependencies: stage),
}
