worker_tests = files('info_test.c', 'transcript_test.c', 'wire_test.c')
test('worker', executable('worker_test', worker_tests, dependencies: [worker, fixture]))
