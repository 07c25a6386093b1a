python = import('python').find_installation()
test('server', python, args: [files('serve_test.py'), tram], timeout: 300)
test('backend', python, args: [files('backend_test.py'), tram, shim], timeout: 300)
test('launchers', find_program('launchers-test'), args: tram, timeout: 300)
