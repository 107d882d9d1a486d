-- Uses the language server as a designer would, and prints what Neovim then shows as JSON. neovim.test.ts runs it.
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(100000, condition, 10), "gave up waiting for " .. what)
end

local function use_server()
  vim.cmd("edit t/chief.ini")
  local chief = vim.api.nvim_get_current_buf()
  wait_for("the server", function() return vim.bo.omnifunc == "v:lua.vim.lsp.omnifunc" end)

  vim.api.nvim_buf_set_lines(chief, 1, 2, false, { "size = lar" })
  wait_for("a diagnostic", function() return #vim.diagnostic.get(chief) > 0 end)
  local diagnostic = vim.diagnostic.get(chief)[1]
  seen.diagnostic = { diagnostic.lnum, diagnostic.col, diagnostic.code }

  -- A menu needs insert mode, which a script cannot wait in. So the test takes the words that would fill the menu.
  vim.fn.complete = function(_, items)
    seen.completions = vim.tbl_map(function(item) return item.word end, items)
  end
  vim.fn.mode = function() return "i" end
  vim.api.nvim_get_mode = function() return { mode = "i" } end
  vim.o.virtualedit = "onemore"
  vim.api.nvim_win_set_cursor(0, { 2, 10 })
  vim.lsp.omnifunc(1, "")
  wait_for("a completion", function() return seen.completions ~= nil end)
  vim.api.nvim_buf_set_lines(chief, 1, 2, false, { "size = large" })
  wait_for("the diagnostic to go", function() return #vim.diagnostic.get(chief) == 0 end)

  vim.api.nvim_win_set_cursor(0, { 1, 12 })
  vim.lsp.buf.definition()
  wait_for("a jump", function() return vim.api.nvim_get_current_buf() ~= chief end)
  seen.jump = vim.fn.expand("%:.")

  vim.api.nvim_set_current_buf(chief)
  vim.api.nvim_win_set_cursor(0, { 1, 12 })
  vim.lsp.buf.rename("troll")
  wait_for("a rename", function() return vim.fn.filereadable("t/troll.ini") == 1 end)
  seen.renamed = vim.api.nvim_buf_get_lines(chief, 0, -1, false)
  vim.cmd("silent wall")
end

vim.o.hidden = true
local is_done, reason = pcall(use_server)
if not is_done then seen.failure = reason end
io.stdout:write(vim.json.encode(seen))
vim.cmd("qall!")
