test('bench', find_program('bench-test'), args: tram, timeout: 120)
