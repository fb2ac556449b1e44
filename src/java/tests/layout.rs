//! How files look, and where lines break.

use std::fs;

use itertools::Itertools;
use program::{STRING, Type};
use solver::Primitive;

use super::{NARROW_TABS, class, method};
use crate::fixtures;
use crate::java::{
    Annotation, Expr, File, Imports, Layout, Member, Method, New, Operator, Statement, Variable,
};

const LOANS: &str = r#"package library;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class LoansTest {

    @Mock private BookRepository books;
    @InjectMocks private Loans loans;
    private Book book;

    @BeforeEach
    void setUp() {
        book = new Book("Title");
    }

    @Test
    void lendSavesBook(@TempDir Path folder) {
        when(books.findById(1L)).thenReturn(Optional.of(book)).thenReturn(Optional.empty())
                .thenThrow(new IllegalStateException("The repository is closed"));

        loans.lend(1L, "reader@example.com");

        verify(books).save(book);
        assertThrows(IllegalStateException.class, () -> loans.export(folder));
    }
}
"#;

fn loans_test() -> File {
    let [books, loans, book, folder] = ["books", "loans", "book", "folder"].map(Expr::name);
    let variable = |annotation: Option<&'static str>, class, name| Variable {
        annotations: Vec::from_iter(annotation.map(|it| Annotation(it, None))),
        ..Variable::new(Type::class(class), name, None)
    };
    let field =
        |annotation, class, name| Member::Field(variable(annotation, class, name).private());
    let new = |class, text| Expr::from(New::of(Type::class(class), vec![Expr::text(text)]));
    let mockito = |name, argument| Expr::Imported("org/mockito/Mockito", name, vec![argument]);
    let id = Expr::Number(Primitive::Long, 1);
    let optional = Expr::class_named("java/util/Optional");
    let failure = "java/lang/IllegalStateException";
    let creation = book.clone().assign(new("library/Book", "Title"));
    let set_up = Method {
        annotations: vec![Annotation("org/junit/jupiter/api/BeforeEach", None)],
        ..method("setUp", vec![creation.statement()])
    };
    let stubbing = mockito("when", books.clone().call("findById", [id.clone()]))
        .call("thenReturn", [optional.clone().call("of", [book.clone()])])
        .call("thenReturn", [optional.call("empty", [])])
        .call("thenThrow", [new(failure, "The repository is closed")]);
    let reader = Expr::text("reader@example.com");
    let export = Expr::Lambda(Vec::new(), loans.clone().call("export", [folder]).into());
    let thrown = vec![Expr::class_named(failure).field("class"), export];
    let body = vec![
        stubbing.statement(),
        Statement::Blank,
        loans.call("lend", [id, reader]).statement(),
        Statement::Blank,
        mockito("verify", books).call("save", [book]).statement(),
        Expr::Imported("org/junit/jupiter/api/Assertions", "assertThrows", thrown).statement(),
    ];
    let temporary = Some("org/junit/jupiter/api/io/TempDir");
    let test = Method {
        annotations: vec![Annotation("org/junit/jupiter/api/Test", None)],
        parameters: vec![variable(temporary, "java/nio/file/Path", "folder")],
        ..method("lendSavesBook", body)
    };
    let extension = Expr::class_named("org/mockito/junit/jupiter/MockitoExtension").field("class");
    let extend_with = "org/junit/jupiter/api/extension/ExtendWith";
    File {
        annotations: vec![Annotation(extend_with, Some(extension))],
        modifiers: &[],
        name: "LoansTest".into(),
        is_unicode: false,
        members: vec![
            field(Some("org/mockito/Mock"), "library/BookRepository", "books"),
            field(Some("org/mockito/InjectMocks"), "library/Loans", "loans"),
            field(None, "library/Book", "book"),
            Member::Method(set_up),
            Member::Method(test),
        ],
    }
}

#[test]
fn a_class_with_mocks_and_shared_set_up_compiles() {
    let program = fixtures::program("printing");
    let imports = Imports::new(&program, "library", 17);
    let text = loans_test().print(imports, Layout::default()).text;
    assert_eq!(text, LOANS);

    let mut classpath = judge::jars(&[
        judge::JUNIT,
        "org.mockito:mockito-core:5.14.2",
        "org.mockito:mockito-junit-jupiter:5.14.2",
    ])
    .unwrap();
    classpath.push(judge::fixtures("testdata/printing").unwrap());
    let folder = tempfile::tempdir().unwrap();
    let sources = folder.path().join("loans");
    fs::create_dir(&sources).unwrap();
    fs::write(sources.join("LoansTest.java"), text).unwrap();
    let jdk = judge::Jdk::pinned().unwrap();
    let classes = jdk.compile(sources, 17, &classpath);
    assert!(classes.unwrap().join("library/LoansTest.class").exists());
}

/// From the test's annotation to its first empty line.
fn start_of_test(layout: Layout) -> Vec<String> {
    let text = loans_test().print(Imports::default(), layout).text;
    let lines = text.lines().skip_while(|it| !it.ends_with("@Test"));
    Vec::from_iter(lines.take_while(|it| !it.is_empty()).map(String::from))
}

#[test]
fn a_tab_counts_for_its_width() {
    assert_eq!(
        start_of_test(NARROW_TABS),
        [
            "\t@Test",
            "\tvoid lendSavesBook(@TempDir Path folder) {",
            "\t\twhen(books.findById(1L))",
            "\t\t\t\t.thenReturn(Optional.of(book))",
            "\t\t\t\t.thenReturn(Optional.empty()).thenThrow(",
            "\t\t\t\tnew IllegalStateException(",
            "\t\t\t\t\"The repository is closed\"));",
        ]
    );
}

