//! Finds the contestants and their submissions in folders and archives, which are only ever read.
//!
//! 1. `listing` lists the files, and `unpack` opens the archives among them.
//! 2. `layout`, `owners` and `lms` find whose each file is.
//! 3. `claims` finds the `facts` of one contestant's files, and `choose` gives each file its fate.
//!    One file is the *entry*, which is the main file of a submission.
//! 4. `gather` adds the `companions` that are compiled with an entry, and the `surroundings` that
//!    its compiler may read.
//! 5. `account` lists every other file, with the reason why it is not judged.
//! 6. `namesakes` gives each contestant a name of their own.
//!
//! `finder` takes these steps, and `chooser` those for one contestant. The teacher's `rules` leave
//! files out, and an `addition` gives a contestant more.
//!
//! docs/grading.md states the rules.

mod account;
mod addition;
mod candidate;
mod choose;
mod chooser;
mod claims;
mod class;
mod classify;
mod clutter;
mod companions;
mod facts;
mod finder;
mod gather;
mod item;
mod layout;
mod level;
mod listing;
mod lms;
mod namesakes;
mod naming;
mod notebook;
mod numbered;
mod owners;
mod pin;
mod reason;
mod rules;
mod single;
mod spelling;
mod surroundings;
mod unpack;
mod upload;
mod version;
mod vocabulary;
mod when;
mod work;

pub use addition::Addition;
pub use class::Roster;
pub use classify::Rules;
pub use finder::Finder;
pub use pin::Pin;
pub use work::{Chosen, Work};
