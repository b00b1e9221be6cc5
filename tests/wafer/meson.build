etching = declare_dependency(
  link_with: static_library('test-etching', 'etching.c', 'reference.c', dependencies: test_support),
  dependencies: test_support,
)

foreach name : ['flows', 'known_shapes', 'plane_rates']
  accuracy_tests += {
    'wafer-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: etching),
  }
endforeach
foreach name : ['automaton', 'random_flows', 'state']
  kernel_tests += {
    'wafer-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: etching),
  }
endforeach
foreach name : ['distance', 'small_etch']
  oclgrind_tests += {
    'wafer-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: etching),
  }
endforeach
