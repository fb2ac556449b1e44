//! Why a request cannot be used for the chosen methods.

pub type Result<T, E = ExplainError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    /// What the engine has against a condition, a goal or a factory.
    #[error("{0}")]
    Steering(String),
    #[error("{flag} {value}: {why}")]
    Value {
        flag: &'static str,
        value: String,
        why: String,
    },
    #[error("none of the chosen methods has code")]
    NoCode,
    #[error("no arguments meet the annotations of {0}")]
    Annotations(String),
    #[error("cannot initialise {class}: {why}")]
    Initialiser { class: String, why: String },
    #[error("{0}: no object has this field before the call")]
    NoHolder(String),
    #[error("--setup: {0} returned null")]
    NullSetup(String),
    #[error("--setup: {factory} did not return: {why}")]
    FailedSetup { factory: String, why: String },
}

impl From<String> for ExplainError {
    fn from(message: String) -> Self {
        Self::Steering(message)
    }
}

pub fn bad_value(flag: &'static str, value: &str, why: impl ToString) -> ExplainError {
    ExplainError::Value {
        flag,
        value: value.into(),
        why: why.to_string(),
    }
}
