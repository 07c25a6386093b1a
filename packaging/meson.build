# What is installed beside the program. The man page and the completion both take the options from --help.
manual = custom_target(
  'manual',
  input: 'tram.1.in',
  output: 'tram.1',
  command: [find_program('manual'), tram, '@INPUT@'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

completion = files('completion.bash')
install_data(completion, rename: 'tram', install_dir: get_option('datadir') / 'bash-completion/completions')

documents = get_option('datadir') / 'doc/tram'
install_data('../README.md', install_dir: documents)
install_subdir('../docs', install_dir: documents)
install_subdir('../examples', install_dir: documents)
install_subdir('../specs', install_dir: documents, exclude_directories: 'standard')
