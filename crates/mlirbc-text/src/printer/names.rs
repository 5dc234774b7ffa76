//! The names of values and blocks in printed text.

use std::borrow::Cow;
use std::fmt::NumBuffer;
use std::ops::Range;

use mlirbc_ir::{AffineExpr, Block, Body, IdMap, Op, OpRef, Region, Value, Values};
use mlirbc_tables::{OpView, Profile, Traits};
use smallvec::SmallVec;

use super::Printer;
use super::result_words::result_word;
use crate::name_set::NameSet;
use crate::{Output, Printed, literal};

/// What follows the `%` of a value.
#[derive(Clone, Copy, Default, PartialEq)]
enum Label {
    #[default]
    None,
    Number(u32),
    Argument(u32),
    /// The word at this position.
    Word(u32),
    /// A word that a hook asked for, not yet made unique.
    Wanted(u32),
}

#[derive(Clone, Copy, Default)]
struct Name {
    label: Label,
    /// Where it stands among the results that share its label, if there are several.
    member: Option<u32>,
}

/// The next number of each kind. A region starts where the one around it ends.
#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

fn next(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}

/// Names values. A hook tells it which words it would like.
#[derive(Default)]
pub struct Namer {
    names: IdMap<Value, Name>,
    blocks: IdMap<Block, Option<u32>>,
    text: Vec<u8>,
    words: Vec<Range<usize>>,
    counters: Counters,
    profile: Option<Profile>,
    /// While recording, each value that is printed and where its name stands in the output.
    pub(super) printed: Vec<(Value, Range<u64>)>,
    pub(super) is_recording: bool,
    /// The words in scope, outermost first.
    taken: NameSet<SmallVec<u8, 24>>,
}

/// Makes a name safe to parse: other bytes than letters, digits and `punctuation` become hex.
#[inline]
pub(super) fn sanitize<'a>(name: &'a [u8], punctuation: &[u8]) -> Cow<'a, [u8]> {
    let is_safe = |byte: &u8| byte.is_ascii_alphanumeric() || punctuation.contains(byte);
    let starts_with_digit = name.first().is_some_and(u8::is_ascii_digit);
    if !starts_with_digit && name.iter().all(is_safe) {
        return name.into();
    }
    let mut safe = if starts_with_digit { vec![b'_'] } else { Vec::new() };
    for byte in name {
        match byte {
            _ if is_safe(byte) => safe.push(*byte),
            b' ' => safe.push(b'_'),
            _ => safe.extend(format!("{byte:X}").bytes()),
        }
    }
    safe.into()
}

impl Namer {
    /// Asks that a result, or an argument of an entry block, be called `%word`.
    ///
    /// A word that is taken gets a number. Later results without a word of their own share this one.
    pub fn name(&mut self, value: Value, word: impl AsRef<[u8]>) {
        let word = self.add_word(&sanitize(word.as_ref(), b"$._-"));
        self.names[value].label = Label::Wanted(word);
    }

    /// Whether a word was asked for this value.
    pub fn has_word(&self, value: Value) -> bool {
        matches!(self.names[value].label, Label::Wanted(_) | Label::Word(_))
    }

    /// Whether an op hides the values around it from its regions.
    pub fn is_isolated(&self, op: OpRef<'_>) -> bool {
        self.profile
            .as_ref()
            .and_then(|profile| profile.op(op.name()))
            .is_some_and(|def| def.traits.contains(Traits::ISOLATED))
    }

    fn add_word(&mut self, word: &[u8]) -> u32 {
        self.words.push(self.text.len()..self.text.len() + word.len());
        self.text.extend_from_slice(word);
        self.words.len() as u32 - 1
    }

    fn word(&self, position: u32) -> &[u8] {
        &self.text[self.words[position as usize].clone()]
    }

    /// The label for a word that was asked for. An empty word gets a number.
    fn grant(&mut self, position: u32) -> Label {
        let mut word = SmallVec::from(self.word(position));
        let length = word.len();
        if length == 0 {
            return Label::Number(next(&mut self.counters.value));
        }
        let like_an_argument = matches!(word[..], [b'a', b'r', b'g', b'0'..=b'9', ..]);
        if !like_an_argument && self.taken.insert(word.clone()) {
            return Label::Word(position);
        }
        loop {
            word.truncate(length);
            word.push(b'_');
            word.extend(next(&mut self.counters.conflict).format_into(&mut NumBuffer::new()).as_bytes());
            if self.taken.insert(word.clone()) {
                return Label::Word(self.add_word(&word));
            }
        }
    }

    fn name_arguments(&mut self, arguments: Values, is_entry: bool) {
        let mut wanted = Vec::new();
        for argument in arguments.iter() {
            match self.names[argument].label {
                Label::Wanted(word) => wanted.push((word, argument)),
                _ if is_entry => self.names[argument].label = Label::Argument(next(&mut self.counters.argument)),
                _ => self.names[argument].label = Label::Number(next(&mut self.counters.value)),
            }
        }
        // Words are granted in the order in which they were asked for.
        wanted.sort_unstable_by_key(|&(word, _)| word);
        for (word, argument) in wanted {
            self.names[argument].label = self.grant(word);
        }
    }

    /// Each result that has a word starts a group. So does the first, with a number if need be.
    #[inline]
    fn name_results(&mut self, results: Values) {
        for result in results.iter() {
            if let Label::Wanted(word) = self.names[result].label {
                self.names[result].label = self.grant(word);
            }
        }
        let Some(mut leader) = results.get(0) else { return };
        if self.names[leader].label == Label::None {
            self.names[leader].label = Label::Number(next(&mut self.counters.value));
        }
        let mut size = 1;
        for result in results.iter().skip(1) {
            if self.names[result].label == Label::None {
                self.names[leader].member = Some(0);
                self.names[result] = Name { label: self.names[leader].label, member: Some(next(&mut size)) };
            } else {
                (leader, size) = (result, 1);
            }
        }
    }

