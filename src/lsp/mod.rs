//! The language server. One thread reads messages, one answers them, and one works on the session.

mod commands;
mod compiled;
mod diagnostics;
mod documents;
mod editor;
mod hover;
mod job;
mod offers;
mod progress;
mod project;
mod queue;
mod results;
mod run;
mod source;
mod target;
mod view;
mod wire;
mod worker;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{io, thread};

use lsp_types::json_rpc::Id;
use lsp_types::{
    CancelParams, CodeActionParams, CodeLensParams, DidChangeTextDocumentParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams, ErrorCodes,
    HoverParams, MessageType, PublishDiagnosticsNotification, PublishDiagnosticsParams,
    TextDocumentContentChangeEvent, TextDocumentIdentifier, TextDocumentSyncKind, Uri,
    WorkDoneProgressCancelParams,
};
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use crate::session::settings::Layer;
use documents::{Documents, File};
use editor::Editor;
use job::Outcome;
use queue::Queue;
use results::Results;
use source::Source;
use target::{Action, Part, Target};
use view::View;
use wire::{Answer, Message, Refusal, parse};
use worker::Worker;

enum Input {
    Message(Message),
    Finished(Answer<Outcome>),
    Closed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

struct Server<'a> {
    stage: Stage,
    editor: Editor,
    documents: &'a Documents,
    results: Results,
    queue: Queue,
}

/// Serves on stdin and stdout. Returns whether the client asked for the shutdown before it left.
pub fn serve(flags: Layer) -> bool {
    let ((inbox, inputs), (to_worker, jobs)) = (mpsc::channel(), mpsc::channel());
    let (documents, finished) = (&Documents::default(), inbox.clone());
    // It may wait for ever, so nothing waits for it.
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(message) = wire::read(&mut stdin) {
            _ = inbox.send(Input::Message(message));
        }
        _ = inbox.send(Input::Closed);
    });
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut worker = Worker::new(flags, documents);
            for job in jobs {
                _ = finished.send(Input::Finished(worker.run(&job)));
            }
        });
        let server = Server {
            stage: Stage::New,
            editor: Editor::default(),
            documents,
            results: Results::default(),
            queue: Queue::new(to_worker),
        };
        server.run(&inputs)
    })
}

fn introduction() -> Value {
    json!({
        "serverInfo": {"name": "suitesmith", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": TextDocumentSyncKind::Full, "save": true},
            "codeLensProvider": {"resolveProvider": false},
            "codeActionProvider": {"codeActionKinds": [offers::KIND]},
            "hoverProvider": true,
            "executeCommandProvider": {
                "commands": Vec::from_iter(Action::iter().map(|it| it.to_string())),
                "workDoneProgress": true,
            },
        },
    })
}

