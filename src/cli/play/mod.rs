//! Not built yet.

use super::console::Console;
use super::{Done, Failure};

#[derive(clap::Args)]
pub struct Play {}

impl Play {
    pub fn run(self, _: &mut Console) -> Done {
        Err(Failure::Usage("this command is not built yet".into()))
    }
}
