//! What stands by while Terraform runs. `environments/root.hcl` starts it, and `docs/guard.md` describes it.
//!
//! The [`relay`] is a loopback server between the provider and NetBox, one for each Terragrunt process. It knows
//! nothing of the estate. Terragrunt's [`hooks`] tell it which objects are ours, and before an apply they have the
//! [`gate`] judge Terraform's plan. Only then is the relay told what may be written.

mod control;
mod gate;
pub mod hooks;
mod module;
mod permit;
mod plan;
mod protocol;
pub mod relay;
mod terraform;

pub use self::gate::{Refusal, describe, foresee};
