//! Texts in the formats that the JDK parses or a name asks for. Neither guessing nor solving would
//! come upon them.

use itertools::Itertools;
use program::analysis::constants::passed_texts;
use program::{ClassId, Constant, Insn, MethodId, Program, is_listed};

/// In a text, `$1`, `$2` and `$3` each stand for a word of the class under test, and `$k` for one that
/// it looks up.
pub type Examples = &'static [&'static str];

/// No name server answers for this host.
const ADDRESSES: Examples = &[
    "https://host.invalid",
    "http://host.invalid/$1",
    "https://host.invalid:8443/a?$1=$2",
    "https://user@host.invalid/a#$1",
    "$1://host.invalid/$2",
    "$1:$2",
];
const DOCUMENTS: Examples = &[
    "<$1/>",
    "<$1 $2=\"1\" $3=\"1\"/>",
    "<$1 $2=\"$3\"/>",
    "<$1>$2</$1>",
    "<$1><$2>1</$2><$3/></$1>",
];
const LONGEST_LIST: usize = 4;
/// This one needs no look-up, and is set aside for documentation.
const HOSTS: Examples = &["192.0.2.1"];
const IDS: Examples = &["00000000-0000-4000-8000-000000000001"];
const ZONES: Examples = &["UTC", "Asia/Tokyo", "America/New_York"];

/// Classes, their methods that read a format, and examples of it.
#[rustfmt::skip]
const FORMATS: &[(&str, &str, Examples)] = &[
    ("java/net/URI java/net/URL", "create <init>", ADDRESSES),
    ("java/net/InetAddress java/net/InetSocketAddress java/net/Socket", "getByName createUnresolved <init>", HOSTS),
    ("javax/xml/parsers/DocumentBuilder javax/xml/parsers/SAXParser org/xml/sax/XMLReader \
        javax/xml/stream/XMLInputFactory javax/xml/transform/Transformer",
        "parse createXMLStreamReader createXMLEventReader transform", DOCUMENTS),
    ("org/w3c/dom/Document", "createElement", &["$1"]),
    ("org/w3c/dom/Element", "setAttribute", &["$k"]),
    ("java/util/Currency", "getInstance", &["USD", "EUR", "JPY", "KWD"]),
    ("java/util/TimeZone java/time/ZoneId", "getTimeZone of", ZONES),
    ("java/util/UUID", "fromString", IDS),
    ("java/security/MessageDigest", "getInstance", &["SHA-256", "MD5"]),
    ("javax/crypto/Mac", "getInstance", &["HmacSHA256"]),
    ("javax/crypto/Cipher javax/crypto/spec/SecretKeySpec", "getInstance <init>", &["AES", "0123456789abcdef"]),
    ("java/sql/Timestamp", "valueOf", &["2020-01-02 03:04:05"]),
    ("java/sql/Date java/time/LocalDate", "valueOf parse", &["2020-01-02"]),
    ("java/sql/Time java/time/LocalTime", "valueOf parse", &["03:04:05"]),
    ("java/time/LocalDateTime", "parse", &["2020-01-02T03:04:05"]),
    ("java/time/Instant java/time/OffsetDateTime java/time/ZonedDateTime", "parse", &["2020-01-02T03:04:05Z"]),
    ("java/time/Duration", "parse", &["PT1S"]),
];

/// How the names of parameters end, in lower case, and what such a one takes.
#[rustfmt::skip]
const NAMED: &[(&str, Examples)] = &[
    ("url uri endpoint", ADDRESSES),
    ("host hostname ipaddress", HOSTS),
    ("email emailaddress", &["user@example.com"]),
    ("json", &["{}", "[1]", "{\"$1\":1}", "{\"$1\":\"$2\"}"]),
    ("xml", DOCUMENTS),
    ("cron cronexpression", &["0 0 12 * * ?", "0 0 0 1 1 ? 2020", "0 12 * * *"]),
    ("timezone zoneid", ZONES),
    ("charset charsetname encoding", &["UTF-8", "ISO-8859-1"]),
    ("mimetype mediatype contenttype", &["text/plain", "application/json", "$1/$2; charset=UTF-8"]),
    ("uuid", IDS),
];

/// Examples of what a parameter's name asks for.
pub fn named(parameter: &str) -> Examples {
    let name = parameter.to_lowercase();
    let fits = |endings: &str| endings.split(' ').any(|it| name.ends_with(it));
    NAMED.iter().find(|it| fits(it.0)).map_or(&[], |it| it.1)
}

