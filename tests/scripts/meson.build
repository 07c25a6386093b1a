test('check-layers', find_program('layers-test'))
test('benchmark', find_program('benchmark-test'), args: tram, timeout: 300)
