mod aloud;
mod on_request;
mod streaming;
mod whole;
