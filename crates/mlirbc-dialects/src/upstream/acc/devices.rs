//! Clauses whose values may each be for one type of device.

use mlirbc_ir::{Attr, Context, Type, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result, Types};

use crate::common::cases;

const DEVICE_TYPE: &str = "acc.device_type";
const GANG_ARGUMENT: &str = "acc.gang_arg_type";
/// The keywords of a gang's arguments, by their value.
const GANG_KEYWORDS: [&str; 3] = ["num", "dim", "static"];

/// The device type that stands for any.
fn any_device(p: &mut Parser<'_>) -> Attr {
    cases::wrap(p, DEVICE_TYPE, 0)
}

fn is_any_device(ctx: &Context, device: Attr) -> bool {
    cases::unwrap(ctx, device) == Some(0)
}

/// `([ device-type ])?`
pub(super) fn parse_device(p: &mut Parser<'_>) -> Result<Attr> {
    if p.at("[") { p.between("[", "]", Parser::attribute) } else { Ok(any_device(p)) }
}

pub(super) fn print_device(p: &mut Printer<'_>, device: Attr) {
    if !is_any_device(p.ctx, device) {
        p.between(" [", "]", |p| p.attribute(device));
    }
}

/// `(( [ device-type,+ ] | ([ device-type,+ ] ,)? item,+ ))?`
///
/// Gives the devices for which the clause is a bare keyword. Without parentheses that is any.
pub(super) fn parse_keyword_devices(
    p: &mut Parser<'_>,
    item: impl FnMut(&mut Parser<'_>) -> Result<()>,
) -> Result<Attr> {
    if !p.eat("(") {
        let any = any_device(p);
        return Ok(p.ctx.array(&[any]));
    }
    let devices = if p.at("[") { p.attribute()? } else { Attr::EMPTY_ARRAY };
    if devices == Attr::EMPTY_ARRAY || p.eat(",") {
        p.comma_list(item)?;
    }
    p.expect(")").map(|()| devices)
}

/// Prints what [`parse_keyword_devices`] parses. `items` is there if there are any.
pub(super) fn print_keyword_devices(
    p: &mut Printer<'_>,
    devices: Option<Attr>,
    items: Option<impl FnOnce(&mut Printer<'_>) -> Printed>,
) -> Printed {
    let devices = devices.filter(|&devices| devices != Attr::EMPTY_ARRAY);
    let is_bare = |devices| matches!(p.ctx.as_array(devices), Some(&[only]) if is_any_device(p.ctx, only));
    if items.is_none() && devices.is_none_or(is_bare) {
        return Some(());
    }
    p.between("(", ")", |p| {
        if let Some(devices) = devices {
            p.attribute(devices);
            if items.is_some() {
                p.text(", ");
            }
        }
        items.map_or(Some(()), |items| items(p))
    })
}

/// The positions of a directive's properties. Its operands and their types come first.
#[derive(Clone, Copy)]
pub(super) struct Clause {
    /// The device type of each group.
    devices: usize,
    /// The size of each group, if groups stand in braces and have several operands.
    sizes: Option<usize>,
    /// The devices for which the clause is a bare keyword, if it brings its own parentheses.
    keyword: Option<usize>,
    /// Whether each group starts with `devnum:`.
    devnum: Option<usize>,
    /// The keyword before each operand.
    kinds: Option<usize>,
}

pub(super) const SINGLE: Clause = Clause { devices: 2, sizes: None, keyword: None, devnum: None, kinds: None };
pub(super) const SINGLE_OR_KEYWORD: Clause = Clause { keyword: Some(3), ..SINGLE };
pub(super) const GROUPS: Clause = Clause { sizes: Some(3), ..SINGLE };
pub(super) const WAIT: Clause = Clause { devnum: Some(4), keyword: Some(5), ..GROUPS };
pub(super) const GANG: Clause = Clause { kinds: Some(2), devices: 3, sizes: Some(4), keyword: Some(5), devnum: None };

/// What a clause has parsed so far.
#[derive(Default)]
struct Groups {
    operands: Operands,
    types: Types,
    kinds: Vec<Attr>,
    devices: Vec<Attr>,
    sizes: Vec<i64>,
    devnum: Vec<Attr>,
}

impl Clause {
    /// `(keyword =)? operand : type`
    fn parse_operand(self, p: &mut Parser<'_>, groups: &mut Groups) -> Result<()> {
        if self.kinds.is_some() {
            let kind = GANG_KEYWORDS.iter().position(|keyword| p.eat(keyword));
            let kind = kind.ok_or_else(|| p.expected("'num', 'dim' or 'static'"))?;
            groups.kinds.push(cases::wrap(p, GANG_ARGUMENT, kind as u64));
            p.expect("=")?;
        }
        groups.operands.push(p.operand()?);
        groups.types.push(p.colon_type()?);
        Ok(())
    }

    /// `(operand | { (devnum :)? operand,+ }) device`
    fn parse_group(self, p: &mut Parser<'_>, groups: &mut Groups) -> Result<()> {
        let before = groups.operands.len();
        if self.sizes.is_some() {
            p.between("{", "}", |p| {
                let has_devnum = self.devnum.is_some() && p.eat("devnum");
                groups.devnum.push(has_devnum.into());
                if has_devnum {
                    p.expect(":")?;
                }
                p.comma_list(|p| self.parse_operand(p, groups))
            })?;
        } else {
            self.parse_operand(p, groups)?;
        }
        groups.sizes.push((groups.operands.len() - before) as i64);
        groups.devices.push(parse_device(p)?);
        Ok(())
    }

    pub(super) fn parse(self, p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
        let mut groups = Groups::default();
        let group = |p: &mut Parser<'_>| self.parse_group(p, &mut groups);
        if let Some(position) = self.keyword {
            let devices = parse_keyword_devices(p, group)?;
            if devices != Attr::EMPTY_ARRAY || self.sizes.is_some() {
                arguments.set_property(op, position, devices);
            }
        } else {
            p.comma_list(group)?;
        }
        arguments.set_operands(op, 0, &groups.operands);
        arguments.set_types(op, 1, &groups.types);
        let properties = [
            Some((self.devices, p.ctx.array(&groups.devices))),
            self.sizes.map(|position| (position, p.ctx.dense_array(Type::I32, &groups.sizes))),
            self.devnum.map(|position| (position, p.ctx.array(&groups.devnum))),
            self.kinds.map(|position| (position, p.ctx.array(&groups.kinds))),
        ];
        for (position, value) in properties.into_iter().flatten().filter(|_| !groups.operands.is_empty()) {
            arguments.set_property(op, position, value);
        }
        Ok(())
    }

    fn print_groups(self, p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
        let property = |position: Option<usize>| arguments.property(op, position?);
        let array = |position| property(position).and_then(|array| op.ctx.as_array(array)).unwrap_or_default();
        let sizes = property(self.sizes).and_then(|sizes| op.ctx.as_integers(sizes));
        let (mut operands, mut kinds) = (arguments.operands(op, 0), array(self.kinds).iter());
        let mut operand = |p: &mut Printer<'_>, &value: &Value| {
            if self.kinds.is_some() {
                let keyword = GANG_KEYWORDS.get(cases::unwrap(op.ctx, *kinds.next()?)? as usize)?;
                p.text(keyword);
                p.text("=");
            }
            p.typed_value(value);
            Some(())
        };
        p.try_comma_separated(array(Some(self.devices)).iter().enumerate(), |p, (group, &device)| {
            let size = sizes.as_ref().map_or(Some(1), |sizes| usize::try_from(*sizes.get(group)?).ok())?;
            let (open, close) = match self.sizes {
                None => ("", ""),
                Some(_) if array(self.devnum).get(group) == Some(&Attr::TRUE) => ("{devnum: ", "}"),
                Some(_) => ("{", "}"),
            };
            p.between(open, close, |p| p.try_comma_separated(operands.split_off(..size)?, &mut operand))?;
            print_device(p, device);
            Some(())
        })?;
        operands.is_empty().then_some(())
    }

    pub(super) fn print(self, p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
        let groups = |p: &mut Printer<'_>| self.print_groups(p, op, arguments);
        let Some(keyword) = self.keyword else { return groups(p) };
        print_keyword_devices(
            p,
            arguments.property(op, keyword),
            (!arguments.operands(op, 0).is_empty()).then_some(groups),
        )
    }
}
