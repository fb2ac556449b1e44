//! The value that a person would write for a parameter, going by its name, type and annotations.
//! No two in a test are the same, so a swap cannot hide.

use engine::catalog::{Action, Role};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case, Step};
use engine::harness::values::from_integer;
use itertools::Itertools;
use program::analysis::accessors::field_written_by;
use program::{MethodId, Program, STRING, is_listed, simple_name};
use solver::Primitive;

use crate::suite::{split, words};

/// The last words of names, and what such a thing looks like. No name server answers for these hosts.
#[rustfmt::skip]
const TEXTS: &[(&str, &[&str])] = &[
    ("email mail email-address recipient", &["alice@example.com", "bob@example.com"]),
    ("url uri endpoint link", &["https://host.invalid/home", "https://host.invalid/other"]),
    ("host hostname host-name", &["host.invalid", "192.0.2.1"]),
    ("ip ip-address remote-addr", &["192.0.2.1", "192.0.2.2"]),
    ("first-name given-name full-name", &["Alice", "Bob"]),
    ("last-name surname family-name", &["Smith", "Jones"]),
    ("user username user-name login", &["alice", "bob"]),
    ("password passwd secret", &["secret", "other-secret"]),
    ("phone telephone mobile phone-number", &["5550100100", "5550100101"]),
    ("city town", &["Lisbon", "Oslo"]),
    ("street address", &["1 Main Street", "2 High Street"]),
    ("zip zip-code postcode postal-code", &["10001", "10002"]),
    ("country country-code", &["US", "DE"]),
    ("language lang", &["en", "de"]),
    ("currency currency-code", &["USD", "EUR"]),
    ("date birthday", &["2020-03-14", "2020-03-15"]),
    ("connect-string connection-string", &["host.invalid:8080", "192.0.2.1:8080"]),
    ("version version-spec spec", &["1.0", "2.0"]),
    ("path request-uri", &["/home", "/other"]),
    ("file-name filename", &["notes.txt", "other.txt"]),
    ("charset charset-name encoding", &["UTF-8", "ISO-8859-1"]),
    ("content-type mime-type media-type", &["text/plain", "application/json"]),
    ("time-zone timezone zone-id", &["UTC", "Asia/Tokyo"]),
    ("cron cron-expression", &["0 0 12 * * ?", "0 30 6 * * ? 2099"]),
    ("uuid", &["00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"]),
    ("method http-method", &["GET", "POST"]),
    ("sql", &["select 1", "select 2"]),
    ("json", &["{}", "[]"]),
    ("msg", &["message"]),
    ("ctx", &["context"]),
];
#[rustfmt::skip]
const NUMBERS: &[(&str, i64)] = &[
    ("id", 42),
    ("port", 8080),
    ("timeout millis ms delay interval period", 1000),
    ("seconds minutes age", 30),
    ("price amount total balance cost salary", 25),
    ("year", 2020),
];
/// These say nothing about a value.
const NAMELESS: &str =
    "arg obj object str string val input element elements item args other text values";

/// How many like values there are of a number or a name.
const FAMILY: i64 = 16;
/// For a number that gets divided.
pub const LARGE: i64 = 100;

pub const DAY: i64 = 86_400_000;
pub const NOON: i64 = 1_584_187_200_000;
const YEARS_30: i64 = 10_958 * DAY;
/// The JDK's makers of dates and times: their values, which of those rises in the next one, by how
/// much, and what moves the first into the past.
#[rustfmt::skip]
const MAKERS: &[Maker] = &[
    ("java/time/LocalDate", "of(III", &[2020, 3, 14], (2, 1), 30),
    ("java/time/LocalTime", "of(III", &[9, 30, 15], (0, 1), 0),
    ("java/time/YearMonth", "of(II", &[2020, 3], (1, 1), 30),
    ("java/time/Instant", "ofEpochMilli(J", &[NOON], (0, DAY), YEARS_30),
    ("java/time/Duration", "ofSeconds(J", &[30], (0, 30), 0),
    ("java/util/Date", "<init>(J", &[NOON], (0, DAY), YEARS_30),
    ("java/util/GregorianCalendar", "<init>(III", &[2020, 2, 14], (2, 1), 30),
];

