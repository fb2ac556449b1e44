//! The coverage criteria, and a choice among them.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, IntoStaticStr, VariantArray};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumMessage,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Criterion {
    /// Every instruction runs
    Instruction,
    /// Every condition goes each way
    Branch,
    /// Every return, throw and catch block is reached
    Exit,
    /// Every write of a variable or field reaches each read that can see it
    DefUse,
    /// Every throw, catch block and implicit check raises or takes an exception
    Exception,
    /// Every ordering is tried just below, on and just above its boundary
    Boundary,
    /// Every integer operation overflows
    Overflow,
    /// Every condition is shown to decide the outcome by itself
    Mcdc,
    /// Every path through a method is taken, with loops cut open
    Path,
    /// Every small change to the code makes a test fail
    Mutation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Criteria(u16);

impl Criteria {
    pub const NONE: Self = Self(0);

    #[must_use]
    pub fn with(self, criterion: Criterion) -> Self {
        Self(self.0 | (1 << criterion as u16))
    }

    pub fn contains(self, criterion: Criterion) -> bool {
        self.0 & (1 << criterion as u16) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Criterion> {
        let all = Criterion::VARIANTS.iter().copied();
        all.filter(move |&it| self.contains(it))
    }
}

impl Default for Criteria {
    fn default() -> Self {
        Self::from_iter([Criterion::Branch, Criterion::Exit, Criterion::Mutation])
    }
}

impl FromIterator<Criterion> for Criteria {
    fn from_iter<I: IntoIterator<Item = Criterion>>(chosen: I) -> Self {
        chosen.into_iter().fold(Self::NONE, Self::with)
    }
}
