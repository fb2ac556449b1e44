//! The reasons for open branches, `--report` and `merge`, with JaCoCo, the JDK's XML validator and
//! Chromium as judges.

mod browser;
mod formats;
mod merging;
mod reasons;
mod run;
