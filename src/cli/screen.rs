//! Shows a session's events: a bar while a class is under way, and lines for the rest.

use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::{note, print};
use crate::report::visible;
use crate::session::Event;

const BAR_LENGTH: u64 = 1000;

/// The bar is drawn only if stderr is a terminal. Dropping it clears it.
#[derive(Default)]
pub struct Screen(Mutex<Option<ProgressBar>>);

impl Screen {
    pub fn show(&self, event: Event) {
        let mut bar = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let shown = bar.take();
        let (class, done, message) = match event {
            Event::Searching {
                class,
                done,
                covered,
                branches,
            } => (class, done, format!("{covered}/{branches} branches")),
            Event::Comparing {
                class,
                done,
                reached,
                lines,
            } => (class, done, format!("{reached}/{lines} changed lines")),
            Event::Racing {
                class,
                done,
                scenarios,
                suspects,
            } => (
                class,
                done,
                format!("{scenarios} scenarios, {suspects} suspect"),
            ),
            Event::Verifying { class } => (class, 1.0, "checking the tests on a real JVM".into()),
            _ => {
                drop(shown);
                return write_line(event);
            }
        };
        let bar = bar.insert(shown.unwrap_or_else(|| new_bar(class)));
        bar.set_position((done * BAR_LENGTH as f64) as u64);
        bar.set_message(message);
    }
}

fn new_bar(class: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:24}] {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(BAR_LENGTH)
        .with_style(style.progress_chars("=> "))
        .with_prefix(visible(class))
}

fn write_line(event: Event) {
    match event {
        Event::Note(text) => note(&format!("note: {text}")),
        Event::Warning(text) => note(&format!("warning: {text}")),
        Event::Building { tool, reason } => note(&format!(
            "note: {reason}; asking {tool} to compile and describe the project"
        )),
        Event::Suspected { class } => note(&visible(&format!(
            "note: {class} has a likely bug; the search goes on for others"
        ))),
        Event::Checked { class, outdated } => print(&match outdated {
            Some(why) => format!("{class}: out of date: {}", why.to_string().trim_end()),
            None => format!("{class}: up to date"),
        }),
        _ => {}
    }
}
