project(
  'tram',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=release'],
)

compiler = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DTRAM_VERSION="@0@"'.format(meson.project_version()), language: 'c')
# A small reduction spends much of its time in calls to shared libraries.
add_project_arguments(compiler.get_supported_arguments('-fno-plt'), language: 'c')
# Terms are written a word at a time and read back at once. A vector load of such words stalls, and a call of memmove
# for a few of them costs more than the loop.
add_project_arguments(
  compiler.get_supported_arguments('-fno-tree-vectorize', '-fno-tree-slp-vectorize'),
  language: 'c',
)
root = include_directories('.')
embed = find_program('scripts/embed')

engine_dependencies = [
  dependency('bdw-gc'),
  dependency('gmp'),
  dependency('libxxhash'),
  dependency('threads'),
  compiler.find_library('unistring'),
  compiler.find_library('m'),
]

# Each folder adds its files.
engine_sources = []
subdir('strategy')
subdir('tram')

engine_library = static_library(
  'engine',
  engine_sources,
  include_directories: root,
  dependencies: engine_dependencies,
  gnu_symbol_visibility: 'hidden',
)
engine = declare_dependency(link_with: engine_library, include_directories: root, dependencies: engine_dependencies)

if get_option('python')
  subdir('python')
  subdir_done()
endif

subdir('library')
subdir('master')
subdir('worker')
subdir('cli')
subdir('packaging')
if get_option('simulator')
  subdir('simulator')
endif
subdir('tests')
