//! Compares mlirbc with every golden in `fixtures/`, byte for byte. `fixtures/README.md` says how to add one.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use mlirbc::container::Container;
use mlirbc::{Document, LoadOptions, PrintOptions, SaveOptions};

type Result<T = ()> = std::result::Result<T, Failed>;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    let mut trials = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.expect("the fixtures can be listed").into_path();
        let check: fn(&Fixture, &Path) -> Result = match path.extension().and_then(|extension| extension.to_str()) {
            Some("mlirbc") => check_bytecode,
            Some("txt") => check_text,
            // A source without goldens would pass unnoticed, so make it fail.
            Some("mlir") if !path.with_extension("mlirbc").exists() => check_bytecode,
            _ => continue,
        };
        let name = path.strip_prefix(&root).expect("it was found there").to_string_lossy().replace('\\', "/");
        trials.push(Trial::test(name, move || check(&Fixture::of(&path)?, &path)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// One input, loaded from its text and from its golden bytecode.
struct Fixture {
    parsed: Document,
    read: Document,
}

impl Fixture {
    /// The fixture that a golden such as `NAME.generic.txt` belongs to.
    fn of(golden: &Path) -> Result<Self> {
        let source = golden.with_extension("").with_extension("mlir");
        let bytecode = fs::read(source.with_extension("mlirbc")).map_err(|_| "no goldens: run tools/goldens.py")?;
        let read = Document::load(bytecode, &LoadOptions::default())?;
        let options = LoadOptions {
            profile: Some(read.profile().to_owned()),
            source_name: source.file_name().unwrap_or_default().as_encoded_bytes().to_vec(),
            ..LoadOptions::default()
        };
        Ok(Self { parsed: Document::load(fs::read(&source)?, &options)?, read })
    }
}

fn check_bytecode(fixture: &Fixture, path: &Path) -> Result {
    let golden = fs::read(path)?;
    let options = SaveOptions { version: Some(Container::read(&golden)?.version), ..SaveOptions::default() };
    let read = Document::load(golden.clone(), &LoadOptions::default())?;
    for (origin, document) in [("text", &fixture.parsed), ("bytecode", &read)] {
        let written = document.save(&options)?.to_vec()?;
        if written != golden {
            let offset = written.iter().zip(&golden).take_while(|(ours, theirs)| ours == theirs).count();
            return Err(format!("written from {origin}, it differs at byte {offset}").into());
        }
    }
    Ok(())
}

fn check_text(fixture: &Fixture, path: &Path) -> Result {
    let golden = fs::read_to_string(path)?;
    let options = print_options(&path.with_extension("").extension().unwrap_or_default().to_string_lossy())?;
    for (origin, document) in [("text", &fixture.parsed), ("bytecode", &fixture.read)] {
        let mut printed = Vec::new();
        document.print(&options, &mut printed)?;
        let printed = String::from_utf8(printed)?;
        if printed != golden {
            let equal = printed.lines().zip(golden.lines()).take_while(|(ours, theirs)| ours == theirs).count();
            let [ours, theirs] = [&printed, &golden].map(|text| text.lines().nth(equal).unwrap_or("(the end)"));
            return Err(format!("printed from {origin}, line {} differs:\n-{theirs}\n+{ours}", equal + 1).into());
        }
    }
    Ok(())
}

/// The styles of `tools/goldens.py`.
fn print_options(style: &str) -> Result<PrintOptions> {
    let plain = PrintOptions { strict: true, ..PrintOptions::default() };
    Ok(match style {
        "custom" => plain,
        "generic" => PrintOptions { generic: true, locations: true, ..plain },
        "locations" => PrintOptions { locations: true, ..plain },
        "local-scope" => PrintOptions { locations: true, local_scope: true, ..plain },
        "elided" => PrintOptions { elide: Some(4), ..plain },
        _ => return Err(format!("no style of text is called {style}").into()),
    })
}