    #[inline]
    fn print_label(&self, out: &mut Output<'_>, label: Label) {
        match label {
            Label::Number(number) => {
                out.push(b'%');
                out.integer(number);
            }
            Label::Argument(number) => {
                out.text("%arg");
                out.integer(number);
            }
            Label::Word(word) => {
                out.push(b'%');
                out.text(self.word(word));
            }
            Label::None | Label::Wanted(_) => out.text("<<UNKNOWN SSA VALUE>>"),
        }
    }

    #[inline]
    pub(super) fn print_value(&mut self, out: &mut Output<'_>, value: Value) {
        let start = out.written();
        let Name { label, member } = self.names[value];
        self.print_label(out, label);
        if let Some(member) = member {
            out.push(b'#');
            out.integer(member);
        }
        if self.is_recording {
            self.printed.push((value, start..out.written()));
        }
    }
}

impl Printer<'_> {
    /// Names everything under `root`. Sibling regions reuse names, except in generic form.
    pub(super) fn name_values(&mut self, root: Op) {
        let body: &Body = self.body;
        self.names.names = IdMap::with_len(body.value_count());
        self.names.profile = Some(self.grammar.profile.clone());
        self.name_op(root);
        let mut pending: Vec<(Region, Counters, usize)> = Vec::new();
        let scope = |namer: &Namer, region: Region| (region, namer.counters, namer.taken.len());
        pending.extend(body.regions(root).iter().map(|&region| scope(&self.names, region)));
        let mut inner = Vec::new();
        while let Some((region, counters, taken)) = pending.pop() {
            if !self.options.generic {
                self.names.counters = counters;
                self.names.taken.truncate(taken);
            }
            for (position, &block) in (0..).zip(body.blocks(region)) {
                self.names.blocks[block] = Some(position);
                self.names.name_arguments(body.arguments(block), position == 0);
                for &op in body.ops(block) {
                    self.name_op(op);
                    inner.extend(body.regions(op));
                }
            }
            pending.extend(inner.drain(..).map(|region| scope(&self.names, region)));
        }
    }

    #[inline]
    fn name_op(&mut self, id: Op) {
        if !self.options.generic
            && let Some(style) = self.style(self.body.name(id)).filter(|style| style.names_values)
        {
            let op = OpView { op: OpRef { ctx: self.ctx, body: self.body, id }, def: &style.def };
            for (index, group) in op.def.results.iter().enumerate() {
                let word = group.printed_name.as_ref().and_then(|text| result_word(op, text));
                if let Some((word, first)) = word.zip(op.result_group(index).get(0)) {
                    self.names.name(first, word);
                }
            }
            if let Some(hook) = style.names_hook {
                hook(op, &mut self.names);
            }
        }
        self.names.name_results(self.body.results(id));
    }

    /// `%name`, or `%name#1`
    #[inline]
    pub fn value(&mut self, value: Value) {
        self.names.print_value(&mut self.out, value);
    }

    /// An affine expression over values, such as `%i + symbol(%n)`, if it needs no more than these.
    pub fn affine_expr_of_values(&mut self, expr: AffineExpr, dims: &[Value], symbols: &[Value]) -> Printed {
        let mut printed = Some(());
        literal::print_affine_expr_with(&mut self.out, self.ctx, expr, &mut |out, position, is_symbol| {
            let (open, values, close) = if is_symbol { ("symbol(", symbols, ")") } else { ("", dims, "") };
            out.text(open);
            printed = printed.and(values.get(position as usize).map(|&value| self.names.print_value(out, value)));
            out.text(close);
        });
        printed
    }

    /// Gives a region's argument the name of a value outside it.
    pub fn shadow(&mut self, argument: Value, outer: Value) {
        self.names.names[argument] = self.names.names[outer];
    }

    /// `%name : type`
    pub fn typed_value(&mut self, value: Value) {
        self.value(value);
        self.colon_type(self.body.value_type(value));
    }

    /// `%a, %b : type, type`
    #[inline]
    pub fn typed_values(&mut self, values: &[Value]) {
        self.values(values);
        self.text(" : ");
        self.value_types(values);
    }

    /// `%a, %b`
    #[inline]
    pub fn values(&mut self, values: &[Value]) {
        self.comma_separated(values.iter().copied(), Self::value);
    }

    /// The types of some values, with commas.
    #[inline]
    pub fn value_types(&mut self, values: &[Value]) {
        let body = self.body;
        self.types(values.iter().map(|&value| body.value_type(value)));
    }

    /// `%a, %b:2 = `
    #[inline]
    pub(super) fn result_names(&mut self, results: Values) {
        let mut rest = results;
        while let Some(leader) = rest.get(0) {
            let is_member = |result: &Value| self.names.names[*result].member.is_some_and(|member| member > 0);
            let size = 1 + rest.iter().skip(1).take_while(is_member).count();
            self.names.print_label(&mut self.out, self.names.names[leader].label);
            if size > 1 {
                self.out.push(b':');
                self.integer(size);
            }
            rest = rest.slice(size..rest.len());
            self.text(if rest.is_empty() { " = " } else { ", " });
        }
    }

    /// The position of a block in its region.
    pub(super) fn block_number(&self, block: Block) -> Option<u32> {
        self.names.blocks[block]
    }

    /// `^bb1`
    pub fn successor(&mut self, block: Block) {
        match self.block_number(block) {
            Some(number) => {
                self.text("^bb");
                self.integer(number);
            }
            None => self.text("INVALIDBLOCK"),
        }
    }
}
