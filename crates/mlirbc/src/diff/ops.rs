//! Differences in ops, blocks and the values that connect them.

use mlirbc_ir::{Block, Definition, Op, Value, Values};

use super::attributes::AttributeComparer;
use super::collector::Findings;
use super::finding::{Cause, Finding, Site};
use super::matching::{Match, Matching};
use super::pair::{Pair, zip};
use super::view::{View, Views, about, contrast_entities};

pub fn compare<'a>(
    views: Views<'a>,
    matching: &Matching,
    attributes: &mut AttributeComparer<'a>,
    findings: &mut Findings<'_>,
) {
    let has_unmatched_ops =
        matching.matches.iter().any(|entry| matches!(entry, Match::Ops(ops) if ops.both().is_none()));
    let mut comparer = OpComparer { views, matching, attributes, findings, has_unmatched_ops };
    for &entry in &matching.matches {
        match entry {
            Match::Ops(ops) => match ops.both() {
                Some(ops) => comparer.ops(ops),
                None => comparer.unmatched_op(ops),
            },
            Match::Moved(ops) => {
                let describe = || about(views, ops, "", "was moved").values(views.with(ops, View::position_in_block));
                comparer.findings.add_with(Cause::Ir, describe);
                comparer.ops(ops);
            }
            Match::Blocks(blocks, owners) => comparer.blocks(blocks, owners),
        }
    }
}

struct OpComparer<'a, 'f, 'o> {
    views: Views<'a>,
    matching: &'f Matching,
    attributes: &'f mut AttributeComparer<'a>,
    findings: &'f mut Findings<'o>,
    /// Whether some op was added or removed.
    has_unmatched_ops: bool,
}

