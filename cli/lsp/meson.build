lsp_sources = files(
  'child.c',
  'diagnostics.c',
  'document.c',
  'items.c',
  'jobs.c',
  'main.c',
  'methods.c',
  'names.c',
  'question.c',
  'run.c',
  'wire.c',
)
