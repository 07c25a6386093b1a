prompt_test = executable('prompt_test', 'prompt_test.c', 'pseudo_terminal.c', dependencies: fixture)
test('prompt', prompt_test, env: {'TRAM': tram.full_path()}, depends: tram, workdir: meson.current_source_dir(), timeout: 180)
