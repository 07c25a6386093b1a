generator = static_library(
  'generator',
  'canonical.c',
  'generate.c',
  'generate_axiom.c',
  'generate_signature.c',
  'generate_term.c',
  'naive/naive.c',
  'naive/collapse.c',
  'naive/match.c',
  'naive/search.c',
  'naive/standard.c',
  'naive/strategy.c',
  'naive/verdict.c',
  'print.c',
  'specification.c',
  'standard.c',
  include_directories: root,
)
executable('cases', 'cases.c', link_with: generator, include_directories: root)

differential = executable(
  'differential',
  'differential.c',
  'shrink.c',
  'tier.c',
  'trial.c',
  link_with: generator,
  dependencies: worker,
)
test(
  'differential',
  differential,
  args: ['--native', '3', '1', '150'],
  env: {'XDG_CACHE_HOME': meson.current_build_dir() / 'cache'},
  timeout: 120,
)

wrapped = ['clock_gettime', 'machine_new', 'machine_reduce', 'machine_schedule']
ranks_test = executable(
  'ranks_test',
  'ranks_test.c',
  '../worker/shuffled_transport.c',
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  link_with: generator,
  dependencies: [worker, criterion],
)
test('differential-ranks', ranks_test, timeout: 120)
