//! Korean.
