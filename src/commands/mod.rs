//! What each command does, apart from its flags and the terminal. No command uses another.

pub mod adopt;
pub mod backfill;
pub mod changed;
pub mod diff;
pub mod drift;
pub mod import;
pub mod init;
pub mod ips;
pub mod lsp;
pub mod new;
pub mod pull;
pub mod release;
pub mod rename;
pub mod show;
pub mod update;
