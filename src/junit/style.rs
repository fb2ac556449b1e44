//! The habits of a project that its suites follow.

use std::time::Duration;

use strum::{Display, EnumMessage, VariantArray};

use crate::java::{Annotation, Expr, Layout, Method, Statement};

/// For a test whose calls take less than a millisecond, unless they never end.
pub const TIME_LIMIT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub framework: Framework,
    pub assertions: Assertions,
    pub tables: Tables,
    pub encoding: Encoding,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Framework {
    #[default]
    Junit5,
    Junit4,
    Testng,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Assertions {
    /// Those of JUnit or TestNG
    #[default]
    Framework,
    /// AssertJ 3, which has to be on the class path
    Assertj,
}

/// What becomes of tests that differ only in their values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Tables {
    /// Each stays a test of its own
    #[default]
    None,
    /// One @ParameterizedTest of JUnit 5
    Parameterized,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
pub enum Encoding {
    /// Names in other scripts are escaped, which compiles in any encoding
    #[default]
    #[strum(serialize = "ascii")]
    Ascii,
    /// Names are written as they are
    #[strum(serialize = "utf-8")]
    Utf8,
}

/// An annotation in each of the frameworks.
pub type Marker = [&'static str; 3];

pub const TEST: Marker = [
    "org/junit/jupiter/api/Test",
    "org/junit/Test",
    "org/testng/annotations/Test",
];
pub const BEFORE: Marker = [
    "org/junit/jupiter/api/BeforeEach",
    "org/junit/Before",
    "org/testng/annotations/BeforeMethod",
];
pub const AFTER: Marker = [
    "org/junit/jupiter/api/AfterEach",
    "org/junit/After",
    "org/testng/annotations/AfterMethod",
];

impl From<Framework> for Style {
    fn from(framework: Framework) -> Self {
        Self {
            framework,
            ..Self::default()
        }
    }
}

impl Framework {
    pub fn test_annotation(self) -> &'static str {
        TEST[self as usize]
    }

    /// A test, or a method that runs around each.
    pub(super) fn method(self, marker: Marker, name: &str) -> Method {
        Method {
            annotations: vec![Annotation(marker[self as usize], None)],
            modifiers: self.visibility(),
            name: name.into(),
            ..Method::default()
        }
    }

    /// Has a test fail once it has run for too long.
    pub(super) fn limit_time(self, test: &mut Method) {
        let element = match self {
            Self::Junit4 => "timeout",
            Self::Testng => "timeOut",
            Self::Junit5 => {
                let seconds = Expr::int(TIME_LIMIT.as_secs() as i64);
                let limit = Expr::class_named("java/time/Duration").call("ofSeconds", [seconds]);
                let body = Expr::Lambda(
                    Vec::new(),
                    Expr::Block(std::mem::take(&mut test.body)).into(),
                );
                test.body = vec![Statement::Expr(
                    self.assertion("assertTimeoutPreemptively", vec![limit, body]),
                )];
                return test.throws = None;
            }
        };
        let millis = Expr::int(TIME_LIMIT.as_millis() as i64);
        test.annotations[0].1 = Some(Expr::Assign(Expr::name(element).into(), millis.into()));
    }

    pub(super) fn visibility(self) -> &'static [&'static str] {
        match self {
            Self::Junit5 => &[],
            Self::Junit4 | Self::Testng => &["public"],
        }
    }

    pub(super) fn assertion(self, name: &'static str, arguments: Vec<Expr>) -> Expr {
        let class = match self {
            Self::Junit5 => "org/junit/jupiter/api/Assertions",
            Self::Junit4 => "org/junit/Assert",
            Self::Testng => "org/testng/Assert",
        };
        Expr::Imported(class, name, arguments)
    }
}
