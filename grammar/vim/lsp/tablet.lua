---@type vim.lsp.Config
return { cmd = { "tablet", "lsp" }, filetypes = { "tablet" }, root_markers = { ".git" } }
