api_tests = files('engine_test.c', 'function_test.c', 'host.c', 'solutions_test.c', 'term_test.c')
test('api', executable('api_test', api_tests, dependencies: [engine, criterion]), timeout: 300)

collector_host = executable('collector_host', 'collector_host.c', dependencies: engine)
foreach order : ['host-first', 'tram-first', 'incremental', 'tram-on-a-thread']
  test('collector-' + order, collector_host, args: order, timeout: 120)
endforeach
