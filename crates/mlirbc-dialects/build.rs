//! Joins and indexes the tables, so that a program searches them in place and start-up costs nothing.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

use mlirbc_tables::{Layer, Profile};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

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
        let stack = folders.split_whitespace().flat_map(|folder| [format!("{folder}/generated"), folder.to_owned()]);
        let stack: Vec<_> = stack.filter(|folder| Path::new("tables").join(folder).exists()).collect();
        if position == 0 {
            let files: Result<Vec<_>> = stack.iter().map(|folder| files(folder)).collect();
            Profile::default().with_tables(files?.concat())?;
        }
        let statics: Vec<_> = stack.iter().map(|folder| format!("&{}", static_name(folder))).collect();
        writeln!(code, "    ({name:?}, &[{}]),", statics.join(", "))?;
        layers.extend(stack);
    }
    code.push_str("];\n");
    for layer in layers {
        code.push_str(&embed(&layer, &out)?);
    }
    Ok(fs::write(out.join("profiles.rs"), code)?)
}

fn static_name(folder: &str) -> String {
    folder.to_uppercase().replace(['-', '.', '/'], "_")
}

/// The tables in a folder, by name.
fn files(folder: &str) -> Result<Vec<Layer>> {
    let entries = fs::read_dir(Path::new("tables").join(folder))?;
    let paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<BTreeSet<_>>>()?;
    let paths =
        paths.iter().filter(|path| path.extension().is_some_and(|other| other == mlirbc_tables::TABLE_EXTENSION));
    paths.map(|path| Ok(Layer::parse(path.display().to_string(), fs::read_to_string(path)?)?)).collect()
}

/// Saves the joined text of a folder's tables and its index, and gives the item that includes them.
fn embed(folder: &str, out: &Path) -> Result<String> {
    let name = static_name(folder);
    let mut text = format!("{}\n", mlirbc_tables::TABLE_HEADER);
    for file in files(folder)? {
        writeln!(text, "{}", file.text())?;
    }
    let joined = Layer::parse(format!("{folder}/*.table"), text)?;
    let (text_path, index_path) = (out.join(format!("{name}.text")), out.join(format!("{name}.index")));
    fs::write(&text_path, joined.text())?;
    fs::write(&index_path, joined.index())?;
    let parts = format!("{:?}, include_str!({text_path:?}), include_bytes!({index_path:?})", joined.name());
    Ok(format!("static {name}: Layer = Layer::embedded({parts});\n"))
}