type Maker = (
    &'static str,
    &'static str,
    &'static [i64],
    (usize, i64),
    i64,
);

fn maker(program: &Program, id: MethodId) -> Option<&'static Maker> {
    let (class, method) = (program.declaring_class(id), program.method(id));
    let is_it =
        |member: &str| member.strip_prefix(&*method.name) == Some(method.parameter_descriptor());
    MAKERS.iter().find(|it| it.0 == class.name && is_it(it.1))
}

pub fn has_values(program: &Program, method: MethodId) -> bool {
    maker(program, method).is_some()
}

/// `birthDate` becomes `birth-date`.
fn dashed(name: &str) -> String {
    split(&words(name)).join("-").to_lowercase()
}

/// What one element of a collection with this name is called.
fn singular(name: &str) -> String {
    let name = name
        .strip_suffix("List")
        .filter(|it| !it.is_empty())
        .unwrap_or(name);
    match (name.strip_suffix("ies"), name.strip_suffix('s')) {
        (Some(stem), _) => format!("{stem}y"),
        (_, Some(stem))
            if stem.len() > 1 && !stem.ends_with(['s', 'u']) && !stem.ends_with("se") =>
        {
            stem.into()
        }
        _ => name.into(),
    }
}

/// Whether a text is one in camel case, which no free value is.
fn is_name(text: &[u16]) -> bool {
    let text = String::from_utf16_lossy(text);
    text.chars().all(|it| it.is_ascii_alphabetic()) && split(&text).count() > 1 && text.len() > 4
}

/// What the argument at a position is called. A value inside one of the JDK's is called as that is.
pub fn name_at(subject: &Subject, case: &Case, step: usize, position: usize) -> Option<String> {
    let (program, catalog) = (subject.program, &subject.catalog);
    let invokable = case.invokable(catalog, step);
    let after_verb = |method: MethodId, verbs: &[&str]| {
        let name = &program.method(method).name;
        let mut rests = verbs.iter().filter_map(|it| name.strip_prefix(it));
        rests
            .find(|it| it.starts_with(char::is_uppercase))
            .map(String::from)
    };
    let of_holder = || {
        let holder = case.steps[step].receiver(catalog).unwrap_or(step);
        let takes = |(at, user): (usize, &Step)| {
            let first = usize::from(catalog.invokable(user.call).has_receiver);
            Some((
                at,
                (first..user.args.len()).find(|&it| user.args[it] == Arg::Result(holder))?,
            ))
        };
        let (user, position) = case
            .steps
            .iter()
            .enumerate()
            .skip(step + 1)
            .find_map(takes)?;
        name_at(subject, case, user, position)
    };
    match invokable.action {
        Action::Stubbing(it) => {
            after_verb(it.method, &["get"]).or(Some(program.method(it.method).name.clone()))
        }
        Action::NewArray => of_holder().map(|it| singular(&it)),
        Action::Call { method, .. }
            if !program.declaring_class(method).is_on_class_path()
                && invokable.role == Role::Support =>
        {
            let owner = program.method(method).class;
            match program.extends(owner, "java/lang/Throwable") {
                true if position == 0 => Some("message".into()),
                true => invokable.parameter(position).name.clone(),
                false if program.method(method).name == "singletonMap" => {
                    Some(if position == 0 { "key" } else { "value" }.into())
                }
                false if program.extends(owner, "java/util/Map") => {
                    match &case.steps[step].args[..] {
                        // An entry's value is called as its key, if the code asks for that.
                        [_, Arg::Text(key), _] if position == 2 && is_name(key) => {
                            String::from_utf16(key).ok()
                        }
                        _ => invokable.parameter(position).name.clone(),
                    }
                }
                false => of_holder().filter(|_| !program.extends(owner, "java/io/Closeable")),
            }
        }
        Action::Call { method, .. } if invokable.parameters.len() == 2 => {
            let own = invokable.parameter(position).name.clone();
            let is_text = catalog
                .ty(invokable.parameter(position).ty)
                .ty
                .is_class(STRING);
            // An interface keeps no names, and a getter mostly takes that of a thing.
            let key = after_verb(method, &["get"])
                .filter(|_| is_text)
                .map(|_| "name".into());
            after_verb(method, &["set"]).or(own).or(key)
        }
        _ => invokable.parameter(position).name.clone(),
    }
}

