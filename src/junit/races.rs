//! Writes the scenario of a race as Java: for a reader, and as a test that repeats it.

use std::sync::LazyLock;

use engine::catalog::access::Access;
use engine::harness::Subject;
use engine::races::{Finding, STEP_MARK, Seen, Waits};
use itertools::Itertools;
use program::Type;

use super::body::{Body, Context};
use super::style::TEST;
use super::{Framework, Style, imports, injection, round_trip, suite_package, wiring};
use crate::java::{Annotation, Expr, File, Imports, Layout, Member, Method, Statement, Variable};
use crate::suite::{Candidate, Test, capitalise};
use crate::verify::RACE_CHECK;

const HELPER: &str = "RaceCheck";

/// The imports of the helper's source, and its class.
static HELPER_PARTS: LazyLock<(Vec<String>, &str)> = LazyLock::new(|| {
    let imported = RACE_CHECK
        .lines()
        .filter_map(|it| it.strip_prefix("import ")?.strip_suffix(';'));
    let start = RACE_CHECK.find("/**").unwrap_or(0);
    (
        imported.map(|it| it.replace('.', "/")).collect(),
        &RACE_CHECK[start..],
    )
});

/// The parts of a scenario.
pub struct Script {
    set_up: Vec<Statement>,
    /// Those of the threads, and then those after them.
    calls: Vec<Expr>,
    /// For each step of the set-up, what stands for its result.
    names: Vec<Option<Expr>>,
    parameter: String,
    helpers: Vec<Method>,
}

impl Script {
    pub fn of(subject: &Subject, finding: &Finding, style: Style) -> Self {
        let (case, start) = (finding.scenario.flat(), finding.scenario.before.len());
        let test = Test {
            name: "scenario".into(),
            chosen: Candidate::new(&case, Vec::new()),
            ..Test::default()
        };
        let mut body = Body::new(subject, style, &test);
        // No thread may make its own arguments, as the schedule does not allow for that.
        body.long_steps
            .extend(case.steps[start..].iter().flat_map(|it| it.results()));
        body.assign_variables();
        let mut helpers = Vec::new();
        let mut needs_helper = (0..start).any(|it| body.needs_injection_helper(it));
        let mut set_up = Vec::new();
        if case.is_wired(&subject.catalog) {
            let access = Access::from_package_of(subject.program, subject.catalog.subject);
            // With TestNG, all is wired by hand.
            let fields = wiring::fields(access, &subject.catalog, Framework::Testng, true);
            needs_helper |= fields.needs_helper;
            set_up.extend(
                fields
                    .set_up
                    .into_iter()
                    .map(|it| as_local(it, &fields.members)),
            );
        }
        set_up.extend(body.arrangement(start).into_iter().map(|it| it.0));
        let calls = (start..case.len())
            .map(|it| body.expression(it, Context::Typed))
            .collect();
        let name = |at: usize| {
            let is_named = case.gives_object(&subject.catalog, at)
                && (body.variables[at].is_some() || body.is_constant(at));
            is_named.then(|| body.reference(at, Context::Untyped))
        };
        let names = (0..start).map(name).collect();
        helpers.extend(needs_helper.then(injection::helper));
        if (0..start).any(|it| {
            matches!(
                case.invokable(&subject.catalog, it).action,
                engine::catalog::Action::RoundTrip(_)
            )
        }) {
            helpers.push(round_trip::helper(&suite_package(
                subject.program,
                subject.catalog.subject,
            )));
        }
        helpers.append(&mut body.helpers);
        Self {
            set_up,
            calls,
            names,
            parameter: body.unused_name("race", &[]),
            helpers,
        }
    }

    /// The lines of the set-up, and one for each call.
    pub fn lines(&self, subject: &Subject) -> (Vec<String>, Vec<String>) {
        let method = Method {
            name: "shown".into(),
            body: self.set_up.clone(),
            ..Method::default()
        };
        let file = File {
            members: vec![Member::Method(method)],
            ..File::default()
        };
        let text = file.print(imports(subject), Layout::default()).text;
        let set_up = text
            .lines()
            .filter_map(|it| it.strip_prefix("        "))
            .map(String::from);
        (
            set_up.collect(),
            self.calls
                .iter()
                .map(|it| it.print(&mut imports(subject)))
                .collect(),
        )
    }

