//! suitesmith in a user's project: builds, configuration, reruns and `check`.

mod builds;
mod checking;
mod choosing;
mod configuration;
mod installing;
mod safety;
mod sandbox;
