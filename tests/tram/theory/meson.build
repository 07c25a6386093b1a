test('theory', executable('theory_test', 'sequence_test.c', dependencies: fixture))
