//! Starts each command, and answers it once it is done.

use itertools::Itertools;
use lsp_types::json_rpc::Id;
use lsp_types::{ExecuteCommandParams, MessageType, Range};
use serde_json::{Value, json};

use super::documents::File;
use super::job::{Generated, Job, Outcome, Work};
use super::queue::Pending;
use super::results::ClassResults;
use super::source::Source;
use super::target::{Action, Part, Target};
use super::wire::{self, Answer, Refusal};
use super::{Server, hover, view};
use crate::report::changes::ChangeKind;
use crate::report::summary::{changes, share};
use crate::report::{ClassReport, Status, plural};
use crate::session::Cancel;

impl Server<'_> {
    /// `None` if the worker is to answer.
    pub(super) fn execute(
        &mut self,
        id: &Id,
        params: ExecuteCommandParams,
    ) -> Answer<Option<Value>> {
        let name = &params.command;
        let action = name
            .parse()
            .map_err(|_| Refusal::invalid(format!("there is no command {name}")))?;
        let argument = params
            .arguments
            .and_then(|it| it.into_iter().next())
            .unwrap_or_default();
        let target: Target = serde_json::from_value(argument)
            .map_err(|it| Refusal::invalid(format!("{name} takes one object with a uri: {it}")))?;
        let part = target.find(self.documents)?;
        let work = match action {
            Action::Generate => Work::Generate,
            Action::CoverLine if part.line.is_none() => {
                return Err(Refusal::invalid("the line lies in no method"));
            }
            Action::CoverLine => Work::Cover,
            Action::ShowPaths => Work::Paths,
            Action::ShowReport => return self.show_report(&part).map(Some),
            Action::ShowTest => return self.show_test(&part, target.test.as_deref()).map(Some),
        };
        let token =
            (params.work_done_progress_params.work_done_token).or_else(|| self.editor.new_token());
        let job = Job {
            work,
            part,
            cancel: Cancel::default(),
            token,
        };
        self.queue.add(Pending {
            id: id.clone(),
            job,
            hover: None,
        });
        Ok(None)
    }

    pub(super) fn glance(&mut self, id: &Id, part: Part, hover: Option<Range>) {
        let job = Job {
            work: Work::Glance,
            part,
            cancel: Cancel::default(),
            token: None,
        };
        self.queue.add(Pending {
            id: id.clone(),
            job,
            hover,
        });
    }

    pub(super) fn finish(&mut self, Pending { id, job, hover }: Pending, outcome: Answer<Outcome>) {
        let file = &job.part.file;
        let as_hover =
            |text: hover::Text, range| json!(text.hover(range, self.editor.takes_markdown));
        let answer = match (outcome, hover) {
            (Ok(Outcome::Suite(run)), _) => self.deliver(&job, *run),
            (
                Ok(Outcome::Paths {
                    summaries,
                    file: text,
                }),
                _,
            ) => {
                let answer = match hover {
                    Some(range) => as_hover(hover::paths(&summaries[0].1), range),
                    None => json!(
                        summaries
                            .iter()
                            .map(|it| view::Paths::of(Target::of_member(file, &it.0), &it.1))
                            .collect_vec()
                    ),
                };
                if job.work == Work::Paths
                    && !self.editor.has_own_views
                    && !text.is_some_and(|it| self.editor.open(&it, None))
                {
                    wire::tell(
                        MessageType::Info,
                        summaries.iter().map(|it| &it.1).join("\n").trim_end(),
                    );
                }
                self.results.of_mut(file).add_paths(summaries);
                Ok(answer)
            }
            (Err(refusal), Some(range)) if !refusal.is_cancellation() => {
                Ok(as_hover(hover::no_paths(&refusal.message), range))
            }
            (Err(refusal), _) => Err(refusal),
        };
        self.results
            .of_mut(file)
            .prune(&self.documents.current(file));
        wire::respond(&id, answer);
    }

    fn deliver(&mut self, Job { work, part, .. }: &Job, run: Generated) -> Answer {
        self.results
            .of_mut(&part.file)
            .add_run(&part.class, &run, *work == Work::Cover);
        self.publish(&part.file);
        self.editor.refresh_lenses();
        let Generated {
            mut report, suite, ..
        } = run;
        report.details = None;
        let (name, reason) = (part.name(), report.reason.as_deref().unwrap_or_default());
        let goal = report.user_goals.first();
        if let Some(missed) = goal.filter(|it| it.test.is_none()) {
            return Err(Refusal::failed(format!(
                "{}: {}",
                missed.goal,
                missed.verdict()
            )));
        }
        if report.status == Status::Failed {
            return Err(Refusal::failed(format!(
                "No tests were written for {name}: {reason}"
            )));
        }
        let message = match goal {
            Some(goal) => format!("{}: {}", goal.goal, goal.verdict()),
            None if report.status == Status::Skipped => format!("{name} gets no tests: {reason}"),
            None => headline(&name, &report),
        };
        let is_notable = |kind| {
            matches!(
                kind,
                ChangeKind::BehaviourChanged | ChangeKind::YoursIsBroken
            )
        };
        let kind = match report.changes.iter().any(|it| is_notable(it.kind)) {
            true => MessageType::Warning,
            false => MessageType::Info,
        };
        wire::tell(kind, &(message + &changes(&report)));
        if let Some(suite) = &suite {
            let added = report
                .changes
                .iter()
                .filter(|it| it.kind == ChangeKind::Added)
                .map(|it| &it.test);
            let replaced = report.changes.iter().filter_map(|it| it.successor.as_ref());
            let known = part
                .member
                .as_ref()
                .and_then(|it| self.results.of(&part.file)?.member(it));
            let test = (goal.and_then(|it| it.test.as_ref()).into_iter())
                .chain(replaced.chain(added))
                .chain(known.iter().flat_map(|it| &it.tests))
                .next();
            let source = Source::of(&self.documents.saved(suite).unwrap_or_default());
            self.editor
                .open(suite, test.and_then(|it| start_of(&source, it)));
        }
        Ok(json!({"uri": suite.map(|it| it.uri), "report": report}))
    }

    fn known(&self, part: &Part, file: fn(&ClassResults) -> &Option<File>) -> Answer<&File> {
        let known = self
            .results
            .of(&part.file)
            .and_then(|it| file(it.class(&part.class)?).as_ref());
        known.ok_or_else(|| Refusal::failed(format!("generate tests for {} first", part.class)))
    }

    fn show_report(&self, part: &Part) -> Answer {
        let page = self.known(part, |it| &it.page)?;
        if !self.editor.has_own_views && !self.editor.open_in_browser(page) {
            wire::tell(MessageType::Info, &format!("the report is {}", page.uri));
        }
        Ok(json!({"uri": page.uri}))
    }

    fn show_test(&self, part: &Part, test: Option<&str>) -> Answer {
        let suite = self.known(part, |it| &it.suite)?;
        let missing = |test| Refusal::failed(format!("{} has no test {test}", suite.name()));
        let range =
            test.map(|it| start_of(&self.documents.current(suite), it).ok_or_else(|| missing(it)));
        let range = range.transpose()?;
        self.editor.open(suite, range);
        Ok(json!({"uri": suite.uri, "range": range}))
    }
}

fn headline(name: &str, report: &ClassReport) -> String {
    let bugs = Some(report.findings.len()).filter(|&it| it > 0);
    let bugs = bugs.map_or(String::new(), |it| {
        format!(", {}", plural(it, "likely bug"))
    });
    let branches = share(report.branches_covered, report.branches);
    format!("{name}: {branches}{bugs}")
}

/// Empty, so that a stray key replaces nothing.
fn start_of(suite: &Source, test: &str) -> Option<Range> {
    let start = suite
        .methods()
        .find(|it| it.1.name == test)?
        .1
        .name_range
        .start;
    Some(Range::new(start, start))
}
