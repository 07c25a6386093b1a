test('strategy', executable('strategy_test', 'strategy_test.c', dependencies: fixture))
