//! `tablet lsp`: the language server.

mod analysis;
mod chances;
mod completion;
mod hover;
mod mistakes;
mod names;
mod outline;
mod positions;
mod rename;
mod scope;
mod server;
mod workspace;

use std::io::IsTerminal;

use clap::Args;
use lsp_server::Connection;

use super::console::Console;
use super::style::{PLAIN, paint};
use super::{Done, Failure};

/// Serve an editor: mistakes as you type, completion, chances and renaming
///
/// An editor starts this itself, and speaks the Language Server Protocol on standard input and output.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablet lsp    The command to give in your editor's settings for `.tbl` files")]
pub struct Lsp {
    /// Some editors always pass this. It is the only way that the server speaks.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self, console: &mut Console) -> Done {
        if std::io::stdin().is_terminal() {
            return Err(Failure::Usage(
                "`tablet lsp` is for an editor to start; to find mistakes, use `tablet check`".into(),
            ));
        }
        let (connection, threads) = Connection::stdio();
        let served = server::serve(&connection);
        // The reading thread is still waiting for input unless it is the one that ended the talk.
        let has_stopped = served.is_ok() || connection.receiver.try_recv().is_err_and(|error| error.is_disconnected());
        drop(connection);
        let joined = if has_stopped { threads.join() } else { Ok(()) };
        joined.map_err(Into::into).and(served).map_err(|error| {
            console.aside(&format!("tablet lsp: {}", paint(PLAIN, error)));
            Failure::Shown
        })
    }
}
