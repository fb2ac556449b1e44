//! suitesmith in a user's project: builds, configuration, reruns and `check`.

mod advice;
mod builds;
mod cases;
mod checking;
mod choosing;
mod configuration;
mod diffing;
mod editor;
mod formatting;
mod framing;
mod gaps;
mod habits;
#[path = "../support/header.rs"]
mod header;
mod installing;
mod privacy;
mod released;
mod safety;
mod sandbox;
mod stopping;
mod updating;
