test(
  'matching',
  executable('matching_test', 'matching_test.c', 'theories.c', dependencies: fixture),
  env: {'XDG_CACHE_HOME': meson.current_build_dir() / 'cache'},
  timeout: 120,
)
