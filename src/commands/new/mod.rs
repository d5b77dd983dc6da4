//! Files for new hosts, from flags, a supplier's sheet or reality.

pub mod draft;
pub mod onboard;
pub mod sheet;
