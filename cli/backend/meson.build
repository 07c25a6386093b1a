backend_sources = files('backend.c', 'datum.c', 'main.c', 'rules.c', 'signature.c', 'term.c')
shim = files('tram.lisp')
install_data(shim, install_dir: get_option('datadir') / 'tram')
