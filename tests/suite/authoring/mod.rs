//! What authors use: the starter, the formatter, the language server, shell support and the manual.

mod editor;
mod examples;
mod format;
mod lsp;
mod shell;
mod starting;
