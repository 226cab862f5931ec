//! Benchmarks of planners and extractors: configs to checked rows, rows to tables and charts.
