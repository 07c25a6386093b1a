cli_sources = files(
  'check.c',
  'ending.c',
  'json_text.c',
  'launch.c',
  'memory.c',
  'options.c',
  'prompt/completion.c',
  'prompt/editor.c',
  'prompt/help.c',
  'prompt/history.c',
  'prompt/prompt.c',
  'ranks.c',
  'report/expect.c',
  'report/graph.c',
  'report/json.c',
  'report/partitions.c',
  'report/processes.c',
  'report/profile.c',
  'report/progress.c',
  'report/report.c',
  'report/searches.c',
  'report/table.c',
  'save.c',
  'terminal.c',
  'unicode.c',
  'usage.c',
)
subdir('backend')
subdir('bench')
subdir('launcher')
subdir('pool')
subdir('remote')
subdir('lsp')
subdir('serve')
cli_sources += [backend_sources, remote_sources, lsp_sources, serve_sources]

cli_dependencies = [worker, dependency('jansson'), dependency('libedit'), dependency('libmd'), mpirun_flags]
cli_main = files('main.c')
tram = executable('tram', cli_main, cli_sources, dependencies: [cli_dependencies, mpi_transport], install: true)
