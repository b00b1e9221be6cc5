foreach name : ['command', 'recipes']
  test(
    'pass-' + name,
    python,
    args: ['-B', files('test_' + name + '.py')],
    env: {
      'SURFSIM': surfsim_tool.full_path(),
      'PYTHONPATH': [
        meson.current_source_dir() / '../io',
        meson.current_source_dir() / '../hazard',
        meson.current_source_dir() / '../lava_recipe',
      ],
    },
    depends: surfsim_tool,
    suite: 'host',
    timeout: 600,
  )
endforeach

oclgrind_tests += {
  'pass-fields': executable('test_fields', 'test_fields.c', dependencies: test_support),
}