impl Server<'_> {
    fn run(mut self, inputs: &Receiver<Input>) -> bool {
        for input in inputs {
            match input {
                Input::Closed => break,
                Input::Message(Message::Notification(method, _)) if method == "exit" => break,
                Input::Message(message) => self.take(message),
                Input::Finished(outcome) => {
                    if let Some(pending) = self.queue.finish() {
                        self.finish(pending, outcome);
                    }
                }
            }
        }
        self.queue.cancel(|_| true);
        self.stage == Stage::ShutDown
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Request(id, method, params) => {
                if let Some(answer) = self.answer(&id, &method, params).transpose() {
                    wire::respond(&id, answer);
                }
            }
            Message::Notification(method, params) if self.stage == Stage::Serving => {
                if let Err(Refusal { message, .. }) = self.note(&method, params) {
                    wire::log(MessageType::Warning, &format!("{method}: {message}"));
                }
            }
            Message::Malformed(id, refusal) => wire::respond(&id, Err(refusal)),
            Message::Notification(..) | Message::Response => {}
        }
    }

    /// `None` if the worker is to answer.
    fn answer(&mut self, id: &Id, method: &str, params: Value) -> Answer<Option<Value>> {
        let out_of_turn = |why| Err(Refusal::new(ErrorCodes::InvalidRequest, why));
        Ok(Some(match (self.stage, method) {
            (Stage::New, "initialize") => {
                (self.stage, self.editor) = (Stage::Serving, Editor::of(&params));
                introduction()
            }
            (Stage::New, _) => {
                return Err(Refusal::new(
                    ErrorCodes::ServerNotInitialized,
                    "send initialize first",
                ));
            }
            (Stage::ShutDown, _) => return out_of_turn("the server is shut down"),
            (_, "initialize") => return out_of_turn("the server is initialised already"),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                self.queue.cancel(|_| true);
                Value::Null
            }
            (_, "textDocument/codeLens") => {
                let found = self.under_test(parse::<CodeLensParams>(params)?.text_document.uri);
                json!(found.map_or(Vec::new(), |(file, source)| offers::lenses(
                    &file,
                    &source,
                    self.results.of(&file)
                )))
            }
            (_, "textDocument/codeAction") => {
                let CodeActionParams {
                    text_document,
                    range,
                    context,
                    ..
                } = parse(params)?;
                let found = self.under_test(text_document.uri);
                json!(found.map_or(Vec::new(), |(file, source)| offers::actions(
                    &file,
                    &source,
                    range.start.line,
                    context.only
                )))
            }
            (_, "textDocument/hover") => return Ok(self.hover(id, parse(params)?)),
            (_, "workspace/executeCommand") => return self.execute(id, parse(params)?),
            (_, "suitesmith/results") => {
                let found = self.under_test(parse::<TextDocumentIdentifier>(params)?.uri);
                json!(found.map(|(file, source)| View::of(&file, &source, self.results.of(&file))))
            }
            (_, "suitesmith/paths") => {
                self.glance(id, parse::<Target>(params)?.find(self.documents)?, None);
                return Ok(None);
            }
            _ => {
                return Err(Refusal::new(
                    ErrorCodes::MethodNotFound,
                    format!("there is no method {method}"),
                ));
            }
        }))
    }

    fn note(&mut self, method: &str, params: Value) -> Answer<()> {
        match method {
            "textDocument/didOpen" => {
                let opened = parse::<DidOpenTextDocumentParams>(params)?.text_document;
                let file = File::named(opened.uri)?;
                self.documents.open(file.clone(), &opened.text);
                self.publish(&file);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams {
                    text_document,
                    mut content_changes,
                } = parse(params)?;
                let file = File::named(text_document.text_document_identifier.uri)?;
                let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(
                    whole,
                )) = content_changes.pop()
                else {
                    self.documents.lose_track(&file);
                    return Err(Refusal::invalid("the server takes the whole text"));
                };
                self.documents.change(&file, &whole.text);
                self.publish(&file);
            }
            "textDocument/didSave" => {
                let saved = parse::<DidSaveTextDocumentParams>(params)?.text_document;
                self.documents.save(&File::named(saved.uri)?);
            }
            "textDocument/didClose" => {
                let file = File::named(
                    parse::<DidCloseTextDocumentParams>(params)?
                        .text_document
                        .uri,
                )?;
                self.documents.close(&file);
                self.publish(&file);
            }
            "$/cancelRequest" => {
                let id = Id::from(parse::<CancelParams>(params)?.id);
                self.queue.cancel(|it| it.id == id);
            }
            "window/workDoneProgress/cancel" => {
                let token = Some(parse::<WorkDoneProgressCancelParams>(params)?.token);
                self.queue.cancel(|it| it.job.token == token);
            }
            _ => {}
        }
        Ok(())
    }

    fn under_test(&self, uri: Uri) -> Option<(File, Arc<Source>)> {
        let file = File::named(uri).ok()?;
        let source = self.documents.current(&file);
        file.is_under_test(&source).then_some((file, source))
    }

    /// `None` if the worker is to answer.
    fn hover(&mut self, id: &Id, params: HoverParams) -> Option<Value> {
        let (at, takes_markdown) = (
            params.text_document_position_params,
            self.editor.takes_markdown,
        );
        let Some((file, source)) = self.under_test(at.text_document.uri) else {
            return Some(Value::Null);
        };
        let (results, line) = (self.results.of(&file), at.position.line);
        let mut methods = source.methods().map(|it| (it.0, it.1.name_range));
        let Some((member, name)) =
            methods.find(|(_, it)| (it.start..it.end).contains(&at.position))
        else {
            let tests = results.and_then(|it| hover::tests_at(&source, it, line));
            return Some(json!(
                tests.map(|it| it.hover(source.range_of_line(line), takes_markdown))
            ));
        };
        if self.queue.is_busy() {
            let known = results.and_then(|it| it.member(member)?.paths.as_ref());
            let text = known.map_or_else(|| hover::no_paths("a run is under way"), hover::paths);
            return Some(json!(text.hover(name, takes_markdown)));
        }
        let part = Part {
            class: member.identity.class.clone(),
            member: Some(member.clone()),
            line: None,
            file,
        };
        self.glance(id, part, Some(name));
        None
    }

    fn publish(&self, file: &File) {
        if let Some(results) = self.results.of(file) {
            let all = diagnostics::all(&self.documents.current(file), results);
            wire::notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams::new(
                file.uri.clone(),
                None,
                all,
            ));
        }
    }
}
