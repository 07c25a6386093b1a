cli_sources = files(
  'main.c',
  'options.c',
  'terminal.c',
  'usage.c',
)

# Until the engine is whole there is nothing to link against.
whole = import('fs').exists('../tram/command/meson.build') and import('fs').exists('../tram/machine/meson.build')
tram = executable('tram', cli_sources, dependencies: [worker, mpi_link], install: whole, build_by_default: whole)
