cli_sources += files(
  'answers.c',
  'bench.c',
  'cell.c',
  'files.c',
  'measure.c',
  'page.c',
  'process.c',
  'record.c',
  'table.c',
)
cli_sources += custom_target(
  output: 'page_style.c',
  input: 'page.css',
  command: [embed, 'page_style', '@INPUT@'],
  capture: true,
)
