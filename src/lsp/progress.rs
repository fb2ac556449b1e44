//! Shows a session's events as the protocol's progress and messages.

use std::sync::{Mutex, PoisonError};

use lsp_types::{
    MessageType, ProgressNotification, ProgressParams, ProgressToken, WorkDoneProgressBegin,
    WorkDoneProgressEnd, WorkDoneProgressReport,
};
use serde_json::{Value, json};

use super::wire;
use crate::session::Event;

/// Dropping it ends it.
pub struct Progress {
    token: Option<ProgressToken>,
    /// The last message and percentage.
    shown: Mutex<(String, u32)>,
}

impl Progress {
    pub fn begin(token: Option<ProgressToken>, title: String) -> Self {
        let progress = Self {
            token,
            shown: Mutex::default(),
        };
        progress.send(json!(WorkDoneProgressBegin::new(
            title,
            Some(true),
            None,
            Some(0)
        )));
        progress
    }

    fn send(&self, value: Value) {
        if let Some(token) = self.token.clone() {
            wire::notify::<ProgressNotification>(ProgressParams::new(token, value));
        }
    }

    /// An update searches twice, and still the percentage may not fall.
    pub fn report(&self, message: &str, done: f64) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        let now = (
            wire::inert(message),
            shown.1.max((100.0 * done).min(100.0) as u32),
        );
        if *shown != now {
            self.send(json!(WorkDoneProgressReport::new(
                Some(true),
                Some(now.0.clone()),
                Some(now.1)
            )));
            *shown = now;
        }
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Note(text) => {
                wire::log(MessageType::Info, text);
                self.report(text.lines().next().unwrap_or_default(), 0.0);
            }
            Event::Warning(text) => wire::tell(MessageType::Warning, text),
            Event::Building { tool, reason } => {
                let text = format!("running {tool}, since {reason}");
                wire::log(MessageType::Info, &text);
                self.report(&text, 0.0);
            }
            Event::Searching {
                done,
                covered,
                branches,
                ..
            } => {
                self.report(&format!("{covered}/{branches} branches"), done);
            }
            Event::Verifying { .. } => self.report("checking the tests on a real JVM", 0.0),
            _ => {}
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(json!(WorkDoneProgressEnd::default()));
    }
}
