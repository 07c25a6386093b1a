run_cases = find_program('run')
foreach mode : ['alone', 'interpreted', 'ranks']
  test('cases-' + mode, run_cases, args: [tram, mode], timeout: 300)
endforeach

check_ltl = find_program('../../scripts/check-ltl')
test('random-ltl', check_ltl, args: ['1', '500', tram, '--interpret'], timeout: 120)
if is_variable('eager_tram')
  # That copy of the command spreads every check, however small.
  on_ranks = [mpirun.full_path(), anywhere, '-n', '2', eager_tram, '--interpret']
  test('random-ltl-spread', check_ltl, args: ['--passage', '501', '100', on_ranks], timeout: 240)
endif
test('random-citp', find_program('../../scripts/check-citp'), args: ['1', '400', tram, '--interpret'], timeout: 240)
test('random-advice', find_program('../../scripts/check-advice'), args: ['1', '300', tram], timeout: 120)

check_hocl = find_program('../../scripts/check-hocl')
test('random-hocl', check_hocl, args: ['1', '300', tram, '--interpret'], timeout: 120)
# This seed first draws a program whose numbers grow without end.
test('random-hocl-large-numbers', check_hocl, args: ['539', '1', tram, '--interpret'])

examples = files('../../specs/farm.hocl', '../../specs/islands.hocl', '../../specs/survey.hocl')
foreach name : ['alternating-bit.cafe', 'fibonacci.cafe', 'huffman.obj', 'mutex.cafe', 'primes.cafe', 'reverse.cafe']
  examples += files('../../specs' / name)
endforeach
test('examples', run_cases, args: [tram, 'alone', examples], timeout: 120)
