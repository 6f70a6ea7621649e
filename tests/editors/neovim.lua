-- Drives `tablet lsp` through Neovim's own client, set up as docs/editors.md says, and checks the colours.
-- It runs in an empty folder, and takes the project's folder as its argument.

local project = _G.arg[1]
vim.opt.runtimepath:append(project .. "/grammar/vim")
vim.cmd("filetype plugin on | syntax on | runtime! ftdetect/tablet.vim")
vim.lsp.enable("tablet")

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(20000, holds, 10), "timed out waiting until " .. what)
end

---@return string
local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

---@param piece string
local function go_to(piece)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. piece, "c") > 0, piece)
end

---@param piece string
local function await_text(piece)
  await("the text has " .. piece, function() return text():find(piece, 1, true) ~= nil end)
end

---@param method vim.lsp.protocol.Method.ClientToServer.Request
---@return any
local function ask(method)
  local answers = assert(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-16"), 20000))
  return assert(select(2, next(answers))).result
end

local function check_server()
  vim.fn.mkdir("é [rules]")
  vim.fn.writefile({ "## What is left of you.", "stat âme = 6 in 0..6" }, "é [rules]/base.tbl")
  local line = "  2-6: 👻 Déjà vu: {âmme} and {3d6 + 1}"
  vim.fn.writefile({ 'use "base.tbl"', "table omen: 2d6", line, "  7+: calm", "      âme+=1" }, "é [rules]/house.tbl")
  vim.cmd.edit(vim.fn.fnameescape("é [rules]/house.tbl"))
  assert(vim.bo.filetype == "tablet")

  await("a mistake shows", function() return #vim.diagnostic.get(0) == 1 end)
  local mistake = vim.diagnostic.get(0)[1]
  assert(line:sub(mistake.col + 1, mistake.end_col) == "âmme", vim.inspect(mistake))

  go_to("âmme")
  vim.lsp.buf.code_action({ apply = true })
  await_text("vu: {âme} and")
  await("the mistake goes", function() return #vim.diagnostic.get(0) == 0 end)

  for piece, said in pairs({ ["âme}"] = "What is left of you.", ["3d6"] = "from 4 to 19", ["calm"] = "58.3%" }) do
    go_to(piece)
    assert(ask("textDocument/hover").contents.value:find(said, 1, true), piece)
  end
  go_to("âme}")
  assert(vim.iter(ask("textDocument/completion")):any(function(item) return item.label == "âme" end))
  assert(ask("textDocument/documentSymbol")[2].name == "omen")

  vim.lsp.buf.format({ timeout_ms = 20000 })
  await_text("calm\n    âme += 1")

  go_to("âme}")
  vim.lsp.buf.references()
  await("three places are listed", function() return #vim.fn.getqflist() == 3 end)
  vim.cmd.cclose()

  go_to("âme}")
  vim.lsp.buf.rename("soul")
  await_text("vu: {soul} and {3d6 + 1}\n  7+: calm\n    soul += 1")

  go_to("soul}")
  -- Neovim sends its edit of the other file a moment later.
  await("the server has both edits", function() return ask("textDocument/definition") ~= nil end)
  vim.lsp.buf.definition()
  await_text("stat soul = 6")
  assert(vim.fn.expand("<cword>") == "soul" and vim.fn.expand("%:t") == "base.tbl")

  local client = vim.lsp.get_clients()[1]
  client:stop()
  await("the server ends", function() return client.rpc.is_closing() end)
end

---@type table<string, string>
local KINDS = {
  Keyword = "keyword", Function = "name", Type = "type", Special = "dice", Number = "number", Label = "row",
  String = "text", SpecialChar = "escape", Delimiter = "mark", Comment = "comment", SpecialComment = "comment",
}

local function check_colours()
  vim.cmd("enew!")
  vim.bo.syntax = "tablet"
  local pieces = 0
  for _, line in ipairs(vim.list_slice(vim.fn.readfile(project .. "/tests/editors/colours.txt"), 3)) do
    local kind, piece = line:match("^=> (%w+) (.+)")
    if kind then
      local first, last = vim.fn.getline("$"):find(piece, 1, true)
      for column = assert(first, piece), assert(last) do
        local id = vim.fn.synID(vim.fn.line("$"), column, 1)
        local found = id > 0 and KINDS[vim.api.nvim_get_hl(0, { id = id }).link] or "plain"
        assert(found == kind, ("%s is %s in: %s"):format(piece, found, vim.fn.getline("$")))
      end
      pieces = pieces + 1
    else
      vim.fn.append(vim.fn.line("$"), line)
    end
  end
  assert(pieces > 0)
end

check_server()
check_colours()
print("Neovim: the language server and the colours work\n")
