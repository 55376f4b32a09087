//! The readers, from files on disk to the model.

mod harnesses;
