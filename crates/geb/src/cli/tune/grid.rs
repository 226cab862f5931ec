//! The candidates: every combination of the values that `--try` gives.

use geb_harness::{Tuning, tuner_for};
use geb_plan::tuning::{Tuner, grid_point};

use crate::cli::search::Search;
use crate::cli::{Error, Result};

const DEFAULT_BUDGETS: [usize; 5] = [4, 16, 64, 256, 1024];
/// The default node limits are the user's, divided by these.
const DEFAULT_DIVISORS: [usize; 3] = [16, 4, 1];

pub struct Grid {
    shape: Vec<usize>,
    /// Each with the values that set it apart.
    pub candidates: Vec<(String, Search)>,
}

struct Setting {
    key: String,
    values: Vec<String>,
}

impl Grid {
    pub fn new(untuned: &Search, tries: &[String]) -> Result<Self> {
        let mut settings: Vec<Setting> = Vec::new();
        for text in tries {
            let setting =
                Setting::parse(text).map_err(|error| error.about(format!("--try {text}")))?;
            if settings.iter().any(|other| other.key == setting.key) {
                return Err(Error::bad_input(format!(
                    "--try names `{}` twice",
                    setting.key
                )));
            }
            settings.push(setting);
        }
        if settings.is_empty() {
            settings = default_settings(untuned);
        }
        let shape: Vec<usize> = settings
            .iter()
            .map(|setting| setting.values.len())
            .collect();
        let candidate = |number| {
            let assignments: Vec<String> = (settings.iter().zip(grid_point(&shape, number)))
                .map(|(setting, at)| format!("{}={}", setting.key, setting.values[at]))
                .collect();
            let search = assignments
                .iter()
                .try_fold(untuned.clone(), |search, assignment| {
                    search
                        .with(assignment)
                        .map_err(|error| error.about(format!("--try {assignment}")))
                })?;
            Ok((assignments.join(" "), search))
        };
        let count =
            Tuning::count_candidates(&shape).map_err(|why| Error::bad_input(why).about("--try"))?;
        Ok(Self {
            candidates: (0..count).map(candidate).collect::<Result<_>>()?,
            shape,
        })
    }

    pub fn tuner(&self) -> Tuner {
        let candidates = self
            .candidates
            .iter()
            .map(|(_, search)| (search.planner().name(), &search.settings));
        tuner_for(&self.shape, candidates)
    }
}

impl Setting {
    fn parse(text: &str) -> Result<Self> {
        let (key, values) = text
            .split_once('=')
            .ok_or_else(|| Error::bad_input("expected KEY=A,B,.."))?;
        Ok(Self {
            key: key.trim().replace('-', "_"),
            values: values
                .split(',')
                .map(|value| value.trim().to_owned())
                .collect(),
        })
    }
}

/// The user's node limit and budget are the most that any candidate gets.
fn default_settings(untuned: &Search) -> Vec<Setting> {
    let setting = |key: &str, mut values: Vec<usize>| {
        values.dedup();
        Setting {
            key: key.to_owned(),
            values: values.iter().map(usize::to_string).collect(),
        }
    };
    let (node_limit, budget) = (untuned.settings.node_limit, untuned.settings.budget);
    let budgets = DEFAULT_BUDGETS.map(|usual| usual.min(budget.unwrap_or(usual)));
    vec![
        setting(
            "node_limit",
            DEFAULT_DIVISORS
                .map(|divisor| node_limit.div_ceil(divisor))
                .into(),
        ),
        setting("budget", budgets.into()),
    ]
}
