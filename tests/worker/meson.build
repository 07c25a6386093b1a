worker_tests = files('info_test.c', 'transcript_test.c', 'wire_test.c')
test('worker', executable('worker_test', worker_tests, dependencies: [worker, fixture]))

protocol_test = executable(
  'protocol_test',
  'protocol_test.c',
  'shuffled_link.c',
  link_args: ['-Wl,--wrap=clock_gettime', '-Wl,--wrap=machine_new'],
  dependencies: [worker, criterion],
)
test('protocol', protocol_test, timeout: 120)
test('hosts', find_program('hosts-test'), args: tram, timeout: 120)
