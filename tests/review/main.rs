//! `diff` and `ips`, as far as they need no git. The rest is in the stack suite.

#[path = "../support/mod.rs"]
mod support;

mod advice;
mod case;
mod diff;
mod ips;
mod keys;
mod placement;
mod show;
