foreach page : ['tutorial', 'command', 'rec', 'hocl', 'linda', 'model-checking', 'citp', 'proving']
  test('docs-' + page, find_program('examples-test'), args: [tram, files('../../docs' / page + '.md')], timeout: 180)
endforeach
