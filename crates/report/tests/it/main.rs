mod formats;
mod json;
mod offsets;
mod outlines;
mod redaction;
mod requests;
mod sample;
mod secrets;
