test('lsp', find_program('python3'), args: ['-B', files('lsp_test.py'), tram], timeout: 300)
test('lsp-neovim', find_program('neovim-test'), args: [tram, files('../../docs/editors.md')], timeout: 180)
