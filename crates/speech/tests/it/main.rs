mod audio_files;
mod downloads;
mod pipe;
mod sound;
mod speaker;
mod vocabulary;
mod voices;