    /// Puts the name of each step of the set-up in place of its number.
    pub fn with_names(&self, text: &str) -> String {
        let part =
            |(at, part): (usize, &str)| match part.parse::<usize>().ok().filter(|_| at % 2 == 1) {
                Some(step) => self.names[step]
                    .as_ref()
                    .map_or("an object of the set-up".into(), Expr::to_string),
                None => part.into(),
            };
        text.split(STEP_MARK).enumerate().map(part).collect()
    }

    fn method(&self, name: &str, finding: &Finding, helper: &Type) -> Method {
        let race = || Expr::name(&self.parameter);
        let mut body = self.set_up.clone();
        let results = finding.sequential.iter().chain([&finding.seen]).flatten();
        let texts = results.filter_map(|it| {
            if let Seen::Returned(text) = it {
                Some(text)
            } else {
                None
            }
        });
        let steps = texts
            .flat_map(|it| it.split(STEP_MARK).skip(1).step_by(2))
            .filter_map(|it| it.parse::<usize>().ok());
        let named = steps
            .sorted()
            .dedup()
            .filter_map(|it| self.names[it].clone())
            .collect_vec();
        if !body.is_empty() {
            body.push(Statement::Blank);
        }
        if !named.is_empty() {
            body.push(race().call("name", named).statement());
        }
        if finding.waits != Waits::Never {
            let waits = Expr::Type(helper.clone())
                .field("Waits")
                .field(&format!("{:?}", finding.waits).to_uppercase());
            body.push(race().call("allow", [waits]).statement());
        }
        let scenario = &finding.scenario;
        let groups = scenario
            .threads
            .iter()
            .map(|it| ("thread", it.len()))
            .chain([("after", scenario.after.len())]);
        let mut calls = self.calls.iter().enumerate();
        for (group, count) in groups.filter(|it| it.1 > 0) {
            let add = |chain: Expr, (at, call): (usize, &Expr)| {
                let counts = finding.has_result[at] && !finding.is_unjudged[at];
                chain.call(
                    if counts { "call" } else { "run" },
                    [Expr::Lambda(Vec::new(), call.clone().into())],
                )
            };
            body.push(
                calls
                    .by_ref()
                    .take(count)
                    .fold(race().call(group, []), add)
                    .statement(),
            );
        }
        Method {
            modifiers: &["private", "static"],
            name: name.into(),
            parameters: vec![Variable::new(helper.clone(), &self.parameter, None)],
            throws: Some(Type::class("java/lang/Throwable")),
            body,
            ..Method::default()
        }
    }
}

/// Declares the variable that a statement assigns, if the suite would have a field for it.
fn as_local(statement: Statement, fields: &[Member]) -> Statement {
    let declare = |member: &Member| match (member, &statement) {
        (Member::Field(field), Statement::Expr(Expr::Assign(target, value)))
            if **target == Expr::name(&field.name) =>
        {
            Some(Statement::declare(
                field.ty.clone(),
                field.name.clone(),
                (**value).clone(),
            ))
        }
        _ => None,
    };
    fields.iter().find_map(declare).unwrap_or(statement)
}

/// Such as `depositBesideWithdraw`, and each its own.
pub fn names(subject: &Subject, findings: &[&Finding]) -> Vec<String> {
    let name_of = |step: &engine::harness::case::Step| {
        let method = subject.catalog.invokable(step.call).method();
        method.map_or(String::new(), |it| {
            capitalise(&subject.program.method(it).name)
        })
    };
    let mut names = Vec::<String>::new();
    for finding in findings {
        let name = finding
            .scenario
            .threads
            .iter()
            .map(|it| it.iter().map(name_of).join("Then"))
            .join("Beside");
        let mut chars = name.chars();
        let name = String::from_iter(
            chars
                .next()
                .into_iter()
                .flat_map(char::to_lowercase)
                .chain(chars),
        );
        let numbered = (2..).map(|it| format!("{name}{it}"));
        names.extend(
            [name.clone()]
                .into_iter()
                .chain(numbered)
                .find(|it| !names.contains(it)),
        );
    }
    names
}

