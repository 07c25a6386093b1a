cli_sources = files(
  'ending.c',
  'json_text.c',
  'main.c',
  'options.c',
  'ranks.c',
  'report/expect.c',
  'report/graph.c',
  'report/json.c',
  'report/profile.c',
  'report/progress.c',
  'report/report.c',
  'terminal.c',
  'usage.c',
)

tram = executable('tram', cli_sources, dependencies: [worker, mpi_link, dependency('jansson')], install: true)
