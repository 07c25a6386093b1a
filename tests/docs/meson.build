foreach page : ['tutorial', 'command', 'rec', 'hocl', 'model-checking', 'citp', 'proving']
  test('docs-' + page, find_program('examples-test'), args: [tram, files('../../docs' / page + '.md')], timeout: 180)
endforeach
