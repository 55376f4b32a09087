//! The HTML report's page, bundled from the same views as the app.
//!
//! Invariant: the page is always built from the sources as they are now. No bundle is committed or passed in.

#[cfg(not(embedded))]
mod bundle;

use std::borrow::Cow;

#[cfg(embedded)]
pub fn page() -> std::io::Result<Cow<'static, str>> {
    Ok(include_str!(env!("TOLD_PAGE")).into())
}

#[cfg(not(embedded))]
pub fn page() -> std::io::Result<Cow<'static, str>> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    Ok(std::fs::read_to_string(bundle::current(&root, env!("OUT_DIR").as_ref())?)?.into())
}
