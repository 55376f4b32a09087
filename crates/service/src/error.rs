//! Why an operation could not be done.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Discovery(#[from] told_sources::DiscoveryError),
    #[error(transparent)]
    Config(#[from] told_sources::ConfigError),
    #[error(transparent)]
    Store(#[from] told_store::StoreError),
    #[error(transparent)]
    Report(#[from] told_report::OpenError),
    #[error("{0} is neither a file nor a folder, nor the id of a run or delegation")]
    UnknownTarget(String),
    #[error("{given} is the start of several ids: {}", told_core::text::listed(ids, 5))]
    AmbiguousId { given: String, ids: Vec<String> },
    #[error("{} is not a folder", .0.display())]
    NoFolder(std::path::PathBuf),
}
