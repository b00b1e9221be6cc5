tree_models = static_library('tree-models', 'models.c', dependencies: test_support)
oclgrind_tests += {
  'kd_tree': executable(
    'test_kd_tree',
    ['test_kd_tree.c', 'building.c', 'plain.c', 'points.c', 'surfaces.c', 'transfer.c'],
    embed.process('probe.cl'),
    link_with: tree_models,
    dependencies: test_support,
  ),
}
test(
  'kd_tree',
  find_program('same_digest.sh'),
  args: executable('tree_digest', 'digest.c', link_with: tree_models, dependencies: test_support),
  suite: 'same-bits',
  timeout: 600,
)
