//! The text of new YAML files.

use crate::{Error, Result};

/// Every string in it is also text to a YAML 1.1 reader.
pub fn to_yaml(value: &impl serde::Serialize) -> Result<String> {
    let options = serde_saphyr::ser_options! { compact_list_indent: false, prefer_block_scalars: false };
    let mut text = String::new();
    serde_saphyr::to_fmt_writer_with_options(&mut text, value, options).map_err(Error::new)?;
    Ok(text)
}
