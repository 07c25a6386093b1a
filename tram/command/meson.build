engine_sources += files(
  'apply.c',
  'argument.c',
  'builder.c',
  'check.c',
  'command.c',
  'describe.c',
  'dialogue.c',
  'engine.c',
  'equivalence.c',
  'event.c',
  'expression.c',
  'file.c',
  'handles.c',
  'host_operator.c',
  'imports.c',
  'language.c',
  'library.c',
  'memory_limit.c',
  'meter.c',
  'miss.c',
  'obj3.c',
  'reduce.c',
  'show.c',
  'span.c',
  'step.c',
  'switch.c',
  'trace.c',
  'view.c',
  'why.c',
)

standard_modules = files('../../specs/standard/prelude.obj')
foreach name : ['bool', 'number', 'text', 'tuple', 'search', 'rec']
  standard_modules += files('../../specs/standard' / name + '.cafe')
endforeach
engine_sources += custom_target(
  'standard_modules',
  input: standard_modules,
  output: 'standard_modules.c',
  command: [embed, 'standard_modules', '@INPUT@'],
  capture: true,
)
