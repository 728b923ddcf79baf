//! Plays an editor. In a text, `‸` marks the cursor.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use nsl_tests::Scratch;
use serde_json::{Value, json};

pub const CURSOR: char = '‸';

pub struct Editor {
    pub folder: Scratch,
    /// What the server has sent of its own accord, apart from diagnostics.
    pub told: Vec<Value>,
    cache: Scratch,
    server: Child,
    output: BufReader<ChildStdout>,
    last_id: i64,
    texts: BTreeMap<String, String>,
    reports: BTreeMap<String, Value>,
    cursor: Value,
}

impl Editor {
    /// Starts the server and says nothing to it.
    pub fn silent() -> Editor {
        let (folder, cache) = (Scratch::new(), Scratch::new());
        let mut command = folder.nslc();
        command.arg("lsp").env("NSL_CACHE_DIR", cache.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (texts, reports) = Default::default();
        Editor { folder, told: Vec::new(), cache, server, output, last_id: 0, texts, reports, cursor: Value::Null }
    }

    /// An editor that understands everything, in a workspace that has these files on the disk.
    pub fn with_files(files: &[(&str, &str)]) -> Editor {
        let mut editor = Editor::silent();
        for (name, text) in files {
            editor.folder.write(name, text);
        }
        let document = json!({
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": { "valueSet": [] } },
            "completion": { "completionItemKind": { "valueSet": [] } },
            "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
        });
        editor.initialise(json!({ "rootUri": editor.uri(""), "capabilities": { "textDocument": document } }));
        editor
    }

    /// An editor that shows this text as `main.nsl`, which is not on the disk.
    pub fn showing(text: &str) -> Editor {
        let mut editor = Editor::with_files(&[]);
        editor.show("main.nsl", text);
        editor
    }

    pub fn initialise(&mut self, params: Value) -> Value {
        let result = self.request("initialize", params).unwrap();
        self.notify("initialized", json!({}));
        result
    }

    pub fn uri(&self, name: &str) -> String {
        let escape = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let path = self.folder.path().join(name);
        let path: String = path.to_str().unwrap().bytes().map(escape).collect();
        if name.contains(':') { name.to_owned() } else { format!("file://{path}") }
    }

    /// Opens a document, or replaces its text, and moves the cursor to the mark if there is one.
    pub fn show(&mut self, name: &str, marked: &str) -> &mut Editor {
        let (uri, text) = (self.uri(name), marked.replace(CURSOR, ""));
        if let Some(offset) = marked.find(CURSOR) {
            self.point(name, &text[..offset]);
        }
        self.last_id += 1;
        let document = json!({ "uri": uri, "version": self.last_id, "languageId": "nsl", "text": text });
        match self.texts.insert(uri, text.clone()) {
            None => self.notify("textDocument/didOpen", json!({ "textDocument": document })),
            Some(old) if old == text => {}
            Some(_) => {
                let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
                self.notify("textDocument/didChange", change);
            }
        }
        self
    }

    /// Moves the cursor to the mark in the first occurrence of `marked` in an open document.
    pub fn go_to(&mut self, name: &str, marked: &str) -> &mut Editor {
        let text = self.text(&self.uri(name));
        let start = text.find(&marked.replace(CURSOR, "")).unwrap_or_else(|| panic!("{name} lacks {marked}"));
        self.point(name, &text[..start + marked.find(CURSOR).unwrap()]);
        self
    }

    fn point(&mut self, name: &str, before: &str) {
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        self.cursor = json!({ "textDocument": { "uri": self.uri(name) }, "position": position });
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(&self.uri(name));
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Sends a request about the cursor's place, with more parameters.
    pub fn ask_with(&mut self, method: &str, more: Value) -> Result<Value, Value> {
        let mut params = self.cursor.clone();
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str) -> Value {
        self.ask_with(method, json!({})).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string());
        loop {
            let message = self.receive();
            if message["method"].is_null() {
                assert_eq!(message["id"], self.last_id);
                return message.get("result").cloned().ok_or_else(|| message["error"].clone());
            }
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn send(&mut self, body: &str) {
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_ref().unwrap().write_all(framed.as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if message["method"] == "textDocument/publishDiagnostics" {
            let report = &message["params"];
            self.reports.insert(report["uri"].as_str().unwrap().to_owned(), report["diagnostics"].clone());
        } else if message["method"].is_string() {
            self.told.push(message.clone());
        }
        message
    }

    /// The server publishes what it owes before it answers anything.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.request("$/nothing", json!({})).unwrap_err();
        self.reports.get(&self.uri(name)).map_or_else(Vec::new, |list| list.as_array().unwrap().clone())
    }

    /// Each diagnostic's code, and the text that it marks.
    pub fn problems(&mut self, name: &str) -> Vec<String> {
        let describe = |editor: &Editor, it: &Value| {
            format!("{} {}", it["code"].as_str().unwrap(), excerpt(&editor.text(&editor.uri(name)), &it["range"]))
        };
        self.diagnostics(name).iter().map(|diagnostic| describe(self, diagnostic)).collect()
    }

    pub fn text(&self, uri: &str) -> String {
        let on_disk = || std::fs::read_to_string(path_of(uri)).unwrap();
        self.texts.get(uri).cloned().unwrap_or_else(on_disk)
    }

    /// A location as `file:line:text`, where the cache is called `cache`.
    pub fn describe(&self, location: &Value) -> String {
        let uri = location["uri"].as_str().unwrap();
        let path = path_of(uri);
        let name = match path.strip_prefix(self.folder.path().to_str().unwrap()) {
            Some(name) => name[1..].to_owned(),
            None => {
                assert!(path.starts_with(self.cache.path().canonicalize().unwrap().to_str().unwrap()), "{path}");
                format!("cache/{}", path.rsplit('/').next().unwrap())
            }
        };
        let line = location["range"]["start"]["line"].as_u64().unwrap() + 1;
        format!("{name}:{line}:{}", excerpt(&self.text(uri), &location["range"]))
    }

    /// Closes the server's input, and gives its exit status.
    pub fn hang_up(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).expect("the server can be ended");
    }
}

pub fn path_of(uri: &str) -> String {
    let mut pieces = uri.trim_start_matches("file://").split('%');
    let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<u16> = text[start..].encode_utf16().take(character).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}

pub fn excerpt<'a>(text: &'a str, range: &Value) -> &'a str {
    &text[bytes(text, range)]
}

pub fn edited(text: &str, edits: &Value) -> String {
    let mut edits: Vec<_> = list(edits).map(|edit| (bytes(text, &edit["range"]), string(&edit["newText"]))).collect();
    edits.sort_by_key(|(range, _)| range.start);
    let mut text = text.to_owned();
    edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));
    text
}

/// Nothing, for `null`.
pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

#[track_caller]
pub fn string(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string")).to_owned()
}
