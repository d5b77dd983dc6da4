//! What every layer uses: values, files, diagnostics and HTTP. It knows nothing of an estate.

pub mod diagnostic;
pub mod error;
pub mod http;
pub mod markdown;
pub mod seen;
pub mod source;
pub mod table;
pub mod tree;
pub mod value;
