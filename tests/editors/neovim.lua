-- Uses the language server as a designer would, and prints what Neovim then shows as JSON. neovim.test.ts runs it.
local seen = {}

-- The steps run in a coroutine, since Neovim takes no keys while a script blocks.
local function wait_for(what, condition)
  local steps, deadline = coroutine.running(), os.time() + 100
  while not condition() do
    assert(os.time() < deadline, "gave up waiting for " .. what)
    vim.defer_fn(function() coroutine.resume(steps) end, 10)
    coroutine.yield()
  end
end

local function use_server()
  local chief = vim.api.nvim_get_current_buf()
  wait_for("the server", function() return vim.bo.omnifunc == "v:lua.vim.lsp.omnifunc" end)

  vim.api.nvim_input("2Gccsize = lar<Esc>")
  local function diagnostic()
    return vim.api.nvim_get_current_line() == "size = lar" and vim.diagnostic.get(chief)[1]
  end
  wait_for("a diagnostic", diagnostic)
  seen.diagnostic = { diagnostic().lnum, diagnostic().col, diagnostic().code }

  vim.api.nvim_input("A<C-x><C-o>")
  wait_for("a completion", function() return vim.api.nvim_get_current_line() ~= "size = lar" end)
  seen.completed = vim.api.nvim_get_current_line()
  vim.api.nvim_input("<Esc>")
  wait_for("the diagnostic to go", function() return vim.fn.mode() == "n" and #vim.diagnostic.get(chief) == 0 end)

  vim.api.nvim_input("gg$:lua vim.lsp.buf.definition()<CR>")
  wait_for("a jump", function() return vim.api.nvim_get_current_buf() ~= chief end)
  seen.jump = vim.fn.expand("%:.")

  vim.api.nvim_input(":buffer chief<CR>gg$:lua vim.lsp.buf.rename('troll')<CR>")
  wait_for("a rename", function() return vim.fn.filereadable("t/troll.ini") == 1 end)
  seen.renamed = vim.api.nvim_buf_get_lines(chief, 0, 1, false)[1]
  vim.cmd("silent wall")
end

coroutine.wrap(function()
  local is_done, reason = pcall(use_server)
  if not is_done then seen.failure = reason end
  io.stdout:write(vim.json.encode(seen))
  vim.cmd("qall!")
end)()
