//! Compiles subnets, networks and machines described in YAML into plain HCL for NetBox and Kea.

pub mod value;
