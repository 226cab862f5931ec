//! Embeds `configs/`, so that an installed binary has them, and records the compiler for manifests.

use std::{env, error::Error, fs, path::Path, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=configs");
    let mut configs = Vec::new();
    for entry in fs::read_dir("configs")? {
        let path = entry?.path();
        if let (Some(name), Some("toml")) =
            (path.file_stem(), path.extension().and_then(|e| e.to_str()))
        {
            configs.push((name.to_owned(), fs::read_to_string(&path)?));
        }
    }
    configs.sort();
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("configs.rs"),
        format!("&{configs:?}"),
    )?;

    let compiler = Command::new(env::var("RUSTC")?)
        .arg("--version")
        .output()?
        .stdout;
    println!(
        "cargo::rustc-env=GEB_COMPILER={}",
        String::from_utf8(compiler)?.trim()
    );
    println!("cargo::rustc-env=GEB_OPT_LEVEL={}", env::var("OPT_LEVEL")?);
    Ok(())
}
