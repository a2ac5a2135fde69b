//! The binary, used as its users use it, with real compilers.
//!
//! Every runaway program here stops by itself, and aims only at what its test has made.
//!
//! `cargo test` leaves out the tests that wait for slow compilers or need optimised code.
//! `.ci/run` runs them.

mod altered;
mod attempts;
mod authoring;
mod bad_input;
mod blame;
mod cache;
mod class;
mod comparing;
mod compile_flags;
mod contest;
mod course;
mod data;
mod entries;
mod faults;
mod feedback;
mod generate;
mod gradebook;
mod harness;
mod idioms;
mod interactive;
mod isolation;
mod jury_programs;
mod languages;
mod late_and_absent;
mod layouts;
mod lost_work;
mod measuring;
mod merging;
mod mistakes;
mod more_tests;
mod old_tables;
mod packages;
mod pages;
mod polygon;
mod problems;
mod released;
mod reports;
mod roles;
mod secrets;
mod servers;
mod settings;
mod shortcuts;
mod shrinking;
mod snapshots;
mod solve;
mod spec_tests;
mod specs;
mod stopped_gen;
mod stress;
mod strict_flags;
mod testlib;
mod unjudged;
mod unread;
mod verify_stress;
mod weak_tests;
mod whole;
mod why;