/// The names of the annotations on a parameter, or on the field that a setter stores it in.
fn annotations(subject: &Subject, case: &Case, step: usize, position: usize) -> Vec<String> {
    let (program, invokable) = (subject.program, case.invokable(&subject.catalog, step));
    let Some(method) = invokable
        .method()
        .filter(|&it| program.declaring_class(it).is_on_class_path())
    else {
        return Vec::new();
    };
    let own = program.parameter_annotations(method).into_iter();
    let own = own.filter(|it| it.0 + usize::from(invokable.has_receiver) == position);
    let field = field_written_by(program, method).map(|it| program.field(it));
    let of_field = field
        .into_iter()
        .flat_map(|it| program.field_annotation_types(it));
    let names = own
        .map(|it| it.1.name)
        .chain(of_field.map(|it| simple_name(&it).into()));
    names.map(|it| dashed(&it)).collect()
}

fn ends_with_any(name: &str, endings: &str) -> bool {
    let is_ending = |it| {
        name.strip_suffix(it)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('-'))
    };
    endings.split(' ').any(is_ending)
}

/// The best values for a literal of the kind that stands at a position. None for a flag or a character.
pub fn values(subject: &Subject, case: &Case, step: usize, position: usize) -> Vec<Arg> {
    let is_taken = |value: &Arg| {
        let is_it = |(at, other): (usize, usize)| {
            let is_same = match (value, &case.steps[at].args[other]) {
                (
                    Arg::Number(ty, a) | Arg::Boxed(ty, a),
                    Arg::Number(of, b) | Arg::Boxed(of, b),
                ) => {
                    *of != Primitive::Boolean
                        && a == b
                        && ty.sort().is_float() == of.sort().is_float()
                }
                (a, b) => a == b,
            };
            is_same
                && !is_part_of_date(subject, case, at)
                && !case.invokable(&subject.catalog, at).is_key(other)
        };
        let places =
            (0..=step).flat_map(|at| (0..case.steps[at].args.len()).map(move |it| (at, it)));
        places.take_while(|&it| it != (step, position)).any(is_it)
    };
    // The examples of a format differ in kind, so the second is worth a try too.
    let free = |family: Vec<Arg>| {
        let (count, is_fixed) = (
            if family.len() == 2 { 2 } else { 1 },
            matches!(family[..], [Arg::Number(..)]),
        );
        family
            .into_iter()
            .filter(move |it| is_fixed || !is_taken(it))
            .take(count)
    };
    families(subject, case, step, position)
        .into_iter()
        .flat_map(free)
        .collect()
}

/// Whether a literal is one that a person might have chosen freely.
pub fn is_usual(subject: &Subject, case: &Case, step: usize, position: usize) -> bool {
    let own = &case.steps[step].args[position];
    // A text that could not fit its name says so.
    let fitting = if matches!(own, Arg::Text(_)) {
        1
    } else {
        usize::MAX
    };
    let mut families = families(subject, case, step, position)
        .into_iter()
        .take(fitting);
    let is_large = matches!(*own, Arg::Number(ty, bits) | Arg::Boxed(ty, bits) if bits == from_integer(ty, LARGE));
    is_large || is_part_of_date(subject, case, step) || families.any(|it| it.contains(own))
}

fn is_part_of_date(subject: &Subject, case: &Case, step: usize) -> bool {
    (case.invokable(&subject.catalog, step).method())
        .is_some_and(|it| has_values(subject.program, it))
}

