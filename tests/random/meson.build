generator = static_library(
  'generator',
  'canonical.c',
  'generate.c',
  'naive.c',
  'naive_match.c',
  'specification.c',
  include_directories: root,
)
executable('cases', 'cases.c', link_with: generator, include_directories: root)

differential = executable('differential', 'differential.c', 'tier.c', link_with: generator, dependencies: worker)
test('differential', differential, args: ['1', '200'], timeout: 120)
test(
  'differential-native',
  differential,
  args: ['1', '4', 'native'],
  env: {'XDG_CACHE_HOME': meson.current_build_dir() / 'cache'},
  timeout: 120,
)

wrapped = ['clock_gettime', 'machine_new', 'machine_schedule']
ranks_test = executable(
  'ranks_test',
  'ranks_test.c',
  '../worker/shuffled_transport.c',
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  link_with: generator,
  dependencies: [worker, criterion],
)
test('differential-ranks', ranks_test, timeout: 120)
