//! Not built yet.

use super::console::Console;
use super::{Done, Failure};

#[derive(clap::Args)]
pub struct Completions {}

impl Completions {
    pub fn run(self, _: &mut Console) -> Done {
        Err(Failure::Usage("this command is not built yet".into()))
    }
}

#[derive(clap::Args)]
pub struct Man {}

impl Man {
    pub fn run(self, _: &mut Console) -> Done {
        Err(Failure::Usage("this command is not built yet".into()))
    }
}