impl OpComparer<'_, '_, '_> {
    fn unmatched_op(&mut self, ops: Pair<Option<Op>>) {
        let views = self.views;
        let (view, op) = match ops {
            Pair { old: Some(op), .. } => (views.old, op),
            Pair { new: Some(op), .. } => (views.new, op),
            _ => return,
        };
        self.findings.add_with(Cause::Ir, || {
            let inside = match view.body().walk(op).count() - 1 {
                0 => String::new(),
                1 => ", with the op in it".to_owned(),
                count => format!(", with the {count} ops in it"),
            };
            let site = view.site(op);
            Finding::new(Cause::Ir, format!("{} {}{inside}", view.label(op), ops.verb()))
                .at(Site { line: site.line.filter(|_| ops.new.is_some()), ..site })
                .optional_values(ops.map(|op| op.map(|op| view.describe_op(op))))
        });
    }

    fn ops(&mut self, ops: Pair<Op>) {
        let views = self.views;
        let prints = views.with(ops, |view, op| view.prints.ops[op]);
        let names = prints.map(|print| print.name);
        if names.differs() {
            return self.findings.add_recurring(Cause::Ir, prints.map(|print| print.head), || {
                let summary = format!("{} was replaced by {}", views.old.label(ops.old), views.new.site(ops.new).name);
                Finding::new(Cause::Ir, summary).at(views.new.site(ops.new)).values(views.with(ops, View::describe_op))
            });
        }
        self.attributes.compare(ops, self.findings);
        self.types(ops, "the result types", views.with(ops, |view, op| view.op(op).results()));
        if prints.old.head != prints.new.head {
            self.count(ops, "operands", |view, op| view.op(op).operands().len());
            self.count(ops, "successors", |view, op| view.op(op).successors().len());
            self.count(ops, "regions", |view, op| view.op(op).regions().len());
        }
        self.operands(ops);
        self.successors(ops);
    }

    fn count(&mut self, ops: Pair<Op>, parts: &str, count: fn(&View<'_>, Op) -> usize) {
        let (views, counts) = (self.views, self.views.with(ops, count));
        if counts.differs() {
            let describe = || about(views, ops, &format!("the number of {parts}"), "changed").values(counts);
            self.findings.add_with(Cause::Ir, describe);
        }
    }

    fn types(&mut self, ops: Pair<Op>, part: &str, values: Pair<Values>) {
        let views = self.views;
        let hashes = views.with(values, |view, values| view.prints.value_types(view.body(), values.iter()));
        if hashes.differs() {
            return self.findings.add_recurring(Cause::Ir, hashes, || {
                about(views, ops, part, "changed").values(contrast_types(views, values))
            });
        }
        for values in zip(values.map(Values::iter)) {
            let types = views.with(values, |view, value| view.body().value_type(value));
            self.attributes.compare_unhashed(ops, types, self.findings);
        }
    }

    fn operands(&mut self, ops: Pair<Op>) {
        let (views, counterparts) = (self.views, &self.matching.values);
        let operands = views.with(ops, |view, op| view.op(op).operands());
        if operands.map(<[Value]>::len).differs() {
            return;
        }
        for (position, values) in zip(operands).map(Pair::copied).enumerate() {
            // A use of a value that was added or removed is part of that finding.
            if counterparts.old[values.old].is_some_and(|new| new != values.new)
                && counterparts.new[values.new].is_some()
                && !self.are_interchangeable(values)
            {
                self.findings.add_recurring(Cause::Ir, values, || {
                    about(views, ops, &format!("operand {position}"), "changed")
                        .values(views.with(values, View::describe_value))
                });
            }
        }
    }

    /// Whether two values are equal constants, either of which could be the op that was added or removed.
    fn are_interchangeable(&self, values: Pair<Value>) -> bool {
        let constants = self.views.with(values, |view, value| match view.body().definition(value) {
            Definition::Result(op) if view.op(op).operands().is_empty() && view.op(op).regions().is_empty() => {
                Some((view.prints.ops[op].head, view.op(op).results().position(value)))
            }
            _ => None,
        });
        self.has_unmatched_ops && constants.both().is_some_and(|constants| !constants.differs())
    }

    fn successors(&mut self, ops: Pair<Op>) {
        let (views, counterparts) = (self.views, &self.matching.blocks);
        let successors = zip(views.with(ops, |view, op| view.op(op).successors()));
        for (position, blocks) in successors.map(Pair::copied).enumerate() {
            if counterparts.old[blocks.old].is_some_and(|new| new != blocks.new)
                && counterparts.new[blocks.new].is_some()
            {
                self.findings.add_with(Cause::Ir, || {
                    about(views, ops, &format!("successor {position}"), "changed")
                        .values(views.with(blocks, View::block_name))
                });
            }
        }
    }

    fn blocks(&mut self, blocks: Pair<Option<Block>>, owners: Pair<Op>) {
        let views = self.views;
        if let Some(blocks) = blocks.both() {
            let arguments = views.with(blocks, |view, block| view.body().arguments(block));
            return self.types(owners, "the arguments of a block", arguments);
        }
        self.findings.add_with(Cause::Ir, || {
            let describe = |view: &View<'_>, block: Option<Block>| {
                let first = |block| view.body().ops(block).first().map(|&op| format!(": {} ...", view.describe_op(op)));
                block.map(|block| view.block_name(block) + &first(block).unwrap_or_default())
            };
            about(views, owners, "a block", blocks.verb()).optional_values(views.with(blocks, describe))
        });
    }
}

/// Two lists of types, or the first types in which they differ if the lists are too long to show that.
fn contrast_types(views: Views<'_>, values: Pair<Values>) -> Pair<String> {
    let lists = views.with(values, |view, values| view.describe_types(values.iter()));
    let types = zip(values.map(Values::iter)).map(|pair| views.with(pair, |view, value| view.body().value_type(value)));
    match types.enumerate().find(|&(_, types)| views.with(types, |view, ty| view.prints.entity(ty)).differs()) {
        Some((position, types)) if !lists.differs() => {
            contrast_entities(views, types.map(Into::into)).map(|ty| format!("#{position}: {ty}"))
        }
        _ => lists,
    }
}
