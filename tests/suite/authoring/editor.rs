//! A small editor that talks to `tablet lsp`. `.ci/checks/neovim` does the same with a real one.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

use crate::support::Folder;

/// Marks the cursor in a text.
const CURSOR: char = '¦';

pub struct Editor {
    pub folder: Folder,
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// The text of each open file.
    texts: HashMap<String, String>,
    cursor: Value,
}

impl Editor {
    pub fn new() -> Self {
        let folder = Folder::new();
        let mut server = folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut editor = Self { folder, server, input, output, texts: HashMap::new(), cursor: Value::Null };
        let folders = json!([{ "uri": editor.uri(""), "name": "rules" }]);
        editor.request("initialize", json!({ "capabilities": {}, "workspaceFolders": folders })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        Url::from_file_path(self.folder.path("").canonicalize().unwrap().join(file)).unwrap().into()
    }

    pub fn name(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap().trim_start_matches('/').into()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(response) = self.read() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    fn read(&mut self) -> Message {
        Message::read(&mut self.output).unwrap().expect("the server is running")
    }

    /// Opens or replaces a file's text without saving it, and moves the cursor to the mark in it.
    pub fn type_in(&mut self, file: &str, marked: &str) -> &mut Self {
        let (uri, text) = (self.uri(file), marked.replace(CURSOR, ""));
        let before = marked.split(CURSOR).next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        self.cursor = json!({ "textDocument": { "uri": uri }, "position": position });
        let document = json!({ "uri": uri, "version": 1, "languageId": "tablet", "text": text });
        let method = if self.texts.insert(file.into(), text.clone()).is_some() { "didChange" } else { "didOpen" };
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify(&format!("textDocument/{method}"), params);
        self
    }

    /// Asks about the cursor, with more parameters.
    pub fn ask(&mut self, method: &str, more: Value) -> Result<Value, String> {
        let mut params = self.cursor.clone();
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Waits for the next diagnostics of a file.
    pub fn mistakes(&mut self, file: &str) -> Vec<Value> {
        loop {
            match self.read() {
                Message::Notification(told) if told.params["uri"] == self.uri(file) => {
                    return told.params["diagnostics"].as_array().unwrap().clone();
                }
                _ => {}
            }
        }
    }

    /// A file's text after these edits.
    pub fn edited(&self, file: &str, edits: &Value) -> String {
        let text = self.texts.get(file).cloned().unwrap_or_else(|| self.folder.read(file));
        let mut units: Vec<u16> = text.encode_utf16().collect();
        let offset = |position: &Value| {
            let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.flat_map(str::encode_utf16).count() + position["character"].as_u64().unwrap() as usize
        };
        for edit in edits.as_array().unwrap().iter().rev() {
            let replaced = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(replaced, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    /// Ends the talk, and gives the server's exit status.
    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
