test('proving', find_program('proving-test'), args: tram, timeout: 180)
test('random-proofs', find_program('../../scripts/check-proofs'), args: ['1', '100', tram], timeout: 180)
