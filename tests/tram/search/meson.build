test('search', executable('search_test', 'index_test.c', 'space_test.c', 'successors_test.c', dependencies: fixture))
test('model-check', executable('model_check_test', 'model_check_test.c', dependencies: fixture), timeout: 120)
