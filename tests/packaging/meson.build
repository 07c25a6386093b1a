test('packaging', find_program('check'), args: [tram, manual, completion])