/// Examples of what a method of the JDK can read in the first text that it takes.
pub fn read_by(program: &Program, method: MethodId) -> Examples {
    let (class, method) = (program.declaring_class(method), program.method(method));
    if class.is_on_class_path() {
        return &[];
    }
    let mut formats = FORMATS.iter();
    let format = formats.find(|it| is_listed(it.1, &method.name) && is_listed(it.0, &class.name));
    format.map_or(&[], |it| it.2)
}

/// Examples of each format that these classes have the JDK read.
pub fn read_in(program: &Program, classes: &[ClassId]) -> Vec<String> {
    let methods = program
        .methods_in(classes)
        .filter(|it| it.name != "<clinit>");
    let texts = methods.flat_map(|method| {
        let formats = program
            .callees(method.id)
            .flat_map(|it| read_by(program, it));
        formats
            .map(|it| it.to_string())
            .chain(number_lists(program, method.id))
    });
    texts.chain(dates(program, classes)).unique().collect()
}

/// If these classes parse dates, one in each pattern that they spell out.
fn dates(program: &Program, classes: &[ClassId]) -> Vec<String> {
    let insns = || {
        program
            .methods_in(classes)
            .flat_map(|it| program.insns(it.id))
    };
    let parses_date = |insn: &Insn| {
        matches!(insn, Insn::Invoke { method, .. } if method.name.starts_with("parse")
            && [&method.class.name, &method.descriptor].iter().any(|it| it.contains("DateFormat") || it.contains("DateTimeFormatter")))
    };
    let date = |insn: &Insn| match insn {
        Insn::Load { constant, .. } if let Constant::String(text) = &**constant => {
            date_in(&String::from_utf16_lossy(text))
        }
        _ => None,
    };
    match insns().any(parses_date) {
        true => insns().filter_map(date).collect(),
        false => Vec::new(),
    }
}

/// 2020-01-02T03:04:05.006Z, if a text is a pattern with two of its fields or more.
fn date_in(pattern: &str) -> Option<String> {
    let (mut date, mut fields) = (String::new(), 0);
    for (at, part) in pattern.split('\'').enumerate() {
        for (count, letter) in part.chars().dedup_with_count() {
            if at % 2 == 1 || !letter.is_ascii_alphabetic() {
                date.extend(std::iter::repeat_n(letter, count));
                continue;
            }
            let number = |it: u32| format!("{it:0count$}");
            fields += 1;
            date += &match (letter, count) {
                ('y' | 'Y' | 'u', 2) => number(20),
                ('y' | 'Y' | 'u', _) => number(2020),
                ('M', 3) => "Jan".into(),
                ('M', 4..) => "January".into(),
                ('M', _) => number(1),
                ('d' | 'D', _) => number(2),
                ('H' | 'h' | 'K' | 'k', _) => number(3),
                ('m', _) => number(4),
                ('s', _) => number(5),
                ('S', _) => number(6),
                ('E', ..4) => "Thu".into(),
                ('E', _) => "Thursday".into(),
                ('a', 1) => "AM".into(),
                ('X', _) => "Z".into(),
                ('Z', _) => "+0000".into(),
                ('z', _) => "GMT".into(),
                _ => return None,
            };
        }
    }
    (fields > 1).then_some(date)
}

/// For a method that splits a text and parses numbers, such lists as `1,2,3`.
fn number_lists(program: &Program, method: MethodId) -> Vec<String> {
    let parses_number = program.callees(method).any(|it| {
        let callee = program.method(it);
        callee.descriptor.starts_with("(Ljava/lang/String;")
            && program.extends(callee.class, "java/lang/Number")
    });
    let splits =
        passed_texts(program.insns(method)).filter(|it| parses_number && it.1.name == "split");
    let patterns = splits.map(|it| String::from_utf16_lossy(it.0));
    // Of a pattern, only a plain or escaped sign is understood.
    let separators =
        patterns.filter_map(|it| it.trim_start_matches('\\').chars().exactly_one().ok());
    (separators.filter(|it| !it.is_alphanumeric()))
        .flat_map(|it| (1..=LONGEST_LIST).map(move |length| (1..=length).join(&it.to_string())))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::date_in;

    #[test]
    fn a_pattern_gives_a_date_and_a_message_none() {
        for (pattern, date) in [
            (
                "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                Some("2020-01-02T03:04:05.006Z"),
            ),
            ("EEE, d MMM yy h:mm a", Some("Thu, 2 Jan 20 3:04 AM")),
            ("not a date", None),
            ("-", None),
        ] {
            assert_eq!(date_in(pattern).as_deref(), date);
        }
    }
}
