//! The conversation with the editor.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response, ResponseError};
use lsp_types::{
    CompletionParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DocumentSymbolParams, TextDocumentPositionParams,
};
use serde_json::{Value, from_value, json, to_value};

use super::capabilities::{Editor, introduction};
use super::diagnostics::Published;
use super::workspace::Workspace;
use super::{completion, formatting, hover, navigation, outline, rename, signature};

/// Changes that come closer together than this are checked as one.
const PAUSE: Duration = Duration::from_millis(30);

/// Serves on standard input and output. The result says whether the editor asked for a shutdown before the end.
pub fn serve(cache: &Path) -> Result<bool, String> {
    let (connection, threads) = Connection::stdio();
    let was_shut_down = crate::package::on_deep_stack(|| {
        let Ok((id, start)) = connection.initialize_start() else { return false };
        let mut server = Server::new(&connection, &start, cache);
        server.send(Response::new_ok(id, introduction(&server.editor)));
        server.run()
    });
    drop(connection);
    threads.join().map_err(|cause| format!("cannot talk to the editor: {cause}"))?;
    Ok(was_shut_down)
}

struct Server<'a> {
    connection: &'a Connection,
    editor: Editor,
    workspace: Workspace,
    published: Published,
    /// Something has changed since diagnostics were published.
    is_stale: bool,
    is_shut_down: bool,
}

impl<'a> Server<'a> {
    fn new(connection: &'a Connection, start: &Value, cache: &Path) -> Server<'a> {
        let mut workspace = Workspace::new(cache);
        let folders = start["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        for folder in folders.chain([&start["rootUri"]]).filter_map(Value::as_str) {
            workspace.add_folder(&folder.into());
        }
        let (editor, published) = (Editor::new(&start["capabilities"]), Published::default());
        Server { connection, editor, workspace, published, is_stale: false, is_shut_down: false }
    }

    fn run(&mut self) -> bool {
        let receiver = &self.connection.receiver;
        loop {
            let prompt = if self.is_stale { receiver.recv_timeout(PAUSE).ok() } else { None };
            let message = prompt.or_else(|| {
                self.publish();
                receiver.recv().ok()
            });
            match message {
                Some(Message::Request(request)) => self.respond(request),
                Some(Message::Notification(notification)) if notification.method != "exit" => self.note(notification),
                Some(Message::Response(_)) => {}
                Some(Message::Notification(_)) | None => return self.is_shut_down,
            }
        }
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        self.publish();
        let response_result = self.guarded(|server| server.answer(&method, params)).unwrap_or_else(|| {
            Err(failure(ErrorCode::InternalError, format!("nslc failed on {method}; its standard error says where")))
        });
        self.send(Response { id, response_result });
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let (workspace, editor) = (&mut self.workspace, &self.editor);
        let invalid = |cause| failure(ErrorCode::InvalidParams, format!("bad parameters for {method}: {cause}"));
        let refused = |reason| failure(ErrorCode::RequestFailed, reason);
        let position = || from_value::<TextDocumentPositionParams>(params.clone()).map_err(invalid);
        // A request for formatting has the same field, and options that the formatter does not take.
        let document =
            || from_value::<DocumentSymbolParams>(params.clone()).map(|it| it.text_document.uri).map_err(invalid);
        let answer = match method {
            _ if self.is_shut_down => return Err(failure(ErrorCode::InvalidRequest, "the server is shut down".into())),
            "initialize" => return Err(failure(ErrorCode::InvalidRequest, "the server has started already".into())),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "textDocument/hover" => to_value(hover::hover(workspace, &position()?, editor.hover_markdown)),
            "textDocument/definition" => to_value(navigation::definition(workspace, &position()?).map_err(refused)?),
            "textDocument/references" => {
                to_value(navigation::references(workspace, &from_value(params).map_err(invalid)?).map_err(refused)?)
            }
            "textDocument/documentHighlight" => to_value(navigation::highlights(workspace, &position()?)),
            "textDocument/prepareRename" => to_value(rename::prepare(workspace, &position()?).map_err(refused)?),
            "textDocument/rename" => {
                to_value(rename::rename(workspace, &from_value(params).map_err(invalid)?).map_err(refused)?)
            }
            "textDocument/completion" => {
                let request: CompletionParams = from_value(params).map_err(invalid)?;
                to_value(completion::complete(workspace, &request, editor))
            }
            "textDocument/signatureHelp" => to_value(signature::help(workspace, &position()?, editor)),
            "textDocument/documentSymbol" => {
                to_value(workspace.buffer(&document()?).map(|it| outline::outline(it, editor)))
            }
            "textDocument/formatting" => {
                to_value(workspace.buffer(&document()?).map_or(Ok(None), formatting::format).map_err(refused)?)
            }
            _ => return Err(failure(ErrorCode::MethodNotFound, format!("nslc does not offer {method}"))),
        };
        answer.map_err(|cause| failure(ErrorCode::InternalError, cause.to_string()))
    }

    fn note(&mut self, Notification { method, params }: Notification) {
        if !self.is_shut_down
            && let Some(Err(cause)) = self.guarded(|server| server.take_in(&method, params))
        {
            self.log(&format!("bad parameters for {method}: {cause}"));
        }
    }

    fn take_in(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        let workspace = &mut self.workspace;
        match method {
            "initialized" if self.editor.watches_files => self.ask_to_watch_files(),
            "textDocument/didOpen" => workspace.open(from_value::<DidOpenTextDocumentParams>(params)?.text_document),
            "textDocument/didChange" => workspace.change(from_value(params)?),
            "textDocument/didClose" => {
                workspace.close(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => workspace.disk_changed(),
            "workspace/didChangeWorkspaceFolders" => {
                let change = from_value::<DidChangeWorkspaceFoldersParams>(params)?.event;
                change.removed.iter().for_each(|folder| workspace.remove_folder(&folder.uri));
                change.added.iter().for_each(|folder| workspace.add_folder(&folder.uri));
                workspace.disk_changed();
            }
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    /// Rust files too, for `native` blocks.
    fn ask_to_watch_files(&self) {
        let options = json!({ "watchers": [{ "globPattern": "**/*.nsl" }, { "globPattern": "**/*.rs" }] });
        let watch = json!({ "id": "sources", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
        self.send(Request::new(0.into(), "client/registerCapability".into(), json!({ "registrations": [watch] })));
    }

    fn publish(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let Some(news) = self.guarded(|server| server.published.update(&mut server.workspace)) else {
            return self.log("nslc failed while checking; its standard error says where");
        };
        for report in news {
            self.send(Notification::new("textDocument/publishDiagnostics".into(), report));
        }
    }

    /// A fault of the compiler on one text should not end the session.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).ok()
    }

    fn log(&self, message: &str) {
        let entry = json!({ "type": lsp_types::MessageType::Error, "message": message });
        self.send(Notification::new("window/logMessage".into(), entry));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the end of its input follows.
        let _ = self.connection.sender.send(message.into());
    }
}

fn failure(code: ErrorCode, message: String) -> ResponseError {
    ResponseError { code: code as i32, message, data: None }
}
