//! What the fuzz targets share. `tools/fuzz.py` seeds and runs them.

mod mutate;

use std::hint::black_box;
use std::sync::LazyLock;

use mlirbc::{Bytes, Dialects, Document, Execution, LoadOptions, PrintOptions, SaveOptions, Shortcuts, Version};

pub use mutate::mutate_text;

/// The default options, with tables that stay decoded from one input to the next.
pub fn shipped() -> LoadOptions {
    static DIALECTS: LazyLock<Dialects> = LazyLock::new(Dialects::default);
    LoadOptions { dialects: DIALECTS.clone(), ..LoadOptions::default() }
}

/// The options for a text: its profile is the one that its first line names, as in fixtures.
pub fn options_for(text: &[u8]) -> LoadOptions {
    let first_line = String::from_utf8_lossy(text.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let profile = mlirbc::profile_names().find(|name| first_line.contains(name));
    LoadOptions { profile: profile.map(Into::into), ..shipped() }
}

/// Any outcome is fine, but an error must have a message.
pub fn accept<T>(outcome: Result<T, impl ToString>) -> Option<T> {
    outcome.map_err(|error| black_box(error.to_string())).ok()
}

/// Loads text or bytecode, then verifies, prints and saves it, with every shortcut and with none. Gives the bytecode.
pub fn exercise(input: &[u8], options: &LoadOptions) -> Option<Bytes> {
    let [plain, fast] = [Shortcuts::Off, Shortcuts::Forced].map(|shortcuts| {
        let execution = Execution { shortcuts, ..Execution::default() };
        Outcome::of(input, &LoadOptions { execution, ..options.clone() }).map_err(|error| error.to_string())
    });
    // A cache spares work that would count against a limit, so only the plain path may reach one.
    let reaches_limit = format!("{plain:?}").contains("the limit of");
    assert!(plain == fast || reaches_limit, "shortcuts change the result:\n{plain:?}\n{fast:?}");
    fast.ok()?.bytecode.ok()
}

/// What is made of an input that loads, or the messages.
#[derive(Debug, PartialEq)]
struct Outcome {
    text: Result<Bytes, String>,
    bytecode: Result<Bytes, String>,
}

impl Outcome {
    /// The input's length picks the rarer options, so that a finding needs nothing but its file.
    fn of(input: &[u8], options: &LoadOptions) -> mlirbc::Result<Self> {
        let document = Document::load(input.to_vec(), options)?;
        let mut choices = fastrand::Rng::with_seed(input.len() as u64);
        Ok(Self {
            text: print(&document, &mut choices).map_err(|error| error.to_string()),
            bytecode: save(document, &mut choices).map_err(|error| error.to_string()),
        })
    }
}

fn print(document: &Document, choices: &mut fastrand::Rng) -> mlirbc::Result<Bytes> {
    let style = PrintOptions {
        generic: choices.u8(..8) == 0,
        locations: choices.bool(),
        local_scope: choices.u8(..4) == 0,
        elide: (choices.u8(..4) == 0).then_some(2),
        ..PrintOptions::default()
    };
    let mut text = Vec::new();
    document.print(&style, &mut text)?;
    Ok(text.into())
}

fn save(mut document: Document, choices: &mut fastrand::Rng) -> mlirbc::Result<Bytes> {
    let mut save = SaveOptions { verify: false, ..SaveOptions::default() };
    match choices.u8(..8) {
        0 => save.version = Version::new(choices.u64(..6)),
        1 | 2 => save.target = choices.choice(mlirbc::profile_names().collect::<Vec<_>>()).map(Into::into),
        3 => document.strip_locations()?,
        4 => save.target = Some(format!("stablehlo-1.{}.0", choices.u8(..=20))),
        _ => {}
    }
    Ok(document.save(&save)?.to_vec()?.into())
}
