test('abi', python, args: ['-B', files('test_abi.py')], suite: 'interface', timeout: 120)
