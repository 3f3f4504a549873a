//! Turns SQLite's errors into a cause and a next step.

use std::fmt;
use std::path::Path;

use rusqlite::{Error, ErrorCode};

pub const DAMAGED: &str =
    "is damaged. End sayso, and move that file aside with its -wal and -shm files to start afresh";
const LOCKED: &str = "is locked by another program, such as a database browser or a backup. Close that program";

/// Marks an error as explained.
#[derive(Debug)]
struct Advice(String);

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Names the file and the remedy, if the error is the store's.
pub fn explain(error: anyhow::Error, store: &Path) -> anyhow::Error {
    let advice = match cause(&error).filter(|_| !error.is::<Advice>()) {
        Some(cause) if is_busy(cause) => LOCKED,
        Some(Error::SqliteFailure(failure, _)) => match failure.code {
            ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt => DAMAGED,
            ErrorCode::DiskFull => "has no room to grow. Free some disk space",
            ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied | ErrorCode::SystemIoFailure => {
                "cannot be used. Check the free disk space, and that you may write it and its folder"
            }
            _ => "refused a change. Run: sayso doctor",
        },
        // Its tables are strict, so a value of another kind was not written by SQLite.
        Some(Error::InvalidColumnType(..) | Error::FromSqlConversionFailure(..) | Error::Utf8Error(..)) => DAMAGED,
        Some(_) => "could not be read. Run: sayso doctor",
        None => return error,
    };
    error.context(Advice(format!("the store {} {advice}", store.display())))
}

pub fn is_locked(error: &anyhow::Error) -> bool {
    cause(error).is_some_and(is_busy)
}

fn is_busy(error: &Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
}

fn cause(error: &anyhow::Error) -> Option<&Error> {
    error.chain().find_map(|cause| cause.downcast_ref())
}
