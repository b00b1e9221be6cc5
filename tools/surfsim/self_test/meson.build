tool_sources += files(
  'findings.c',
  'isolate.c',
  'lava.c',
  'machine.c',
  'pass.c',
  'self_test.c',
  'tectonics.c',
  'tree.c',
  'wafer.c',
)
