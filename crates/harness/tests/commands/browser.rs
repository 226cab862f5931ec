//! `report.html` in headless Chromium, which must be on the path as `chromium` or named by `CHROMIUM`.

use std::env;
use std::process::Command;

use crate::reporting::with_awkward_names;

/// Clicks the runs' `cost` header twice, and leaves what it saw in an attribute.
const PROBE: &str = r#"<script>
const table = document.querySelectorAll("table")[1];
const header = [...table.rows[0].cells].find((cell) => cell.textContent === "cost");
const sorted = () => {
  header.querySelector("button").click();
  return [...table.tBodies[0].rows].map((row) => row.cells[header.cellIndex].textContent).join(" ");
};
const isDrawn = document.querySelector("figure svg").getBBox().width > 0;
const outsiders = document.querySelectorAll("[src], [href]").length;
document.body.dataset.seen = [document.title, sorted(), sorted(), isDrawn, outsiders].join("; ");
</script>"#;

pub fn the_report_sorts_and_runs_no_names() {
    let project = with_awkward_names();
    project.write(
        "probed.html",
        &(project.read("plots/toy/report.html") + PROBE),
    );
    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--dump-dom",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    chromium
        .arg(format!(
            "--user-data-dir={}",
            project.path("profile").display()
        ))
        .arg(project.path("probed.html"));
    let page = String::from_utf8(chromium.output().expect("Chromium is installed").stdout).unwrap();
    let seen = page
        .split("data-seen=\"")
        .nth(1)
        .and_then(|rest| rest.split('"').next());
    assert_eq!(
        seen,
        Some("toy; 1 2 3 4 4 8 12 16; 16 12 8 4 4 3 2 1; true; 0")
    );
}
