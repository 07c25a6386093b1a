test('reports', find_program('reports-test'), args: tram, timeout: 180)
