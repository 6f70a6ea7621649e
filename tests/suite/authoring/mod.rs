//! What authors use: the starter, the formatter, the language server, shell support and the manual.

mod examples;
