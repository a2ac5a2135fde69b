//! What inputs look like. The shrinker and the search share this.

pub mod input;
pub mod layout;
