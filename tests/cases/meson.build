run_cases = find_program('run')
foreach mode : ['alone', 'interpreted', 'ranks']
  test('cases-' + mode, run_cases, args: [tram, mode], timeout: 300)
endforeach

test('random-ltl', find_program('../../scripts/check-ltl'), args: ['1', '500', tram, '--interpret'], timeout: 120)
test('random-citp', find_program('../../scripts/check-citp'), args: ['1', '400', tram, '--interpret'], timeout: 240)
test('random-advice', find_program('../../scripts/check-advice'), args: ['1', '300', tram], timeout: 120)

check_hocl = find_program('../../scripts/check-hocl')
test('random-hocl', check_hocl, args: ['1', '300', tram, '--interpret'], timeout: 120)

examples = files('../../specs/farm.hocl', '../../specs/islands.hocl', '../../specs/survey.hocl')
foreach name : ['alternating-bit.cafe', 'fibonacci.cafe', 'huffman.obj', 'mutex.cafe', 'primes.cafe', 'reverse.cafe']
  examples += files('../../specs' / name)
endforeach
test('examples', run_cases, args: [tram, 'alone', examples], timeout: 120)
