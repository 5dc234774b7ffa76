//! Joins and indexes the tables, so that a program searches them in place and start-up costs nothing.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

use mlirbc_tables::{Layer, Profile};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The files of a folder that make one layer: generated tables, or the overlays above those.
const EXTENSIONS: [&str; 2] = [mlirbc_tables::TABLE_EXTENSION, "overlay"];

fn main() {
    println!("cargo::rerun-if-changed=tables");
    if let Err(error) = generate() {
        eprintln!("error: {error}");
        process::exit(1);
    }
}

fn generate() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let list = fs::read_to_string("tables/profiles")?;
    let profiles = list.lines().filter(|line| !line.starts_with("//")).filter_map(|line| line.split_once(':'));
    let mut layers = BTreeSet::new();
    let mut code = String::from("static PROFILES: &[(&str, &[&Layer])] = &[\n");
    for (position, (name, folders)) in profiles.enumerate() {
        let stack = folders.split_whitespace().flat_map(|folder| EXTENSIONS.map(|extension| (folder, extension)));
        let stack: Vec<_> = stack.collect();
        if position == 0 {
            let files: Result<Vec<_>> = stack.iter().map(|&layer| files(layer)).collect();
            Profile::default().with_tables(files?.concat())?;
        }
        let statics: Vec<_> = stack.iter().map(|&layer| format!("&{}", static_name(layer))).collect();
        writeln!(code, "    ({name:?}, &[{}]),", statics.join(", "))?;
        layers.extend(stack);
    }
    code.push_str("];\n");
    for layer in layers {
        code.push_str(&embed(layer, &out)?);
    }
    Ok(fs::write(out.join("profiles.rs"), code)?)
}

fn static_name((folder, extension): (&str, &str)) -> String {
    format!("{folder}_{extension}").to_uppercase().replace(['-', '.'], "_")
}

/// The files of a folder that have an extension, by name.
fn files((folder, extension): (&str, &str)) -> Result<Vec<Layer>> {
    let entries = fs::read_dir(Path::new("tables").join(folder))?;
    let paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<BTreeSet<_>>>()?;
    let paths = paths.iter().filter(|path| path.extension().is_some_and(|other| other == extension));
    paths.map(|path| Ok(Layer::parse(path.display().to_string(), fs::read_to_string(path)?)?)).collect()
}

/// Saves the joined text of a layer and its index, and gives the item that includes them.
fn embed(layer: (&str, &str), out: &Path) -> Result<String> {
    let name = static_name(layer);
    let mut text = format!("{}\n", mlirbc_tables::TABLE_HEADER);
    for file in files(layer)? {
        writeln!(text, "{}", file.text())?;
    }
    let joined = Layer::parse(format!("{}/*.{}", layer.0, layer.1), text)?;
    let (text_path, index_path) = (out.join(format!("{name}.text")), out.join(format!("{name}.index")));
    fs::write(&text_path, joined.text())?;
    fs::write(&index_path, joined.index())?;
    let parts = format!("{:?}, include_str!({text_path:?}), include_bytes!({index_path:?})", joined.name());
    Ok(format!("static {name}: Layer = Layer::embedded({parts});\n"))
}
