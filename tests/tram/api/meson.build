api_tests = files('engine_test.c', 'function_test.c', 'host.c', 'solutions_test.c', 'term_test.c')
test('api', executable('api_test', api_tests, dependencies: [engine, criterion]), timeout: 300)
