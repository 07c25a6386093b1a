test('obj3', executable('obj3_test', 'obj3_test.c', dependencies: fixture))
