test('master', executable('master_test', 'master_test.c', 'matchmaker_test.c', dependencies: [master, criterion]))
