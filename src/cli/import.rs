//! Not built yet.

use super::console::Console;
use super::{Done, Failure};

#[derive(clap::Args)]
pub struct Import {}

impl Import {
    pub fn run(self, _: &mut Console) -> Done {
        Err(Failure::Usage("this command is not built yet".into()))
    }
}
