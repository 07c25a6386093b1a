test('maude-strain', find_program('strain_test.py'), args: [tram.full_path()], depends: tram, timeout: 300)
oracle_test = find_program('oracle_test.py')
test('maude-oracle', oracle_test, args: [tram], timeout: 300)
if is_variable('eager_tram')
  # That copy of the command optimises every reduction, however short.
  test('maude-oracle-optimised', oracle_test, args: ['--seed', '101', '--', eager_tram, '--interpret'], timeout: 300)
endif
