//! Globs over the names of classes.

use std::str::FromStr;

use glob::MatchOptions;

const WITHIN_PARTS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// `*` stays within one part of a name, and `**` stands for any number of parts.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    glob: glob::Pattern,
}

#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    #[error("it is empty")]
    Empty,
    #[error("{0} is not a pattern such as *Dto or com.example.**: {1}")]
    Syntax(String, &'static str),
}

pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?'])
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        if text.trim().is_empty() {
            return Err(PatternError::Empty);
        }
        let path = text.trim().replace(['.', '\\', '$'], "/");
        let glob = glob::Pattern::new(path.trim_end_matches('/'))
            .map_err(|error| PatternError::Syntax(text.into(), error.msg))?;
        let text = text.into();
        Ok(Self { text, glob })
    }
}

impl Pattern {
    /// Takes an internal name. A pattern with no package is compared with the simple name.
    pub fn matches_class(&self, class: &str) -> bool {
        let name = class.replace('$', "/");
        let simple = name.rsplit('/').next().unwrap_or_default();
        self.matches(&name) || self.matches(simple)
    }

    /// Whether it matches the class's package, or a package above that.
    pub fn matches_package_of(&self, class: &str) -> bool {
        (class.match_indices('/')).any(|(end, _)| self.matches(&class[..end]))
    }

    fn matches(&self, path: &str) -> bool {
        self.glob.matches_with(path, WITHIN_PARTS)
    }
}
