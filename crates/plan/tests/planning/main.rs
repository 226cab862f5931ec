//! The planners, through the crate's public interface.

mod egg_features;
mod limits;
mod properties;
mod ring;
mod toy_search;
