//! Terms, rule files, costs and the built-in domains.
