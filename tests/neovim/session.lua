-- Uses the language server through Neovim's own commands. An error ends the script with status 1.

local PATIENCE_MS = 60000

local function await(what, holds)
    assert(vim.wait(PATIENCE_MS, holds, 20), "waited in vain for " .. what)
    print("ok: " .. what .. "\n")
end

local function text(buffer)
    return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

local function go_to(words)
    vim.fn.cursor(1, 1)
    assert(vim.fn.search("\\V" .. words, "c") > 0, words .. " is not in the buffer")
end

--- Waits for a floating window with some words, and closes it.
local function await_popup(what, words)
    await(what, function()
        local window = vim.b.lsp_floating_preview
        return window ~= nil and text(vim.api.nvim_win_get_buf(window)):find(words, 1, true) ~= nil
    end)
    vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
end

vim.cmd.edit("game/world.nsl")
await("the server to attach", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)

local wrong = '    print("größe 😀", scoer);'
go_to("pos += course")
vim.fn.append(".", wrong)
await("a diagnostic in the unsaved buffer", function() return #vim.diagnostic.get(0) == 1 end)
local problem = vim.diagnostic.get(0)[1]
assert(wrong:sub(problem.col + 1, problem.end_col) == "scoer", vim.inspect(problem))
vim.cmd("%substitute/scoer/score/")
await("the diagnostic to go", function() return #vim.diagnostic.get(0) == 0 end)

go_to('😀", \\zsscore')
vim.lsp.buf.rename("points")
await("a rename", function() return text():find('😀", points);', 1, true) ~= nil end)
assert(text():find("assert player.points > 0;", 1, true))

vim.lsp.buf.references(nil, { on_list = function(list) vim.b.references = #list.items end })
await("references", function() return vim.b.references == 5 end)

vim.lsp.buf.format({ timeout_ms = PATIENCE_MS })
await("formatting", function() return text():find('\n            print("größe 😀", points);\n', 1, true) ~= nil end)

go_to("course * \\zsSPEED")
vim.lsp.buf.hover()
await_popup("hover", "In units a second.")

go_to("hsv(\\zsrand")
vim.lsp.buf.signature_help()
await_popup("signature help", "int hsv(float hue")

vim.lsp.buf.document_symbol({ on_list = function(list) vim.b.symbols = vim.inspect(list.items) end })
await("symbols", function() return (vim.b.symbols or ""):find("[Method] draw", 1, true) ~= nil end)

go_to("if dist(pos, coin.pos)")
vim.fn.append(".", "print(coin.")
vim.wo.virtualedit = "onemore"
vim.fn.cursor(vim.fn.line(".") + 1, #"print(coin." + 1)
local place = vim.lsp.util.make_position_params(0, "utf-16")
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", place, PATIENCE_MS))
await("completion in a half-typed line", function() return answer.result[1].label == "pos" end)

go_to("Arrows as")
vim.lsp.buf.definition()
await("a definition in a standard module", function() return vim.fn.getline("."):find("^input Arrows") ~= nil end)
assert(vim.bo.readonly)