/// Lists of like values, the most fitting first.
fn families(subject: &Subject, case: &Case, step: usize, position: usize) -> Vec<Vec<Arg>> {
    let name = name_at(subject, case, step, position).map(|it| dashed(&it));
    let name = name.filter(|it| !is_listed(NAMELESS, it.trim_end_matches(char::is_numeric)));
    let names = annotations(subject, case, step, position)
        .into_iter()
        .chain(name.clone())
        .collect_vec();
    let fits = |endings: &str| names.iter().any(|it| ends_with_any(it, endings));
    let name = name.filter(|it| it.len() > 2 || it == "id");
    match case.steps[step].args[position] {
        Arg::Text(_) => {
            let text = |it: String| Arg::Text(it.encode_utf16().collect());
            // The longest ending says the most.
            let rows = TEXTS
                .iter()
                .flat_map(|row| row.0.split(' ').map(move |it| (it, row.1)));
            let known = rows
                .filter(|it| fits(it.0))
                .max_by_key(|it| it.0.len())
                .map(|it| it.1.iter().map(|it| it.to_string()).collect_vec());
            let own = name.map(|it| {
                let numbered = (3..FAMILY).map(|number| format!("{it}-{number}"));
                [it.clone(), format!("other-{it}")]
                    .into_iter()
                    .chain(numbered)
                    .collect_vec()
            });
            let letters = Vec::from_iter(('a'..='z').map(String::from));
            let all = known.into_iter().chain(own).chain([letters]);
            all.map(|it| it.into_iter().map(text).collect()).collect()
        }
        Arg::Number(Primitive::Boolean | Primitive::Char, _)
        | Arg::Boxed(Primitive::Boolean | Primitive::Char, _) => Vec::new(),
        ref old @ (Arg::Number(ty, _) | Arg::Boxed(ty, _)) => {
            let number = |it: i64| match old {
                Arg::Boxed(..) => Arg::Boxed(ty, from_integer(ty, it)),
                _ => Arg::Number(ty, from_integer(ty, it)),
            };
            let invokable = case.invokable(&subject.catalog, step);
            if let Some(&(_, _, values, (rising, stride), past)) =
                invokable.method().and_then(|it| maker(subject.program, it))
            {
                let earlier = case.steps[..step]
                    .iter()
                    .filter(|it| it.call == case.steps[step].call);
                let later = if position == rising {
                    earlier.count() as i64 % 8 * stride
                } else {
                    0
                };
                let is_birth = position == 0
                    && names
                        .iter()
                        .any(|it| it.contains("birth") || it.contains("born"));
                return vec![vec![number(
                    values[position] + later - if is_birth { past } else { 0 },
                )]];
            }
            // A part of an array lies within it.
            let is_array =
                |&it: &usize| case.invokable(&subject.catalog, it).action == Action::NewArray;
            if let Some(array) = case.steps[step]
                .results()
                .find(is_array)
                .filter(|_| ty == Primitive::Int)
            {
                let bounds = [
                    ("start offset off from", 0),
                    ("length len count end", case.steps[array].args.len() as i64),
                ];
                if let Some(bound) = bounds.iter().find(|it| fits(it.0)) {
                    return vec![vec![number(bound.1)]];
                }
            }
            let is_wide = !matches!(ty, Primitive::Byte | Primitive::Short);
            let known = NUMBERS
                .iter()
                .find(|it| is_wide && fits(it.0))
                .map(|it| it.1);
            // One would hide a dropped factor.
            let least = if name.is_some() && invokable.action != Action::NewArray {
                2
            } else {
                1
            };
            known
                .into_iter()
                .chain([least])
                .map(|it| (it..it + FAMILY).map(number).collect())
                .collect()
        }
        Arg::Null | Arg::Result(_) => Vec::new(),
    }
}

/// Gives each literal of a step its best value.
pub fn fill(subject: &Subject, case: &mut Case, step: usize) {
    for position in 0..case.steps[step].args.len() {
        if let Some(value) = values(subject, case, step, position).into_iter().next() {
            case.steps[step].args[position] = value;
        }
    }
}
