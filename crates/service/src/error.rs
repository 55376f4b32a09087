//! Why an operation could not be done.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Discovery(#[from] told_sources::DiscoveryError),
    #[error(transparent)]
    Config(#[from] told_sources::ConfigError),
    #[error("{0}")]
    NotFound(String),
}
