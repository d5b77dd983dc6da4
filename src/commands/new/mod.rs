//! Files for new hosts, from flags, a supplier's sheet or reality; and for new subnets.

pub mod draft;
pub mod named;
pub mod onboard;
pub mod place;
pub mod sheet;
pub mod subnet;
