//! Parsing, moving and printing IR that need not be valid.

use mlirbc::{Dialects, Document, LoadOptions, PrintOptions, SaveOptions};
use serde::{Deserialize, Serialize};

use crate::Result;

/// Text, and what to make of it.
#[derive(Deserialize)]
pub struct Request {
    text: String,
    /// The profile that the text is in.
    profile: String,
    /// If given, the IR is written for this profile, and printed from that file.
    target: Option<String>,
    form: Form,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Form {
    Generic,
    Custom,
    /// Custom, in release 22's syntax even if the profile has its own.
    Common,
    /// In hex.
    Bytecode,
}

impl Request {
    /// The output, or why there is none.
    pub fn answer(self, dialects: &Dialects) -> impl Serialize + use<> {
        self.output(dialects).map_err(|error| error.to_string())
    }

    fn output(self, dialects: &Dialects) -> Result<String> {
        let options = |profile| LoadOptions { profile, dialects: dialects.clone(), ..LoadOptions::default() };
        let mut document = Document::load(self.text, &options(Some(self.profile)))?;
        if self.target.is_some() {
            let save = SaveOptions { target: self.target.clone(), verify: false, ..SaveOptions::default() };
            let bytecode = document.save(&save)?.to_vec()?;
            if self.form == Form::Bytecode {
                return Ok(hex::encode(bytecode));
            }
            // A file that cannot be read back must not pass for a refusal.
            document =
                Document::load(bytecode, &options(self.target)).map_err(|error| format!("unreadable: {error}"))?;
        }
        let mut text = Vec::new();
        let print = PrintOptions { generic: self.form == Form::Generic, local_scope: true, ..PrintOptions::default() };
        if print.generic {
            document.print(&print, &mut text)?;
        } else {
            // The document itself would print generic form, since the IR is not valid.
            let mut grammar = document.grammar().clone();
            if self.form == Form::Common {
                grammar.profile = grammar.profile.without_own_syntax().unwrap_or(grammar.profile);
            }
            mlirbc_text::print_module(&document.module, &grammar, &print, &mut text)?;
        }
        Ok(String::from_utf8(text)?)
    }
}
