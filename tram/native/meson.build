engine_sources += files(
  'cache.c',
  'flow.c',
  'generate.c',
  'native.c',
  'partition.c',
  'polls.c',
  'runtime.c',
)

engine_sources += custom_target(
  output: 'native_preamble.c',
  input: ['passes.h', '../term/term.h', 'addresses.h', 'preamble.h'],
  command: [embed, 'native_preamble', '@INPUT@'],
  capture: true,
)
