mod formats;
mod json;
mod offsets;
mod outlines;
mod redaction;
mod sample;
mod secrets;
