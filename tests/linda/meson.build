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

test(
  'linda-reports',
  import('python').find_installation(),
  args: ['-B', files('reports_test.py'), tram],
  env: {'PYTHONPATH': meson.current_source_dir() / '../cli'},
  timeout: 300,
)

examples = []
foreach name : ['live-tasks', 'master-and-workers', 'domain-decomposition', 'owner-computes']
  examples += files('../../specs/linda' / name + '.cafe')
endforeach
test('linda-examples', find_program('../cases/run'), args: [tram, 'alone', examples], timeout: 120)

executable('round_trip', 'round_trip.c', dependencies: dependency('ompi-c', include_type: 'system'))
