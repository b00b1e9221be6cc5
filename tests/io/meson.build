examples_folder = meson.project_source_root() / 'examples'

foreach name : ['files', 'tree', 'api']
  host_tests += {
    'io-' + name: executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: '-DEXAMPLES="@0@"'.format(examples_folder),
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach

foreach name : ['bad_input', 'command', 'cutaway', 'dry_steps', 'examples', 'results']
  test(
    'tool-' + name,
    python,
    args: ['-B', files('test_' + name + '.py')],
    env: {'SURFSIM': surfsim_tool.full_path(), 'ETCH_MASK': etch_mask_example.full_path()},
    depends: [surfsim_tool, etch_mask_example],
    suite: 'host',
    timeout: 600,
  )
endforeach
