test('support', executable('support_test', 'collector_test.c', 'map_test.c', 'text_test.c', dependencies: fixture))
