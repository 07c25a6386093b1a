# The engine is linked into the extension, which exports none of its names. As for libtram, it is never unloaded.
python = import('python').find_installation(pure: false)
python.extension_module(
  '_core',
  files('call.c', 'callbacks.c', 'core.c', 'methods.c'),
  dependencies: [engine, python.dependency()],
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete'],
  subdir: 'tram',
  install: true,
)
python.install_sources(
  'tram/__init__.py',
  'tram/_closing.py',
  'tram/_core.pyi',
  'tram/_host.py',
  'tram/engine.py',
  'tram/errors.py',
  'tram/events.py',
  'tram/graph.py',
  'tram/py.typed',
  'tram/solutions.py',
  'tram/terms.py',
  subdir: 'tram',
)
