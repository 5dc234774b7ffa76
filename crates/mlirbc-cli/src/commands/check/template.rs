//! Putting a file's name into a shell command, so that no shell takes it for code.
//!
//! A name of harmless characters is put in as it is. Any other is passed in the environment, and `{}` becomes a
//! reference to that variable, quoted for the place where it stands.

use std::path::Path;

/// The variable that holds the name.
pub const VARIABLE: &str = "MLIRBC_SOURCE";

const SHELLS: [&str; 6] = ["sh", "ash", "bash", "dash", "ksh", "zsh"];
/// Programs that split their arguments again, or hand them to a shell.
const REREADERS: [&str; 7] = ["eval", "parallel", "script", "ssh", "su", "watch", "xargs"];

/// A command, cut at each `{}` that stands for the file.
pub struct Template<'a> {
    pieces: Vec<&'a str>,
}

impl<'a> Template<'a> {
    pub fn new(command: &'a str) -> Self {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (at, braces) in command.match_indices("{}") {
            // After a name, the braces are the options of a pass, as in `cse{}`.
            if !command[..at].ends_with(char::is_alphanumeric) {
                pieces.push(&command[start..at]);
                start = at + braces.len();
            }
        }
        pieces.push(&command[start..]);
        Self { pieces }
    }

    pub fn names_the_file(&self) -> bool {
        self.pieces.len() > 1
    }

    /// The script for `sh`, unless the name is not harmless and may be read by something whose quoting is unknown.
    pub fn script(&self, file: &Path) -> Option<String> {
        let is_harmless = |name: &&str| name.chars().all(|char| char.is_alphanumeric() || "_./+-@,=:".contains(char));
        if let Some(name) = file.to_str().filter(is_harmless) {
            return Some(self.pieces.join(name));
        }
        let (mut shell, mut script) = (Shell::default(), String::new());
        for (index, piece) in self.pieces.iter().enumerate() {
            if index > 0 {
                script += &shell.reference();
            }
            piece.chars().for_each(|char| shell.read(char));
            script += piece;
        }
        shell.finish();
        (!shell.exposes_name || !self.names_the_file()).then_some(script)
    }
}

/// Follows how a shell splits a command into words.
#[derive(Default)]
struct Shell {
    /// The quotation mark that is open.
    quote: Option<char>,
    after_backslash: bool,
    word: String,
    word_has_name: bool,
    /// The words so far, each without its folder.
    words: Vec<String>,
    /// The shell that will run this word, if it is the script of `sh -c`.
    inner: Option<Box<Shell>>,
    exposes_name: bool,
}

impl Shell {
    fn read(&mut self, char: char) {
        match (self.quote, char) {
            _ if std::mem::take(&mut self.after_backslash) => {
                if self.quote.is_some() && !"$`\"\\".contains(char) {
                    self.extend_word('\\');
                }
                self.extend_word(char);
            }
            (None | Some('"'), '\\') => self.after_backslash = true,
            (None, '\'' | '"') => self.quote = Some(char),
            (Some(open), _) if char == open => self.quote = None,
            (None, _) if char.is_whitespace() || ";&|<>()".contains(char) => self.end_word(),
            _ => self.extend_word(char),
        }
    }

    fn extend_word(&mut self, char: char) {
        self.word.push(char);
        if let Some(inner) = &mut self.inner {
            inner.read(char);
        }
    }

    fn end_word(&mut self) {
        if self.word.is_empty() && !self.word_has_name {
            return;
        }
        let (word, has_name) = (std::mem::take(&mut self.word), std::mem::take(&mut self.word_has_name));
        let has_run = |programs: &[&str]| self.words.iter().any(|word| programs.contains(&word.as_str()));
        let is_read_again = match self.inner.take() {
            Some(mut inner) => {
                inner.finish();
                // Quoting starts afresh inside a command substitution, which is not followed here.
                inner.exposes_name || word.contains("$(") || word.contains('`')
            }
            // A word with spaces or quotes in it may be a script in any language.
            None => word.contains(|char: char| char.is_whitespace() || "'\"`;(".contains(char)),
        };
        self.exposes_name |= has_name && (is_read_again || has_run(&REREADERS));
        let is_script_flag = word.starts_with('-') && !word.starts_with("--") && word.ends_with('c');
        let program = self.words.iter().rfind(|word| !word.starts_with('-'));
        if is_script_flag && program.is_some_and(|program| SHELLS.contains(&program.as_str())) {
            self.inner = Some(Box::default());
        }
        self.words.push(word.rsplit('/').next().unwrap_or_default().to_owned());
    }

    fn finish(&mut self) {
        self.end_word();
        // A shell with no script runs what is piped into it.
        self.exposes_name |= self.words.last().is_some_and(|last| SHELLS.contains(&last.as_str()));
    }

    /// What to write here, so that the last shell to read it gets the variable's value as a part of one word.
    fn reference(&mut self) -> String {
        self.word_has_name = true;
        self.exposes_name |= self.after_backslash;
        let unquoted = match &mut self.inner {
            Some(inner) => format!("'{}'", inner.reference().replace('\'', r"'\''")),
            None => format!("\"${VARIABLE}\""),
        };
        self.quote.map_or_else(|| unquoted.clone(), |quote| format!("{quote}{unquoted}{quote}"))
    }
}
