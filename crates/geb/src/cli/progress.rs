//! Progress on standard error. Nothing is drawn unless that is a terminal.

use std::time::Duration;

use geb_plan::Control;
use indicatif::{ProgressBar, ProgressStyle};

const REDRAW: Duration = Duration::from_millis(100);

/// A line with a spinner, the time so far, a prefix and a message. It is erased when dropped.
pub fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {prefix}{wide_msg}");
    let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(REDRAW);
    }
    bar
}

/// Shows a run's cost and simulations as the bar's message.
pub fn showing(control: Control, bar: &ProgressBar, name: &str) -> Control {
    if bar.is_hidden() {
        return control;
    }
    let (bar, name) = (bar.clone(), name.to_owned());
    control.with_progress(move |progress| {
        bar.set_message(format!(
            "{name}: cost {} after {} simulations",
            progress.cost, progress.simulations
        ));
    })
}
