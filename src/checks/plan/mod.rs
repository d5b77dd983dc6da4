//! The address plan as a whole.

pub mod allocation_reaches_pool;
pub mod allocation_reaches_range;
pub mod cannot_allocate;
pub mod duplicate_ip;
pub mod foreign_ip;
pub mod gateway_not_router;
pub mod host_in_container;
pub mod ip_in_pool;
pub mod ip_on_allocation;
pub mod nested_subnet;
pub mod overlapping_ranges;
pub mod pool_covers_router;
pub mod reserved_ip;
pub mod server_in_pool;
pub mod similar_role;
pub mod subnet_full;
pub mod subnet_nearly_full;
pub mod unprotected_address;

use super::{Check, checks};

pub static ALL: &[Check] = checks! {
    allocation_reaches_pool, allocation_reaches_range, cannot_allocate, duplicate_ip, foreign_ip, gateway_not_router, host_in_container,
    ip_in_pool, ip_on_allocation, nested_subnet, overlapping_ranges, pool_covers_router, reserved_ip,
    server_in_pool, similar_role, subnet_full, subnet_nearly_full, unprotected_address,
};
