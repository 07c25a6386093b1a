# An instrumented library cannot be linked into a plain host, and a sanitized one holds on to memory that is freed.
if get_option('b_sanitize') == 'none' and not get_option('b_coverage')
  installed = [tram, shared_tram, static_tram, manual]
  test('installed', find_program('run'), args: meson.project_build_root(), depends: installed, timeout: 120)
  endurance = executable(
    'endurance',
    'endurance.c',
    include_directories: root,
    link_with: shared_tram,
    dependencies: dependency('threads'),
  )
  test('endurance', endurance, timeout: 300)
endif
