tool_sources += files('findings.c', 'isolate.c', 'machine.c', 'self_test.c')
tool_sources += files('lava.c', 'pass.c', 'tectonics.c', 'tree.c', 'wafer.c')
