foreach name : ['bad_input', 'events', 'examples', 'results', 'sciara']
  test(
    'lava-recipe-' + name,
    python,
    args: ['-B', files('test_' + name + '.py')],
    env: {
      'SURFSIM': surfsim_tool.full_path(),
      'LAVA_FLOW': lava_flow_example.full_path(),
      'READS_TIFF': libtiff.found().to_string(),
      'PYTHONPATH': [meson.current_source_dir() / '../io', meson.current_source_dir() / '../hazard'],
    },
    depends: [surfsim_tool, lava_flow_example],
    suite: 'host',
    timeout: 600,
  )
endforeach

host_tests += {
  'lava-recipe-rates': executable(
    'test_rates',
    'test_rates.c',
    dependencies: [test_support, surfsim_io_internal_dep],
  ),
}
