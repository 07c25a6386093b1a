test('rec', executable('rec_test', 'rec_test.c', dependencies: fixture))
