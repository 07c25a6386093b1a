test('search', executable('search_test', 'index_test.c', 'space_test.c', 'successors_test.c', dependencies: fixture))