pub fn test_name(scenario: &str) -> String {
    format!("{scenario}ActsAsInSequence")
}

/// A finding, with the name of its methods.
pub struct Named<'a> {
    pub name: &'a str,
    pub finding: &'a Finding,
    pub script: &'a Script,
    /// What its test says of it.
    pub comment: String,
}

fn file(
    class: &str,
    all: &[Named],
    helper: &Type,
    mut test: impl FnMut(&Named) -> Vec<Member>,
) -> File {
    let mut file = File {
        name: class.into(),
        ..File::default()
    };
    for it in all {
        file.members.extend(test(it));
        file.members.push(Member::Method(
            it.script.method(it.name, it.finding, helper),
        ));
    }
    let helpers = all
        .iter()
        .flat_map(|it| &it.script.helpers)
        .unique_by(|it| &it.name);
    file.members.extend(helpers.cloned().map(Member::Method));
    file
}

/// The scenarios alone, for the JVM that forces their schedules.
pub fn scenarios(subject: &Subject, class: &str, all: &[Named]) -> String {
    let helper = Type::class(&format!("suitesmith/verify/{HELPER}"));
    file(class, all, &helper, |_| Vec::new())
        .print(imports(subject), Layout::default())
        .text
}

/// A class of tests that needs nothing but its framework. `warnings` are those of javac that it has to suppress.
pub fn tests(
    subject: &Subject,
    class: &str,
    all: &[Named],
    (style, warnings): (Style, &[String]),
) -> String {
    let package = suite_package(subject.program, subject.catalog.subject);
    let in_package = |name: &str| Type::class(format!("{package}/{name}").trim_start_matches('/'));
    let (helper, own) = (in_package(HELPER), in_package(class));
    let test = |it: &Named| {
        let repeat = match it.finding.changes_static_state {
            true => Expr::Type(helper.clone()).call(
                "repeatAfresh",
                [Expr::Type(own.clone()).field("class"), Expr::text(it.name)],
            ),
            false => Expr::Type(helper.clone()).call(
                "repeat",
                [Expr::MethodReference(own.clone(), it.name.into())],
            ),
        };
        let method = Method {
            throws: Some(Type::class("java/lang/Throwable")),
            body: vec![repeat.statement()],
            ..style.framework.method(TEST, &test_name(it.name))
        };
        vec![Member::Comment(it.comment.clone()), Member::Method(method)]
    };
    let mut file = file(class, all, &helper, test);
    (file.modifiers, file.is_unicode) = (
        style.framework.visibility(),
        style.encoding == super::Encoding::Utf8,
    );
    let suppressed = Expr::Array(None, warnings.iter().map(|it| Expr::text(it)).collect());
    file.annotations.extend(
        (!warnings.is_empty())
            .then_some(Annotation("java/lang/SuppressWarnings", Some(suppressed))),
    );
    let mut imports = imports(subject);
    let helper = nested_helper(&mut imports, style.layout);
    let text = file.print(imports, style.layout).text;
    format!("{}\n{helper}}}\n", text.trim_end().trim_end_matches('}'))
}

/// A class of the project may have the name of one that the helper uses.
fn nested_helper(imports: &mut Imports, layout: Layout) -> String {
    let (imported, source) = &*HELPER_PARTS;
    let mut text = source.replacen("public final class", "public static final class", 1);
    for class in imported {
        let (simple, spelled) = (program::simple_name(class), imports.ty(&Type::class(class)));
        let words = Vec::from_iter(
            text.chars()
                .chunk_by(|it| it.is_alphanumeric())
                .into_iter()
                .map(|it| String::from_iter(it.1)),
        );
        text = words
            .into_iter()
            .map(|it| if it == simple { spelled.clone() } else { it })
            .collect();
    }
    let indented = text.lines().map(|line| {
        let code = line.trim_start();
        let depth = if code.is_empty() {
            0
        } else {
            line.len() - code.len() + 4
        };
        format!(
            "{}{code}\n",
            " ".repeat(depth / 4 * layout.indent + depth % 4)
        )
    });
    layout.outdent(&String::from_iter(indented), 0)
}
