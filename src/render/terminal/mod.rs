//! Reports for a terminal of 80 columns. The styles are dropped when output is piped.

mod attention;
mod audit;
mod class;
mod conclusion;
mod data;
mod drawing;
mod feedback;
mod mistakes;
mod ranking;
mod screen;
mod submission;
mod tools;
mod verification;
mod weak_tests;

pub use class::Detail;
pub use screen::Screen;
