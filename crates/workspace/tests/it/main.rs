//! Tasks' trees on real repositories, with the real git, git-lfs and git-crypt.

mod creating;
mod filters;
mod killing;
mod landing;
mod project;
mod properties;
mod proposing;
mod snapshots;
mod submodules;
