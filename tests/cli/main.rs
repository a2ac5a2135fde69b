//! The binary, used as its users use it, with real compilers.
//!
//! Every runaway program here stops by itself, and aims only at what its test has made.

mod bad_input;
mod cache;
mod class;
mod entries;
mod faults;
mod generate;
mod gradebook;
mod harness;
mod idioms;
mod interactive;
mod isolation;
mod languages;
mod layouts;
mod measuring;
mod packages;
mod pages;
mod problems;
mod released;
mod reports;
mod snapshots;
mod solve;
mod stress;
