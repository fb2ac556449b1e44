//! Why classes cannot be read.

use std::path::PathBuf;

use crate::MAX_HIERARCHY_DEPTH;

/// The JDK or an entry of the class path cannot be used at all.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("no JDK found: pass --java-home, set JAVA_HOME, or put `java` on the PATH")]
    NoJdk,
    #[error("{} (from the PATH) does not lead to a JDK: {cause}; pass --java-home, or set JAVA_HOME", java.display())]
    Shim {
        java: PathBuf,
        cause: std::io::Error,
    },
    #[error("{} (from {origin}) is not a usable JDK: {cause}", home.display())]
    Jdk {
        home: PathBuf,
        origin: &'static str,
        cause: String,
    },
    #[error("cannot read class path entry {name}: {cause}")]
    Entry { name: String, cause: String },
}

/// One class or member cannot be used. Only the code that needs it is affected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("class {0} is not on the class path")]
    Missing(String),
    #[error("cannot read class {class} from {source_name}: {cause}")]
    Damaged {
        class: String,
        source_name: String,
        cause: String,
    },
    #[error("class {class} from {source_name} is its own supertype")]
    Cyclic { class: String, source_name: String },
    #[error("class {0} has more than {MAX_HIERARCHY_DEPTH} levels of supertypes")]
    TooDeep(String),
    #[error("{0} does not exist in the version of its class that was loaded")]
    NoSuchMember(String),
}

impl LinkError {
    pub(super) fn missing(internal_name: &str) -> Self {
        Self::Missing(internal_name.replace('/', "."))
    }
}
