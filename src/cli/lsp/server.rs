//! The talk with an editor: what the server offers, and which part answers each message.

use std::error::Error;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{
    CompletionOptions, DocumentFormattingParams, InitializeParams, OneOf, RenameOptions, ServerCapabilities,
    TextDocumentSyncKind, TextDocumentSyncOptions, TextEdit,
};
use serde_json::{Value, json};

use super::workspace::Workspace;
use super::{completion, hover, mistakes, names, outline, positions, rename};
use crate::format::tidy;

type Served<T = ()> = Result<T, Box<dyn Error>>;

/// What a request gets: an answer, no answer, or a reason to show to the writer.
pub type Answer<T> = Result<Option<T>, String>;

pub fn serve(connection: &Connection) -> Served {
    let mut workspace = greet(connection)?;
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(()),
            Message::Request(request) => connection.sender.send(answer(&workspace, request).into())?,
            Message::Notification(exit) if exit.method == told::Exit::METHOD => break,
            Message::Notification(notification) => {
                // The protocol has no way to answer a notification that is malformed.
                if let Err(error) = heed(&mut workspace, notification) {
                    let log = json!({ "type": lsp_types::MessageType::ERROR, "message": error.to_string() });
                    connection.sender.send(Notification::new(told::LogMessage::METHOD.into(), log).into())?;
                }
            }
            Message::Response(_) => {}
        }
        // Edits that have piled up are checked once, after the last.
        if connection.receiver.is_empty() {
            for uri in workspace.take_changed() {
                let mistakes = mistakes::of(&workspace, uri);
                connection.sender.send(Notification::new(told::PublishDiagnostics::METHOD.into(), mistakes).into())?;
            }
        }
    }
    Err("the editor left without asking the server to shut down".into())
}

fn greet(connection: &Connection) -> Served<Workspace> {
    let (id, editor) = connection.initialize_start()?;
    let editor: InitializeParams = serde_json::from_value(editor)?;
    let server = json!({ "name": "tablet", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": server }))?;
    let can_watch = editor.capabilities.workspace.and_then(|can| can.did_change_watched_files?.dynamic_registration);
    if can_watch == Some(true) {
        let watch = json!({ "registrations": [{
            "id": "rulesets",
            "method": told::DidChangeWatchedFiles::METHOD,
            "registerOptions": { "watchers": [{ "globPattern": "**/*.tbl" }] },
        }] });
        connection.sender.send(Request::new(0.into(), asked::RegisterCapability::METHOD.into(), watch).into())?;
    }
    Ok(Workspace::new(editor.workspace_folders.iter().flatten().map(|folder| &folder.uri)))
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(lsp_types::TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let trigger_characters = Some(vec![".".into(), "{".into()]);
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        hover_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}

fn answer(workspace: &Workspace, request: Request) -> Response {
    let Request { id, method, params } = request;
    let answered = match method.as_str() {
        asked::Completion::METHOD => call(workspace, params, completion::offer),
        asked::HoverRequest::METHOD => call(workspace, params, hover::describe),
        asked::CodeActionRequest::METHOD => call(workspace, params, mistakes::fixes),
        asked::GotoDefinition::METHOD => call(workspace, params, names::definition),
        asked::References::METHOD => call(workspace, params, names::references),
        asked::DocumentHighlightRequest::METHOD => call(workspace, params, names::highlights),
        asked::PrepareRenameRequest::METHOD => call(workspace, params, rename::prepare),
        asked::Rename::METHOD => call(workspace, params, rename::rename),
        asked::DocumentSymbolRequest::METHOD => call(workspace, params, outline::symbols),
        asked::Formatting::METHOD => call(workspace, params, format),
        _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not offered"))),
    };
    match answered {
        Ok(result) => Response::new_ok(id, result),
        Err((code, reason)) => Response::new_err(id, code as i32, reason),
    }
}

fn call<P: serde::de::DeserializeOwned, T: serde::Serialize>(
    workspace: &Workspace,
    params: Value,
    handler: fn(&Workspace, P) -> Answer<T>,
) -> Result<Value, (ErrorCode, String)> {
    let params = serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    handler(workspace, params).map(|answer| json!(answer)).map_err(|reason| (ErrorCode::RequestFailed, reason))
}

fn heed(workspace: &mut Workspace, Notification { method, params }: Notification) -> serde_json::Result<()> {
    match method.as_str() {
        told::DidOpenTextDocument::METHOD => {
            let opened = serde_json::from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
            workspace.set(opened.uri, opened.version, opened.text);
        }
        told::DidChangeTextDocument::METHOD => {
            let mut edit: lsp_types::DidChangeTextDocumentParams = serde_json::from_value(params)?;
            if let Some(whole) = edit.content_changes.pop() {
                workspace.set(edit.text_document.uri, edit.text_document.version, whole.text);
            }
        }
        told::DidCloseTextDocument::METHOD => {
            workspace.close(serde_json::from_value::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri);
        }
        told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => workspace.forget(|_| true),
        _ => {}
    }
    Ok(())
}

/// A file with syntax errors is left alone. They are already shown.
fn format(workspace: &Workspace, params: DocumentFormattingParams) -> Answer<Vec<TextEdit>> {
    let source = &workspace.document(&params.text_document.uri)?.source;
    let tidied = tidy(source.name(), source.text()).ok();
    Ok(tidied.map(|tidied| positions::edit(source, &tidied).into_iter().collect()))
}
