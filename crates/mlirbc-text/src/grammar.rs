//! Tables together with the hooks they name.

use mlirbc_ir::parallel::Execution;
use mlirbc_tables::{Arity, Element, EntityDef, OpDef, ParameterKind, Profile, Spelling, Syntax, ValueDef};

use crate::format::{self, TypeOrigin, TypePlan};
use crate::hooks::{ParseDirective, ParseOp, PrintDirective, PrintOp};
use crate::{Hook, HookSet};

/// All that is needed to parse and print the dialects of a profile. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Grammar {
    /// The tables.
    pub profile: Profile,
    /// The hooks that tables may name.
    pub hooks: &'static [HookSet],
    /// More of them, which come first.
    pub own_hooks: &'static [HookSet],
    /// Which threads and caches the parser, the printer, the verifier and the codecs may use.
    pub execution: Execution,
}

/// Finds a hook of one kind, and gives what it holds: `find_hook!(grammar, name, Op(parse, print))`.
#[macro_export]
macro_rules! find_hook {
    ($grammar:expr, $name:expr, $kind:ident($($part:ident),+)) => {
        $grammar.hooks_named($name).find_map(|hook| match hook {
            $crate::Hook::$kind($($part),+) => Some(($($part),+)),
            _ => None,
        })
    };
}

/// The custom syntax of an op, with every hook found.
pub(crate) enum OpSyntax {
    /// The op has generic form only.
    Generic,
    Hook(ParseOp, PrintOp),
    Format(Box<FormatHooks>),
    /// The op has a custom syntax that cannot be used, for this reason.
    Unsupported(String),
}

/// What a declarative format needs beside its elements.
pub(crate) struct FormatHooks {
    directives: Vec<(String, ParseDirective, PrintDirective)>,
    pub(crate) types: TypePlan,
    pub(crate) infer: Option<ParseOp>,
}

impl FormatHooks {
    pub(crate) fn has_directives(&self) -> bool {
        !self.directives.is_empty()
    }

    pub(crate) fn directive(&self, name: &str) -> Option<(ParseDirective, PrintDirective)> {
        self.directives.iter().find(|(known, ..)| known == name).map(|&(_, parse, print)| (parse, print))
    }
}

fn missing(hook: &str) -> String {
    format!("it needs the hook '{hook}', which does not exist")
}

impl Grammar {
    /// The grammar of the text entries in bytecode: see [`Profile::as_stored`].
    pub fn as_stored(&self) -> Self {
        Self { profile: self.profile.as_stored(), ..self.clone() }
    }

    /// The hooks of every kind that have this full name.
    pub fn hooks_named(&self, name: &str) -> impl Iterator<Item = Hook> {
        let (namespace, name) = name.split_once('.').unwrap_or((name, ""));
        let sets = self.own_hooks.iter().chain(self.hooks).filter(move |set| set.namespace == namespace);
        sets.flat_map(|set| set.hooks).filter(move |(known, _)| *known == name).map(|&(_, hook)| hook)
    }

    /// Why the custom syntax of an op cannot be used, if it has one and it cannot.
    pub fn op_obstacle(&self, def: &OpDef) -> Option<String> {
        match self.op_syntax(def) {
            OpSyntax::Unsupported(reason) => Some(reason),
            _ => None,
        }
    }

    /// Why the syntax of an attribute or type cannot be used, if it cannot.
    pub fn entity_obstacle(&self, def: &EntityDef) -> Option<String> {
        let mut needed: Vec<&str> = Vec::new();
        match &def.syntax {
            Syntax::None => {}
            Syntax::Unsupported(reason) => return Some(reason.clone()),
            Syntax::Hook(name) => {
                let found = self.hooks_named(name).any(|hook| matches!(hook, Hook::Attr(..) | Hook::Type(..)));
                return (!found).then(|| missing(name));
            }
            Syntax::Format(elements) => {
                let mut in_directives = Vec::new();
                format::walk(elements, &mut |element| {
                    if let Element::Custom { hook, arguments } = element {
                        needed.push(hook);
                        in_directives.extend(arguments.iter().filter_map(format::parameter_index));
                    } else if let Element::Spelled { .. } | Element::Choice { .. } = element {
                        in_directives.extend(format::parameter_index(element));
                    }
                    if let Element::Spelled { spelling: Spelling::Kind { kind, .. }, .. } = element {
                        needed.extend(parameter_hook(kind));
                    }
                });
                let spelled = def.parameters.iter().enumerate().filter(|(index, _)| !in_directives.contains(index));
                needed.extend(spelled.filter_map(|(_, parameter)| parameter_hook(&parameter.kind)));
            }
        }
        needed.into_iter().find(|name| find_hook!(self, name, Parameters(parse, print)).is_none()).map(missing)
    }

    pub(crate) fn op_syntax(&self, def: &OpDef) -> OpSyntax {
        self.find_op_hooks(def).unwrap_or_else(OpSyntax::Unsupported)
    }

    fn find_op_hooks(&self, def: &OpDef) -> Result<OpSyntax, String> {
        if let Some(name) = &def.hooks.names {
            find_hook!(self, name, Names(hook)).ok_or_else(|| missing(name))?;
        }
        match &def.syntax {
            Syntax::None => Ok(OpSyntax::Generic),
            Syntax::Unsupported(reason) => Err(reason.clone()),
            Syntax::Hook(name) => {
                let (parse, print) = find_hook!(self, name, Op(parse, print)).ok_or_else(|| missing(name))?;
                Ok(OpSyntax::Hook(parse, print))
            }
            Syntax::Format(elements) => Ok(OpSyntax::Format(Box::new(self.find_format_hooks(def, elements)?))),
        }
    }

    fn find_format_hooks(&self, def: &OpDef, elements: &[Element]) -> Result<FormatHooks, String> {
        let mut names = Vec::new();
        format::walk(elements, &mut |element| {
            if let Element::Custom { hook, .. } = element {
                names.push(hook);
            }
        });
        let directive = |name: &String| {
            let (parse, print) = find_hook!(self, name, Directive(parse, print)).ok_or_else(|| missing(name))?;
            Ok((name.clone(), parse, print))
        };
        let directives = names.into_iter().map(directive).collect::<Result<_, String>>()?;
        let types = TypePlan::new(def, elements, |name| find_hook!(self, name, Transform(hook)));
        let unknown = |origins: &[TypeOrigin]| origins.iter().position(|origin| matches!(origin, TypeOrigin::Unknown));
        if let Some(index) = unknown(&types.operands) {
            return Err(format!("nothing gives the type of its operand '{}'", def.operands[index].name));
        }
        // A fixed type does not say how many results there are.
        let uncounted = |(origin, group): (&TypeOrigin, &ValueDef)| {
            matches!(origin, TypeOrigin::Fixed) && group.arity != Arity::One
        };
        let open = unknown(&types.results).or_else(|| types.results.iter().zip(&def.results).position(uncounted));
        let infer = match (open, &def.hooks.infer) {
            (None, _) => None,
            (Some(_), Some(name)) => Some(find_hook!(self, name, Infer(hook)).ok_or_else(|| missing(name))?),
            (Some(index), None) => {
                return Err(format!("nothing gives the type of its result '{}'", def.results[index].name));
            }
        };
        Ok(FormatHooks { directives, types, infer })
    }
}

fn parameter_hook(kind: &ParameterKind) -> Option<&str> {
    match kind {
        ParameterKind::Hook(name) => Some(name),
        ParameterKind::List(item) => parameter_hook(item),
        _ => None,
    }
}
