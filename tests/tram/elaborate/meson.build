test('elaborate', executable('growth_test', 'growth_test.c', dependencies: fixture))
