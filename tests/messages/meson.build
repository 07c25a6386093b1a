test('messages', executable('messages_test', 'check_test.c', 'message_test.c', dependencies: fixture), timeout: 120)
