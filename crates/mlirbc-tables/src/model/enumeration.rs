//! Definitions of enums.

use std::borrow::Cow;

/// An enum, or a set of flags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnumDef {
    /// The dialect and a name within it, such as `arith.FastMathFlags`.
    pub name: String,
    /// The cases, in declaration order.
    pub cases: Vec<EnumCase>,
    /// How flags combine, if the cases are flags.
    pub bits: Option<BitEnum>,
}

/// One case of an enum. Among flags it may be a group of them, or none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnumCase {
    /// Its spelling.
    pub name: String,
    /// Its number.
    pub value: u64,
}

/// How a set of flags is spelled.
#[derive(Clone, Debug, PartialEq)]
pub struct BitEnum {
    /// What stands between flags: a comma or a bar, with its spaces.
    pub separator: String,
    /// Whether a complete group is shown instead of its members.
    pub prefer_groups: bool,
    /// Whether more than one flag is put in quotes.
    pub quoted: bool,
}

impl EnumDef {
    /// The value of a case, or of flags joined by their separator.
    pub fn value_of(&self, spelling: &[u8]) -> Option<u64> {
        let case = |name: &[u8]| self.cases.iter().find(|case| case.name.as_bytes() == name).map(|case| case.value);
        let Some(bits) = &self.bits else { return case(spelling) };
        let flags = spelling.split(|byte| bits.separator.trim().as_bytes().contains(byte));
        flags.map(|flag| case(flag.trim_ascii())).try_fold(0, |value, flag| Some(value | flag?))
    }

    /// The spelling of a value, without quotes, if the enum has it.
    pub fn spelling_of(&self, value: u64) -> Option<Cow<'_, str>> {
        let exact = || self.cases.iter().find(|case| case.value == value).map(|case| Cow::from(&case.name));
        let Some(bits) = &self.bits else { return exact() };
        if value == 0 {
            return Some(exact().unwrap_or_default());
        }
        let within = |case: &EnumCase, set: u64| case.value != 0 && case.value & set == case.value;
        let mut names = Vec::new();
        let mut ungrouped = value;
        if bits.prefer_groups {
            for group in self.cases.iter().rev().filter(|case| case.value.count_ones() > 1) {
                if within(group, ungrouped) {
                    names.push(group.name.as_str());
                    ungrouped &= !group.value;
                }
            }
        }
        let mut unnamed = ungrouped;
        for case in self.cases.iter().filter(|case| within(case, ungrouped)) {
            names.push(&case.name);
            unnamed &= !case.value;
        }
        (unnamed == 0).then(|| names.join(&bits.separator).into())
    }
}
