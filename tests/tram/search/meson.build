search_tests = files('index_test.c', 'space_test.c', 'spread_test.c', 'successors_test.c')
test('search', executable('search_test', search_tests, dependencies: fixture))
test('model-check', executable('model_check_test', 'model_check_test.c', dependencies: fixture), timeout: 120)
