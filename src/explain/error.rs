//! Why a request cannot be used for the chosen methods.

pub type Result<T, E = ExplainError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    /// What the engine has against a condition, a goal or a factory.
    #[error("{0}")]
    Steering(String),
    /// A flag, its value, and what is wrong with that.
    #[error("{0} {1}: {2}")]
    Value(&'static str, String, String),
    #[error("none of the chosen methods has code")]
    NoCode,
    #[error("no arguments meet the annotations of {0}")]
    Annotations(String),
    #[error("cannot initialise {0}: {1}")]
    Initialiser(String, String),
    #[error("{0}: no object has this field before the call")]
    NoHolder(String),
    #[error("--setup: {0} returned null")]
    NullSetup(String),
    #[error("--setup: {0} did not return: {1}")]
    FailedSetup(String, String),
}

impl From<String> for ExplainError {
    fn from(message: String) -> Self {
        Self::Steering(message)
    }
}

pub fn bad_value(flag: &'static str, value: &str, why: impl ToString) -> ExplainError {
    ExplainError::Value(flag, value.into(), why.to_string())
}
