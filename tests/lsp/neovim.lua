-- The steps of neovim-test, in the buffer of use.cafe. Neovim itself converts between bytes and UTF-16.

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "waited in vain for " .. what)
end

-- The byte at which a word starts on the second line.
local function column_of(word)
  return vim.fn.getline(2):find(word, 1, true) - 1
end

local function replace(old, new)
  vim.api.nvim_buf_set_text(0, 1, column_of(old), 1, column_of(old) + #old, { new })
end

local function ask(method, parameters)
  local _, response = next(vim.lsp.buf_request_sync(0, method, parameters, 30000))
  return assert(response.result, method .. " gave nothing")
end

local function ask_at(word, method)
  vim.api.nvim_win_set_cursor(0, { 2, column_of(word) + 2 })
  return ask(method, vim.lsp.util.make_position_params(0, "utf-16"))
end

local function steps()
  await("the server", function()
    local _, client = next((vim.lsp.get_clients or vim.lsp.get_active_clients)())
    return client and client.initialized
  end)

  replace("twice", "thrice")
  await("an error", function() return #vim.diagnostic.get(0) == 1 end)
  local found = vim.diagnostic.get(0)[1]
  assert(found.lnum == 1 and found.col == column_of("thrice") and found.end_col == found.col + 6, vim.inspect(found))
  replace("thrice", "twice")
  await("the error to go", function() return #vim.diagnostic.get(0) == 0 end)

  local hover = ask_at("twice", "textDocument/hover").contents.value
  assert(hover:find("op twice : Nat -> Nat", 1, true) and hover:find("twice(21) : Nat", 1, true), hover)
  local items = ask_at("twice", "textDocument/completion")
  assert(#vim.tbl_filter(function(item) return item.label == "twice" end, items) == 1, "twice is not offered")
  local lens = ask("textDocument/codeLens", { textDocument = vim.lsp.util.make_text_document_params() })[1]
  assert(ask("workspace/executeCommand", lens.command).title == "42 : NzNat")

  vim.o.hidden = true
  vim.lsp.buf.definition()
  await("the definition", function() return vim.fn.expand("%:t") == "double.cafe" end)
  assert(vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 3, 5 }))
end

local passed, failure = pcall(steps)
io.stderr:write("\n", passed and "passed" or failure, "\n")
vim.cmd(passed and "qall!" or "cquit")
