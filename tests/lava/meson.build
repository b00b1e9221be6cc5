lava_flow = declare_dependency(
  link_with: static_library('test-lava', 'flow.c', 'plain.c', dependencies: test_support),
  dependencies: test_support,
)

oclgrind_tests += {
  'lava-rule': executable('test_rule', 'test_rule.c', dependencies: lava_flow),
  'lava-spread': executable('test_spread', 'test_spread.c', dependencies: lava_flow),
}
kernel_tests += {
  'lava-state': executable('test_state', 'test_state.c', dependencies: lava_flow),
  'lava-changes': executable('test_changes', 'test_changes.c', dependencies: lava_flow),
}
host_tests += {
  'lava-input': executable('test_input', 'test_input.c', dependencies: lava_flow),
}
accuracy_tests += {
  'lava-etna': executable(
    'test_etna',
    'test_etna.c',
    c_args: '-DDEFAULT_DATA="@0@/../shared/data"'.format(meson.project_source_root()),
    dependencies: [lava_flow, dependency('zlib')],
  ),
}
