test('cache', find_program('cache-test'), args: tram, timeout: 120)
test('cache on a full disk', find_program('cache-test'), args: [tram, 'disk'], timeout: 120)

with_compiler = find_program('with-compiler')
native_test = executable('native_test', 'native_test.c', dependencies: fixture)
foreach name, compilers : {'gcc': 'gcc', 'clang': 'clang', 'mixed': 'gcc,clang'}
  test('native-' + name, with_compiler, args: [compilers, native_test, '--jobs=1'], timeout: 300)
endforeach

# .ci/run gives it the end-to-end cases.
eager_tram = executable(
  'tram-eager',
  'eager.c',
  objects: tram.extract_all_objects(recursive: true),
  dependencies: [cli_dependencies, mpi_transport.partial_dependency(links: true, link_args: true)],
  link_args: '-Wl,--wrap=machine_new',
)
