term_tests = files('heap_test.c', 'literal_test.c', 'string_test.c', 'threads_test.c')
test('term', executable('term_test', term_tests, dependencies: fixture, link_args: '-Wl,--wrap=madvise'))
