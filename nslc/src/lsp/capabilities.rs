//! What the editor and the server tell each other that they can do.

use serde_json::{Value, json};

/// What the editor said that it understands.
pub struct Editor {
    pub hover_markdown: bool,
    pub completion_markdown: bool,
    pub signature_markdown: bool,
    pub takes_label_offsets: bool,
    pub takes_symbol_tree: bool,
    pub prepares_renames: bool,
    pub watches_files: bool,
    /// An editor that lists no kinds knows only those of the protocol's first version. Any other copes with them all.
    pub takes_all_symbol_kinds: bool,
    pub takes_all_completion_kinds: bool,
}

impl Editor {
    pub fn new(capabilities: &Value) -> Editor {
        let document = &capabilities["textDocument"];
        let signature = &document["signatureHelp"]["signatureInformation"];
        // The editor lists formats in order of preference.
        let prefers_markdown = |formats: &Value| formats[0] == "markdown";
        Editor {
            hover_markdown: prefers_markdown(&document["hover"]["contentFormat"]),
            completion_markdown: prefers_markdown(&document["completion"]["completionItem"]["documentationFormat"]),
            signature_markdown: prefers_markdown(&signature["documentationFormat"]),
            takes_label_offsets: signature["parameterInformation"]["labelOffsetSupport"] == true,
            takes_symbol_tree: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            prepares_renames: document["rename"]["prepareSupport"] == true,
            watches_files: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            takes_all_symbol_kinds: document["documentSymbol"]["symbolKind"]["valueSet"].is_array(),
            takes_all_completion_kinds: document["completion"]["completionItemKind"]["valueSet"].is_array(),
        }
    }
}

/// The answer to `initialize`.
pub fn introduction(editor: &Editor) -> Value {
    let rename = if editor.prepares_renames { json!({ "prepareProvider": true }) } else { json!(true) };
    json!({
        "serverInfo": { "name": "nslc", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::Incremental, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": rename,
            "completionProvider": { "triggerCharacters": ["."] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}
