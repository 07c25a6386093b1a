# libtram, as it is installed. Both forms are made of one object, in which every name but those of tram.h is local.
whole_object = custom_target(
  input: engine_library,
  output: 'whole.o',
  command: [compiler.cmd_array(), '-r', '-nostdlib', '-Wl,--whole-archive', '@INPUT@', '-o', '@OUTPUT@'],
)
sealed_object = custom_target(
  input: whole_object,
  output: 'tram.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)

# The collector keeps a pointer to a function of the library, so that must never be unloaded.
shared_tram = shared_library(
  'tram',
  sealed_object,
  version: '0.1.0',
  link_args: ['-Wl,-z,nodelete', '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  link_language: 'c',
  dependencies: engine_dependencies,
  install: true,
)
static_tram = static_library('tram', sealed_object, link_language: 'c', install: true)

install_headers('../tram/tram.h', subdir: 'tram')
# Named as libraries and not as packages, so that only a static link needs their development files.
import('pkgconfig').generate(
  shared_tram,
  description: 'A term-rewriting engine for CafeOBJ, OBJ3 and REC',
  libraries_private: ['-lgc', '-lgmp', '-lxxhash', '-lunistring', '-lm', '-pthread'],
)