#[test]
fn spaces_fill_what_is_less_than_a_tab() {
    let layout = Layout {
        tab_width: 8,
        uses_tabs: true,
        continuation: 4,
        ..Layout::default()
    };
    let lines = start_of_test(layout);
    let margins = lines
        .iter()
        .map(|it| &it[..it.len() - it.trim_start().len()]);
    assert_eq!(margins.collect_vec(), ["    ", "    ", "\t", "\t    "]);
    assert_eq!(layout.outdent("a {\n\tb\n    }", 4), "a {\n    b\n}");
}

#[test]
fn a_comment_is_broken_between_words() {
    let text = "Pins a likely bug: swapping the operands of compareTo does not flip its sign.";
    let file = class("A", method("a", vec![Statement::Comment(text.into())]));
    let source = file.print(Imports::default(), NARROW_TABS);
    assert_eq!(
        source
            .text
            .lines()
            .filter(|it| it.contains("//"))
            .collect_vec(),
        [
            "\t\t// Pins a likely bug: swapping the operands of",
            "\t\t// compareTo does not flip its sign."
        ]
    );
    let own = source.places.iter().filter(|it| **it == Some((0, Some(0))));
    assert_eq!(own.count(), 2);
}

#[test]
fn each_line_knows_its_member_and_statement() {
    let source = loans_test().print(Imports::default(), Layout::default());
    let place = |start: &str| {
        let mut lines = source.text.lines();
        source.places[lines.position(|it| it.trim().starts_with(start)).unwrap()]
    };
    assert_eq!(place("class"), None);
    assert_eq!(place("@InjectMocks"), Some((1, None)));
    assert_eq!(place("@Test"), Some((4, None)));
    assert_eq!(place("when"), Some((4, Some(0))));
    assert_eq!(place(".thenThrow"), Some((4, Some(0))));
    assert_eq!(place("assertThrows"), Some((4, Some(5))));
    let last = source.text.lines().count() - 1;
    assert_eq!(source.places[last - 1..=last], [Some((4, None)), None]);
}

/// A statement's lines in a method, with each long word cut to its first letter.
fn shape(statement: Statement) -> Vec<String> {
    let file = class("A", method("a", vec![statement]));
    let text = file.print(Imports::default(), Layout::default()).text;
    assert!(text.lines().all(|line| line.len() <= 120), "{text}");
    let body = text.lines().filter_map(|it| it.strip_prefix("        "));
    let is_repeated = |a: &char, b: &char| a == b && a.is_ascii_uppercase();
    Vec::from_iter(body.map(|line| line.chars().dedup_by(is_repeated).collect()))
}

#[test]
fn a_part_moves_whole_to_the_next_line_if_that_holds_it() {
    let word = |letter: &str, length| Expr::Name(letter.repeat(length));
    let call = |name, arguments: &[Expr]| Expr::call_on(None, name, arguments.into());
    let pair = |length| call("g", &[word("B", length), word("C", length)]);
    let declare = |value| {
        shape(Statement::declare(
            Type::class(STRING),
            "X".repeat(30),
            value,
        ))
    };
    let pass = |arguments: &[Expr]| shape(call("f", arguments).statement());
    assert_eq!(
        pass(&[word("A", 40), pair(40)]),
        ["f(A,", "        g(B, C));"]
    );
    assert_eq!(
        pass(&[word("A", 10), pair(60)]),
        ["f(A, g(B,", "        C));"]
    );
    assert_eq!(declare(pair(40)), ["String X =", "        g(B, C);"]);
    let terms = vec![word("A", 60), word("B", 60), word("C", 9)];
    let sum = Expr::Infix(Operator::Add, terms);
    assert_eq!(declare(sum), ["String X = A", "        + B + C;"]);
    let lambda = Expr::Lambda(Vec::new(), Expr::Block(vec![pair(52).statement()]).into());
    assert_eq!(
        pass(&[lambda]),
        ["f(() -> {", "    g(B,", "            C);", "});"]
    );
}

#[test]
fn a_string_is_never_broken_at_its_commas() {
    let text = Expr::text(&"a, \", ".repeat(11));
    let joined = Expr::name("joiner").call("join", ["first", "second"].map(Expr::name));
    assert_eq!(
        shape(Expr::call_on(None, "assertEquals", vec![text, joined]).statement()),
        [
            &format!("assertEquals(\"{}\",", "a, \\\", ".repeat(11)),
            "        joiner.join(first, second));"
        ]
    );
}

#[test]
fn long_lists_take_no_stack() {
    const COUNT: usize = 50_000;
    let ones = vec![Expr::int(1); COUNT];
    let sum = Expr::Infix(Operator::Add, ones.clone());
    let call = Expr::call_on(None, "f", vec![Expr::Array(None, ones), sum]);
    let text = shape(call.statement()).concat();
    assert_eq!(text.matches('1').count(), 2 * COUNT);
}

/// No summary nests deeper, and a command's threads have far more stack.
#[test]
fn a_thousand_levels_print() {
    let print = || {
        let nest = |inner: Expr, _| Expr::int(1).infix(Operator::Sub, inner);
        (0..1000).fold(Expr::name("x"), nest).to_string()
    };
    let thread = std::thread::Builder::new().stack_size(32 << 20);
    let text = thread.spawn(print).unwrap().join().unwrap();
    assert_eq!(text, "1 - (".repeat(999) + "1 - x" + &")".repeat(999));
}
