//! Landlock: no writing outside one folder and, on newer kernels, no TCP and no signal to others.

use std::io;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};

/// An older kernel enforces the part that it knows.
const NEWEST: ABI = ABI::V6;

pub fn is_available() -> bool {
    let status = super::on_spare_thread(|| restrict(&[]));
    status.is_ok_and(|it| it != RulesetStatus::NotEnforced)
}

pub fn confine_thread(folder: &Path) -> io::Result<()> {
    let status = restrict(&[folder, Path::new("/dev/null")]);
    status.map(drop).map_err(io::Error::other)
}

fn restrict(writable: &[&Path]) -> Result<RulesetStatus, RulesetError> {
    let writing = AccessFs::from_write(NEWEST);
    let ruleset = (Ruleset::default().handle_access(writing)?)
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(writable, writing))?;
    Ok(ruleset.restrict_self()?.ruleset)
}
