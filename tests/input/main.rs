//! Class paths as they come, and damaged ones.

mod archives;
mod bytecode;
mod corruption;
mod damage;
mod files;
#[cfg(target_os = "linux")]
mod orphans;
mod refusals;
mod resources;
#[cfg(unix)]
mod shims;
