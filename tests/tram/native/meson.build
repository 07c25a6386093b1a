test('cache', find_program('cache-test'), args: tram, timeout: 120)
test('cache on a full disk', find_program('cache-test'), args: [tram, 'disk'], timeout: 120)
