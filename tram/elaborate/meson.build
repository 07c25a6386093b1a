engine_sources += files(
  'argument.c',
  'builder.c',
  'expression.c',
  'host_operator.c',
  'imports.c',
  'instance.c',
  'layer.c',
  'library.c',
  'opening.c',
  'standard.c',
  'view.c',
)

standard_modules = files('../../specs/standard/prelude.obj')
foreach name : ['bool', 'number', 'text', 'tuple', 'search', 'model-checker', 'linda', 'rec']
  standard_modules += files('../../specs/standard' / name + '.cafe')
endforeach
foreach name : ['truth', 'number', 'text', 'theories', 'containers', 'sorting', 'systems']
  standard_modules += files('../../specs/standard/maude' / name + '.maude')
endforeach
engine_sources += custom_target(
  'standard_modules',
  input: standard_modules,
  output: 'standard_modules.c',
  command: [embed, 'standard_modules', '@INPUT@'],
  capture: true,
)
