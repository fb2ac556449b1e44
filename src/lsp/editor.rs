//! What the client can do, and having it show things.

use lsp_types::{
    CodeLensRefreshRequest, ProgressToken, Range, ShowDocumentParams, ShowDocumentRequest,
    WorkDoneProgressCreateParams, WorkDoneProgressCreateRequest,
};
use serde_json::Value;

use super::documents::File;
use super::wire;

#[derive(Default)]
pub struct Editor {
    pub takes_markdown: bool,
    /// It shows paths and the report by itself, from the answers to their commands.
    pub has_own_views: bool,
    shows_documents: bool,
    shows_progress: bool,
    refreshes_lenses: bool,
    tokens: u64,
}

impl Editor {
    /// Takes the parameters of `initialize`. What it cannot read there, the client cannot do.
    pub fn of(params: &Value) -> Self {
        let has = |path: &str| params.pointer(path) == Some(&Value::Bool(true));
        let formats = params.pointer("/capabilities/textDocument/hover/contentFormat");
        Self {
            takes_markdown: formats
                .and_then(Value::as_array)
                .is_none_or(|it| it.contains(&"markdown".into())),
            has_own_views: has("/initializationOptions/hasOwnViews"),
            shows_documents: has("/capabilities/window/showDocument/support"),
            shows_progress: has("/capabilities/window/workDoneProgress"),
            refreshes_lenses: has("/capabilities/workspace/codeLens/refreshSupport"),
            tokens: 0,
        }
    }

    pub fn new_token(&mut self) -> Option<ProgressToken> {
        self.tokens += 1;
        let token = (self.shows_progress)
            .then(|| ProgressToken::String(format!("suitesmith/{}", self.tokens)))?;
        wire::request::<WorkDoneProgressCreateRequest>(WorkDoneProgressCreateParams::new(
            token.clone(),
        ));
        Some(token)
    }

    pub fn refresh_lenses(&self) {
        if self.refreshes_lenses {
            wire::request::<CodeLensRefreshRequest>(());
        }
    }

    /// Says whether it can.
    pub fn open(&self, file: &File, selection: Option<Range>) -> bool {
        self.show(ShowDocumentParams::new(
            file.uri.clone(),
            None,
            Some(true),
            selection,
        ))
    }

    pub fn open_in_browser(&self, page: &File) -> bool {
        self.show(ShowDocumentParams::new(
            page.uri.clone(),
            Some(true),
            None,
            None,
        ))
    }

    fn show(&self, params: ShowDocumentParams) -> bool {
        (self.shows_documents)
            .then(|| wire::request::<ShowDocumentRequest>(params))
            .is_some()
    }
}
