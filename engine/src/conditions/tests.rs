use program::{MethodId, Program};
use sjvm::{Call, Settings, Vm, WatchPlan};

use super::parse::MAX_DEPTH;
use super::{Expression, Scope, Time};

fn withdraw(program: &Program) -> MethodId {
    let class = program.load("explain/Account").unwrap();
    program.find_method(class, "withdraw", "(I)I").unwrap()
}

fn problem(program: &Program, text: &str) -> String {
    let suited = Expression::parse("--assume", text)
        .and_then(|it| it.suited(program, &[withdraw(program)], Time::BeforeCall));
    suited.unwrap_err()
}

#[test]
fn expressions_mean_what_they_mean_in_java() {
    let program = crate::fixtures::program("subjects/explain");
    let plan = WatchPlan::default();
    let mut vm = Vm::new(&program, Settings::default(), &plan).unwrap();
    let scope = Scope::new(&program, withdraw(&program), Time::BeforeCall);
    for text in [
        "1 + 2 * 3 == 7 && 10 - 3 - 2 == 5 && -7 / 2 == -3 && -7 % 2 == -1",
        "amount == 5 && arg0 == 5 && amount / 2.0 == 2.5 && (amount) - 1 == 4",
        "Integer.MAX_VALUE + 1 == -2147483648 && Integer.MAX_VALUE + 1L == 2_147_483_648L",
        "1 << 33 == 2 && 1L << 33 > 2 && -1 >>> 28 == 15 && -16 >> 2L == -4 && ~5 == -6",
        "(1 | 2 ^ 3 & 6) == 1 && (true ^ false) && true | false & false",
        "0xFFFFFFFF == -1 && 010 == 8 && 0b11 == 3 && .5e1 == 5 && 0.1f != 0.1",
        "(byte) 200 == -56 && (char) 97 == 'a' && (int) 1e20 == Integer.MAX_VALUE",
        r#"'\n' == 10 && '\u0041' == 'A' && '\101' == 65 && "a\"b".length() == 3"#,
        "!(Double.NaN < 1) && !(Double.NaN >= 1) && Double.NaN != Double.NaN",
        "(amount > 9 ? 1 : amount > 4 ? 2.5 : 3) == 2.5",
        "amount > 0 || 1 / 0 == 0",
        "Math.abs(-3L) == 3 && Math.max(amount, 1.5) == 5 && java.lang.Math.min(1, 2) == 1",
        "List.of(1, 2).size() == 2 && (Integer) List.of(7).get(0) == 7",
        r#"State.OPEN != Account.State.FROZEN && "a" instanceof CharSequence"#,
        "funded().balance == 100 && \"ab\".toCharArray()[1] == 'b'",
    ] {
        let expression = Expression::parse("--assume", text).unwrap();
        let call = Call {
            arguments: &[5.into()],
            ..Call::default()
        };
        for (span, conjunct) in expression.conjuncts(&scope).unwrap() {
            vm.begin_path();
            let value = vm.evaluate(&conjunct, &call).unwrap();
            assert_eq!(value, true.into(), "{}", &text[span]);
        }
    }
}

#[test]
fn a_problem_points_at_its_place() {
    let program = crate::fixtures::program("subjects/explain");
    for (text, marked, cause) in [
        (
            "amount > 0 && amont < 9",
            "amont",
            "no parameter of withdraw(amount)",
        ),
        ("amount = 3", "=", "compare with `==`"),
        (
            "amount > 0 && (balance + 1)",
            "(balance + 1)",
            "expected boolean, but this is int",
        ),
        ("amount < 3000000000", "3000000000", "end it with L"),
        ("amount < 2147483648", "2147483648", "end it with L"),
        ("\"é\".isEmpty() || amount # 1", "#", "cannot be part"),
        ("state == 1", "state == 1", "`==` cannot take State and int"),
        (
            "state.name() == \"OPEN\"",
            "state.name() == \"OPEN\"",
            "use `equals`",
        ),
        (
            "state.size() > 0",
            "state.size()",
            "State has no method size()",
        ),
        ("result > 0", "result", "no field"),
        ("amount > 0 amount", "amount", "expected an operator"),
    ] {
        let message = problem(&program, text);
        let [head, shown, marks] = message.lines().collect::<Vec<_>>()[..] else {
            panic!("{message}");
        };
        let pairs = shown.chars().zip(marks.chars());
        let above: String = pairs.filter(|it| it.1 == '^').map(|it| it.0).collect();
        assert_eq!(above, marked, "{message}");
        assert!(head.contains(cause), "{message}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let program = crate::fixtures::program("subjects/explain");
    let parts = [
        "(", "!", "- ", "(int) ", "f(", "{", "a[", "a ? b : ", "1 + ", "a.",
    ];
    // The command runs on threads with large stacks.
    let thread = std::thread::Builder::new().stack_size(32 << 20);
    let check = move || {
        for part in parts {
            let message = problem(&program, &(part.repeat(50 * MAX_DEPTH) + "a"));
            assert!(
                message.contains("nests more than") && message.len() < 400,
                "{message}"
            );
        }
    };
    thread.spawn(check).unwrap().join().unwrap();
}

#[test]
fn random_text_gives_a_value_or_a_message() {
    const PIECES: &str = r#"amount balance state this null true State.OPEN Math.abs( fee() int (long) ( ) [ ] { }
        , . ? : ! ~ - + * / % < <= == != && || & ^ << >>> instanceof String 0 1 2L 1.5f 0x 1e 09
        99999999999999999999 'a' ' " "é" \ \u12 = é 😀 .length .length() new"#;
    const VALUES: [&str; 8] = [
        "amount",
        "0",
        "2L",
        "1.5f",
        "'a'",
        "true",
        "balance",
        "(amount > 1)",
    ];
    const OPERATORS: [&str; 9] = ["+", "/", "<", "==", "&&", "||", "&", ">>", "? 1 :"];
    let program = crate::fixtures::program("subjects/explain");
    let plan = WatchPlan::default();
    let mut vm = Vm::new(&program, Settings::default(), &plan).unwrap();
    let scope = Scope::new(&program, withdraw(&program), Time::BeforeCall);
    let (pieces, mut rng) = (
        Vec::from_iter(PIECES.split_whitespace()),
        fastrand::Rng::with_seed(8),
    );
    let (mut evaluated, mut refused) = (0, 0);
    for round in 0..6000 {
        let mut text = String::new();
        for at in 0..rng.usize(..5) * 2 + 1 {
            text += match at % 2 {
                _ if rng.u8(..8) <= [0, 7][round % 2] => pieces[rng.usize(..pieces.len())],
                0 => VALUES[rng.usize(..VALUES.len())],
                _ => OPERATORS[rng.usize(..OPERATORS.len())],
            };
            text += if rng.bool() { " " } else { "" };
        }
        let bound = Expression::parse("--assume", &text).and_then(|it| {
            it.condition(&scope)
                .map_err(|problem| it.describe(&problem))
        });
        match bound {
            Ok(formula) => {
                vm.begin_path();
                let call = Call {
                    arguments: &[vm.input(solver::Primitive::Int, 3)],
                    ..Call::default()
                };
                let value = vm.evaluate(&formula, &call);
                assert!(!value.is_ok_and(|it| it.bits > 1), "{text}");
                evaluated += 1;
            }
            Err(message) => {
                assert!(
                    message.lines().count() == 3 && message.ends_with('^'),
                    "{message}"
                );
                refused += 1;
            }
        }
    }
    assert!(evaluated > 100 && refused > 100, "{evaluated} {refused}");
}
