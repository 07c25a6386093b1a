# With -Dfuzz=true these are libFuzzer's programs, for scripts/fuzz. Otherwise each is a test that replays its seeds.
host_sources = ['ending.c', 'json_text.c', 'launch.c', 'memory.c', 'save.c', 'terminal.c', 'unicode.c', 'usage.c']
of_command = [cli_dependencies, mpi_transport]
fuzz_targets = {
  'cafeobj': {'sources': 'reader_fuzz.c', 'c_args': '-DFILE_NAME="input.cafe"'},
  'obj3': {'sources': 'reader_fuzz.c', 'c_args': '-DFILE_NAME="input.obj"'},
  'rec': {'sources': 'reader_fuzz.c', 'c_args': '-DFILE_NAME="input.rec"'},
  'hocl': {'sources': 'reader_fuzz.c', 'c_args': '-DFILE_NAME="input.hocl"'},
  'maude': {'sources': 'reader_fuzz.c', 'c_args': '-DFILE_NAME="input.maude"'},
  'wire': {'sources': 'wire_fuzz.c', 'dependencies': worker},
  'server': {'sources': 'server_fuzz.c', 'objects': tram.extract_objects(serve_sources, host_sources), 'dependencies': of_command},
  'backend': {'sources': 'backend_fuzz.c', 'objects': tram.extract_objects(backend_sources, host_sources), 'dependencies': of_command},
  'pool': {'sources': 'pool_fuzz.c', 'objects': tram.extract_objects(cli_sources), 'dependencies': of_command},
}

fuzz_link_args = ['-Wl,--wrap=GC_malloc_kind,--wrap=GC_generic_malloc_many']
foreach name, target : fuzz_targets
  program = executable(
    name + '_fuzz',
    [target['sources'], 'arena.c', get_option('fuzz') ? [] : 'replay.c'],
    objects: target.get('objects', []),
    c_args: target.get('c_args', []),
    link_args: [fuzz_link_args, get_option('fuzz') ? '-fsanitize=fuzzer' : []],
    dependencies: target.get('dependencies', engine),
  )
  if not get_option('fuzz')
    test('fuzz-' + name, program, args: meson.current_source_dir() / 'seeds' / name)
  endif
endforeach
