test('term', executable('term_test', 'heap_test.c', 'literal_test.c', dependencies: fixture))
