run_cases = find_program('run')
foreach mode : ['alone', 'interpreted', 'ranks']
  test('cases-' + mode, run_cases, args: [tram, mode], timeout: 300)
endforeach

examples = []
foreach name : ['fibonacci.cafe', 'huffman.obj', 'mutex.cafe', 'primes.cafe', 'reverse.cafe']
  examples += files('../../specs' / name)
endforeach
test('examples', run_cases, args: [tram, 'alone', examples], timeout: 120)
