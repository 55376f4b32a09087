mod formats;
mod json;
mod outlines;
mod redaction;
mod sample;
mod secrets;
