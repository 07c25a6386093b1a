cli_sources = files(
  'ending.c',
  'main.c',
  'options.c',
  'terminal.c',
  'usage.c',
)

tram = executable('tram', cli_sources, dependencies: [worker, mpi_link], install: true)
