flows = declare_dependency(
  link_with: static_library('test-flows', 'flows.c', dependencies: etching),
  dependencies: etching,
)

foreach name : ['deposit', 'handover', 'mixed', 'resolution', 'skin', 'slice']
  kernel_tests += {
    'flows-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: flows),
  }
endforeach
