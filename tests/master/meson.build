master_tests = files('dealer_test.c', 'detector_test.c', 'groups_test.c', 'master_test.c', 'matchmaker_test.c', 'view_test.c')
test('master', executable('master_test', master_tests, dependencies: [master, criterion]))
