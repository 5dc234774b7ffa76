//! Finding the ops that use an entry.
//!
//! Each entry of interest gets a bit. An attribute or a type has the bits of all that it holds, worked out once, so one
//! walk over the ops serves a whole word of entries, however widely they are shared.

use hashbrown::HashMap;
use mlirbc_container::{EntryKind, Event, Op};
use mlirbc_ir::{Attr, AttrKind, Context, Entity, EntityMap, Str};
use serde::Serialize;

use crate::catalog::{Catalog, Describer, clipped};

type Bits = u128;

/// How many users of an entry are named.
const NAMED_USERS: usize = 3;

/// The ops that use an entry.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Users {
    /// How many there are.
    pub count: usize,
    /// The first few.
    pub first: Vec<User>,
}

/// An op, in terms that find it in the source.
#[derive(Clone, Debug, Serialize)]
pub struct User {
    /// Its name.
    pub op: String,
    /// The symbol that it defines, or else the nearest one around it.
    pub symbol: Option<String>,
    /// Its location, unless that is unknown.
    pub location: Option<String>,
}

/// What stands for an entry in the IR.
pub(super) enum Target {
    Entities(Vec<Entity>),
    Properties(u32),
}

pub(super) fn find_users(file: &Catalog<'_>, describer: &mut Describer<'_, '_>, targets: &[Target]) -> Vec<Users> {
    let mut users = vec![Users::default(); targets.len()];
    for (targets, users) in targets.chunks(Bits::BITS as usize).zip(users.chunks_mut(Bits::BITS as usize)) {
        Search::new(file, targets).run(describer, users);
    }
    users
}

struct Search<'f, 'a> {
    file: &'f Catalog<'a>,
    own_bits: HashMap<Entity, Bits>,
    property_bits: HashMap<u32, Bits>,
    known_bits: EntityMap<Option<Bits>>,
    stack: Vec<Entity>,
}

/// An op whose regions are being walked. Its blocks' arguments count as its own uses.
#[derive(Clone, Copy)]
struct Site {
    name: u32,
    location: u32,
    symbol: Option<Str>,
    counted: Bits,
}

impl<'f, 'a> Search<'f, 'a> {
    fn new(file: &'f Catalog<'a>, targets: &[Target]) -> Self {
        let (mut own_bits, mut property_bits) = (HashMap::new(), HashMap::new());
        for (position, target) in targets.iter().enumerate() {
            match target {
                Target::Entities(all) => all.iter().for_each(|&one| *own_bits.entry(one).or_default() |= 1 << position),
                Target::Properties(index) => *property_bits.entry(*index).or_default() |= 1 << position,
            }
        }
        Self { file, own_bits, property_bits, known_bits: EntityMap::default(), stack: Vec::new() }
    }

    fn run(mut self, describer: &mut Describer<'_, '_>, users: &mut [Users]) {
        let file = self.file;
        let mut count = |site: &mut Site, bits: Bits| {
            let mut new = bits & !site.counted;
            site.counted |= bits;
            while new != 0 {
                let users = &mut users[new.trailing_zeros() as usize];
                new &= new - 1;
                users.count += 1;
                if users.first.len() < NAMED_USERS {
                    users.first.push(user(file, describer, site));
                }
            }
        };
        let (mut walk, mut open_ops) = (file.tables.walk(), Vec::<Site>::new());
        while let Ok(Some((_, event))) = walk.next_event() {
            match (event, open_ops.last_mut()) {
                (Event::Op(op), parent) => {
                    let attributes = file.attributes_of(&op);
                    let symbol = symbol_name(&file.ctx, attributes).or(parent.and_then(|parent| parent.symbol));
                    let mut site = Site { name: op.name, location: op.location, symbol, counted: 0 };
                    count(&mut site, self.op_bits(&op, attributes));
                    open_ops.extend((op.region_count > 0).then_some(site));
                }
                (Event::Block(block), Some(parent)) => {
                    for argument in block.arguments {
                        let location = argument.location.map_or(0, |at| self.entry_bits(EntryKind::Attribute, at));
                        count(parent, location | self.entry_bits(EntryKind::Type, argument.ty));
                    }
                }
                (Event::EndOp, _) => open_ops.truncate(open_ops.len() - 1),
                _ => {}
            }
        }
    }

    fn op_bits(&mut self, op: &Op<'_>, attributes: [Option<Attr>; 2]) -> Bits {
        let mut bits = self.entry_bits(EntryKind::Attribute, op.location);
        bits |= op.properties.and_then(|index| self.property_bits.get(&index)).unwrap_or(&0);
        bits = attributes.into_iter().flatten().fold(bits, |bits, attr| bits | self.bits(attr.into()));
        op.results.iter().fold(bits, |bits, &ty| bits | self.entry_bits(EntryKind::Type, ty))
    }

    fn entry_bits(&mut self, kind: EntryKind, index: u32) -> Bits {
        self.file.entity(kind, index as usize).map_or(0, |entity| self.bits(entity))
    }

    fn bits(&mut self, root: Entity) -> Bits {
        let ctx = &self.file.ctx;
        self.stack.push(root);
        while let Some(&entity) = self.stack.last() {
            let height = self.stack.len();
            if self.known_bits[entity].is_none() {
                let mut bits = self.own_bits.get(&entity).copied().unwrap_or(0);
                for_each_part(ctx, entity, |part| match self.known_bits[part] {
                    Some(known) => bits |= known,
                    None => self.stack.push(part),
                });
                if self.stack.len() > height {
                    continue;
                }
                self.known_bits[entity] = Some(bits);
            }
            self.stack.pop();
        }
        self.known_bits[root].unwrap_or(0)
    }
}

/// Visits an entity's children, and its strings as attributes.
fn for_each_part(ctx: &Context, entity: Entity, mut visit: impl FnMut(Entity)) {
    ctx.for_each_child(entity, &mut visit);
    let Entity::Attr(attr) = entity else { return };
    let mut visit = |string| visit(ctx.string_attr(string).into());
    match ctx[attr] {
        AttrKind::TypedString { value: string, .. } | AttrKind::SymbolRef { root: string, .. } => visit(string),
        AttrKind::Dictionary(entries) => ctx[entries].iter().for_each(|entry| visit(entry.name)),
        AttrKind::DenseStrings { strings, .. } => ctx[strings].iter().copied().for_each(visit),
        kind => location_string(kind).into_iter().for_each(visit),
    }
}

fn symbol_name(ctx: &Context, attributes: [Option<Attr>; 2]) -> Option<Str> {
    match ctx[attributes.into_iter().flatten().find_map(|attr| ctx.lookup(attr, "sym_name"))?] {
        AttrKind::String(name) => Some(name),
        _ => None,
    }
}

fn user(file: &Catalog<'_>, describer: &mut Describer<'_, '_>, site: &Site) -> User {
    let location = file.entity(EntryKind::Attribute, site.location as usize);
    let location = location.filter(|&location| location != Attr::UNKNOWN_LOCATION.into());
    User {
        op: file.tables.names.full_name(site.name).to_string(),
        symbol: site.symbol.map(|symbol| clipped(&file.ctx[symbol])),
        location: location.map(|location| describer.entity(location)),
    }
}

/// The file name or name that a location holds.
pub(super) fn location_string(kind: AttrKind) -> Option<Str> {
    match kind {
        AttrKind::FileLocation { file: string, .. }
        | AttrKind::FileRange { file: string, .. }
        | AttrKind::NameLocation { name: string, .. } => Some(string),
        _ => None,
    }
}
