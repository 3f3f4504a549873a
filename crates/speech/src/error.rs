/// Each message names the cause and what to do next.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no audio device was found")]
    NoAudioDevice,
    #[error("{0}")]
    Device(String),
    #[error("{0}")]
    File(String),
    #[error("{0}")]
    Model(String),
    #[error("{0} has not been downloaded yet")]
    NotDownloaded(String),
    #[error("{0}")]
    Recognition(String),
    #[error("{0}")]
    Voice(String),
}
