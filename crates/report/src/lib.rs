//! Reports of inspections: redaction, and a renderer per format.
//!
//! Invariant: a renderer writes only what is in the `Report` it is given, so redacting that once covers every format.

mod html;
mod json;
mod json_text;
mod markdown;
mod otlp;
mod places;
mod quote;
mod redact;
mod report;
mod request;
mod sarif;
mod summary;

pub use html::{PageData, html};
pub use json::{OpenError, VERSION, is_report, json, open, schema};
pub use markdown::markdown;
pub use otlp::{otlp, otlp_json};
pub use quote::Quote;
pub use redact::{Content, Outlined, RedactOptions, Redaction, Replaced, SecretKind, redact, redact_with_logs};
pub use report::Report;
pub use request::{Api, NoRequest, Prompt, RequestNumber, Response};
pub use sarif::{check_sarif, sarif};
pub use summary::Summary;
