serve_sources = files(
  'batch.c',
  'define.c',
  'inbox.c',
  'main.c',
  'methods.c',
  'names.c',
  'request.c',
  'server.c',
  'solutions.c',
  'term.c',
)
