//! Compares mlirbc with every golden in `fixtures/`, byte for byte. `fixtures/README.md` says how to add one.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use mlirbc::container::Container;
use mlirbc::{
    Bytes, Dialects, Document, Execution, LoadOptions, PrintOptions, SPLIT_MARKER, SaveOptions, Shortcuts, Table,
};

type Result<T = ()> = std::result::Result<T, Failed>;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    let mut trials = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.expect("the fixtures can be listed").into_path();
        let check: fn(&Path, Shortcuts) -> Result = match path.extension().and_then(|extension| extension.to_str()) {
            Some("mlirbc") if option(&path.with_extension("mlir"), "kind").as_deref() == Some("lossy") => check_lossy,
            Some("mlirbc") => check_bytecode,
            Some("txt") => check_text,
            Some("mlir") => match option(&path, "kind").as_deref() {
                Some("errors") => check_errors,
                Some("round-trip") => check_round_trip,
                _ if path.with_extension("mlirbc").exists() => continue,
                // A source without goldens would pass unnoticed, so make it fail.
                _ => check_bytecode,
            },
            _ => continue,
        };
        let name = path.strip_prefix(&root).expect("it was found there").to_string_lossy().replace('\\', "/");
        trials.push(Trial::test(name, move || in_every_way(check, &path)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// A fixture must pass with no cache or thread, with all of them, and with the default choice.
fn in_every_way(check: fn(&Path, Shortcuts) -> Result, path: &Path) -> Result {
    [Shortcuts::Off, Shortcuts::Auto, Shortcuts::Forced].into_iter().try_for_each(|shortcuts| {
        let explain =
            |failed: Failed| format!("with shortcuts {shortcuts:?}: {}", failed.message().unwrap_or_default());
        Ok(check(path, shortcuts).map_err(explain)?)
    })
}

/// An option in the first line of a source, such as `// goldens: kind=errors`.
fn option(source: &Path, name: &str) -> Option<String> {
    let text = fs::read_to_string(source).ok()?;
    let mut words = text.lines().next()?.strip_prefix("// goldens:")?.split_whitespace();
    words.find_map(|word| word.strip_prefix(name)?.strip_prefix('=')).map(Into::into)
}

/// How to load a source or its goldens: with the tables that its `dialects` option lists.
fn load_options(source: &Path, shortcuts: Shortcuts) -> Result<LoadOptions> {
    let mut tables = Vec::new();
    for path in option(source, "dialects").unwrap_or_default().split_terminator(',') {
        tables.push(Table::parse(path, fs::read_to_string(source.with_file_name(path))?)?);
    }
    Ok(LoadOptions {
        dialects: Dialects::shipped_and(tables),
        execution: Execution { shortcuts, ..Execution::default() },
        source_name: source.file_name().unwrap_or_default().as_encoded_bytes().to_vec(),
        ..LoadOptions::default()
    })
}

/// One input, loaded from its text and from its golden bytecode.
struct Fixture {
    parsed: Document,
    read: Document,
    options: LoadOptions,
}

impl Fixture {
    /// The fixture that a golden such as `NAME.generic.txt` belongs to.
    fn of(golden: &Path, shortcuts: Shortcuts) -> Result<Self> {
        let source = golden.with_extension("").with_extension("mlir");
        let bytecode = fs::read(source.with_extension("mlirbc")).map_err(|_| "no goldens: run tools/goldens.py")?;
        let options = load_options(&source, shortcuts)?;
        let read = Document::load(bytecode, &options)?;
        let in_profile = LoadOptions { profile: Some(read.profile().to_owned()), ..options.clone() };
        Ok(Self { parsed: Document::load(fs::read(&source)?, &in_profile)?, read, options })
    }
}

fn check_bytecode(path: &Path, shortcuts: Shortcuts) -> Result {
    let fixture = Fixture::of(path, shortcuts)?;
    let golden = fs::read(path)?;
    let options = SaveOptions {
        version: Some(Container::read(&golden)?.version),
        unknown_properties: Some(mlirbc::UnknownProperties::AsAttribute),
        ..SaveOptions::default()
    };
    let read = Document::load(golden.clone(), &fixture.options)?;
    for (origin, document) in [("text", &fixture.parsed), ("bytecode", &read)] {
        let written = document.save(&options)?.to_vec()?;
        if written != golden {
            let offset = written.iter().zip(&golden).take_while(|(ours, theirs)| ours == theirs).count();
            return Err(format!("written from {origin}, it differs at byte {offset}").into());
        }
    }
    Ok(())
}

/// The reference's bytecode has lost something. It must pass as a golden, but mlirbc must not write it.
fn check_lossy(path: &Path, shortcuts: Shortcuts) -> Result {
    let golden = fs::read(path)?;
    if Fixture::of(path, shortcuts)?.parsed.save(&SaveOptions::default())?.equals(&golden) {
        return Err("mlirbc loses what the reference does".into());
    }
    mlirbc::golden::assert_matches(fs::read(path.with_extension("mlir"))?, golden);
    Ok(())
}

fn check_text(path: &Path, shortcuts: Shortcuts) -> Result {
    let fixture = Fixture::of(path, shortcuts)?;
    let golden = fs::read_to_string(path)?;
    let options = print_options(&path.with_extension("").extension().unwrap_or_default().to_string_lossy())?;
    for (origin, document) in [("text", &fixture.parsed), ("bytecode", &fixture.read)] {
        compare_printed(origin, document, &options, &golden)?;
    }
    Ok(())
}

fn compare_printed(origin: &str, document: &Document, options: &PrintOptions, golden: &str) -> Result {
    let mut printed = Vec::new();
    document.print(options, &mut printed)?;
    let printed = String::from_utf8(printed)?;
    if printed != golden {
        let equal = printed.lines().zip(golden.lines()).take_while(|(ours, theirs)| ours == theirs).count();
        let [ours, theirs] = [&printed, golden].map(|text| text.lines().nth(equal).unwrap_or("(the end)"));
        return Err(format!("printed from {origin}, line {} differs:\n-{theirs}\n+{ours}", equal + 1).into());
    }
    Ok(())
}

/// The source, less its first line, is what its own bytecode prints as.
fn check_round_trip(source: &Path, shortcuts: Shortcuts) -> Result {
    let (text, options) = (fs::read_to_string(source)?, load_options(source, shortcuts)?);
    let bytecode = Document::load(text.clone(), &options)?.save(&SaveOptions::default())?.to_vec()?;
    let (_, body) = text.split_once('\n').unwrap_or_default();
    compare_printed("bytecode", &Document::load(bytecode, &options)?, &print_options("custom")?, &format!("{body}\n"))
}

/// Each part has the fault that its comments expect, or none.
fn check_errors(source: &Path, shortcuts: Shortcuts) -> Result {
    let text = Bytes::from(fs::read(source)?);
    let options = LoadOptions { profile: option(source, "profile"), ..load_options(source, shortcuts)? };
    let mut complaints = Vec::new();
    for part in mlirbc::split(&text, SPLIT_MARKER) {
        let unmet = mlirbc::verify_diagnostics(&part, &options)?.complaints;
        complaints
            .extend(unmet.iter().map(|complaint| format!("line {}: {}", complaint.place.line, complaint.message)));
    }
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

/// The styles of `tools/goldens.py`.
fn print_options(style: &str) -> Result<PrintOptions> {
    let plain = PrintOptions { strict: true, ..PrintOptions::default() };
    Ok(match style {
        "custom" => plain,
        "generic" => PrintOptions { generic: true, locations: true, ..plain },
        "locations" => PrintOptions { locations: true, ..plain },
        "local-scope" => PrintOptions { locations: true, local_scope: true, ..plain },
        "elided" => PrintOptions { elide: Some(4), elide_only_attributes: true, ..plain },
        _ => return Err(format!("no style of text is called {style}").into()),
    })
}
