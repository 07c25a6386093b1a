wrapped = [
  'clock_gettime', 'machine_new', 'machine_reduce', 'machine_run_fork', 'linda_tuning',
  'placement_take_request', 'placement_take_shard', 'sharing_take_gift', 'sharing_take_fork',
]
interleavings_test = executable(
  'interleavings_test',
  'explorer.c',
  'interleavings_test.c',
  'sketch.c',
  '../worker/shuffled_transport.c',
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  dependencies: [worker, criterion],
)
test('linda-interleavings', interleavings_test, timeout: 120)
