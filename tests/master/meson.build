test('master', executable('master_test', 'master_test.c', 'office_test.c', dependencies: [master, criterion]))
