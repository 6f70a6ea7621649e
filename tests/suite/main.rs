//! The one test binary. Cases are files where they can be, and results are `insta` snapshots.

mod authoring;
mod diagnostics;
mod language;
mod odds;
mod playing;
mod sharing;
mod support;
