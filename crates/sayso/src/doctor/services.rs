//! What `sayso serve` needs.

use super::Finding;
use crate::home::Home;
use crate::settings::Settings;

pub fn examine(_home: &Home, _settings: &Settings) -> Vec<Finding> {
    Vec::new()
}
