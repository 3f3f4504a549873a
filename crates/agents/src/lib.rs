//! Drives coding agents. Every protocol comes out as the same reports.
