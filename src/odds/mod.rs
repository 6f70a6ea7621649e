//! Possible totals, exact odds and simulation.

mod explorer;
mod forks;
mod needs;
mod reach;
mod request;
mod slice;
mod survey;

pub use request::Request;
pub use survey::SURVEYOR;
