//! Import, export and house rules.

mod export;
mod fold;
mod fuzz;
mod house_rules;
mod import;
mod round_trip;

use tablet::interop::{Document, Imported};

fn imported(name: &str, text: &str) -> Result<Imported, tablet::Report> {
    tablet::interop::import(&[Document { name: name.into(), text: text.into() }], None)
}
