test('search', executable('search_test', 'successors_test.c', dependencies: fixture))
