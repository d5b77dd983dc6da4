//! The language server in a real editor, set up as the manual says. It needs no service.

use infragen_stack::{Estate, neovim, repository};

/// Types a host's file without saving it, and prints what the editor then has.
const SESSION: &str = r#"
local function say(text) io.stdout:write(text, "\n") end
local function await(what, is_done) assert(vim.wait(60000, is_done, 20), "no " .. what) end
local function ask(method)
  local client, buffer = vim.lsp.get_clients({ bufnr = 0 })[1], vim.api.nvim_get_current_buf()
  return client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), 60000, buffer).result
end
local function write(lines) vim.api.nvim_buf_set_lines(0, 0, -1, false, lines) end

vim.cmd.edit("config/au/syd1/devices/srv9.yaml")
await("server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
write({ "{description: é😀, extends: r460}" })
await("finding", function() return (vim.diagnostic.get(0)[1] or {}).code == "unknown-preset" end)
local found = vim.diagnostic.get(0)[1]
say("finding: " .. vim.api.nvim_get_current_line():sub(found.col + 1, found.end_col))

vim.api.nvim_win_set_cursor(0, { 1, found.col })
vim.lsp.buf.code_action({ apply = true })
await("fix", function() return vim.api.nvim_get_current_line():find("r640") end)
say("fixed: " .. vim.api.nvim_get_current_line())
say("hover: " .. ask("textDocument/hover").contents.value:match("role: [^\n]*"):gsub(" +", " "))

write({ "extends: r640", "interfaces:", "  eno1: {cable: tor1/}" })
vim.api.nvim_win_set_cursor(0, { 3, 21 })
local first = ask("textDocument/completion").items[1]
vim.lsp.util.apply_text_edits({ first.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
say("completed:" .. vim.api.nvim_get_current_line())

vim.api.nvim_win_set_cursor(0, { 3, 18 })
vim.lsp.buf.definition()
await("jump", function() return vim.fn.expand("%:t") ~= "srv9.yaml" end)
say("jumped: " .. vim.fn.expand("%:t"))
"#;

#[test]
fn it_marks_mends_explains_completes_and_jumps() {
    let estate = Estate::new();
    for part in ["config", "infragen.lock"] {
        estate.copy_in(&repository().join("examples/colo").join(part));
    }
    let manual = std::fs::read_to_string(repository().join("docs/editors.md")).unwrap();
    estate.write("../init.lua", manual.split_once("```lua\n").unwrap().1.split_once("```").unwrap().0);
    estate.write("../session.lua", SESSION);
    let run =
        estate.shell(&format!("timeout 300 {} --headless -n -u ../init.lua -l ../session.lua", neovim())).succeeds();
    assert_eq!(
        run.stdout,
        "finding: r460\n\
         fixed: {description: é😀, extends: r640}\n\
         hover: role: server # config/global/catalog/presets/r640.yaml:1\n\
         completed:  eno1: {cable: tor1/Ethernet4}\n\
         jumped: tor1.yaml\n"
    );
    assert!(!estate.exists("config/au/syd1/devices/srv9.yaml"));
}
