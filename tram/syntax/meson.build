engine_sources += files(
  'cafeobj/command.c',
  'cafeobj/declaration.c',
  'cafeobj/expression.c',
  'cafeobj/operator.c',
  'chart.c',
  'grammar.c',
  'lexer.c',
  'parser.c',
  'printer.c',
  'reader.c',
  'scope.c',
)
