carving = declare_dependency(
  link_with: static_library('test-carving', 'carving.c', dependencies: etching),
  dependencies: etching,
)

foreach name : ['cuts', 'etched', 'walls']
  host_tests += {
    'profile-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: carving),
  }
endforeach
