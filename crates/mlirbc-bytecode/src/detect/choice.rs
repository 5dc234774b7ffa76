//! Choosing among the candidates that fit: one for the file, and others for the dialects and ops that it misses.

use mlirbc_container::Tables;
use mlirbc_text::Grammar;

use super::{Doubt, Fit, Label, Reason};
use crate::read::{Gap, StoredHeader, Subject, stored_name};

pub(super) struct Choice<'a> {
    tables: &'a Tables<'a>,
    label: &'a Label,
    /// The candidates that the file as a whole may be of, the best first.
    likely: Vec<&'a Fit>,
    all: &'a [Fit],
}

impl<'a> Choice<'a> {
    /// `fits` are in order of preference.
    pub fn new(tables: &'a Tables<'a>, fits: &'a [Fit], label: &'a Label) -> Self {
        let mut likely: Vec<_> = fits.iter().filter(|fit| label.suggests(&fit.grammar)).collect();
        // A downstream tool adds dialects to its release, so only a fault in one of the release's refutes the label.
        let is_refuted = |named: &&Fit| {
            let faults = |fit: &Fit| fit.gaps.iter().filter(|gap| named.has_dialect(&gap.dialect)).count();
            label.names_one && fits.iter().any(|other| faults(other) < faults(named))
        };
        if likely.iter().all(is_refuted) {
            let fewest = fits.iter().map(|fit| fit.gaps.len()).min();
            likely = fits.iter().filter(|fit| Some(fit.gaps.len()) == fewest).collect();
        }
        likely.sort_by_key(|fit| fit.gaps.len());
        Self { tables, label, likely, all: fits }
    }

    /// The candidates that have the op name at an index and fit all its ops. Likely ones leave no room for others.
    fn readers_of(&self, op_name: u32) -> Vec<&'a Fit> {
        let name = stored_name(self.tables, op_name as usize);
        let fits = |fit: &&Fit| !fit.has_gap(Subject::Op(op_name)) && fit.grammar.profile.op_stored_as(&name).is_some();
        let likely: Vec<_> = self.likely.iter().copied().filter(fits).collect();
        if likely.is_empty() { self.all.iter().filter(fits).collect() } else { likely }
    }

    /// The worst case of two candidates that fit an op, but read it differently.
    pub fn doubt(&self, headers: &[StoredHeader]) -> Option<Doubt> {
        let readers: Vec<_> = (0..self.tables.names.ops.len() as u32).map(|name| self.readers_of(name)).collect();
        let mut doubt = None;
        for (position, header) in headers.iter().enumerate() {
            let readers = readers[header.name as usize].iter();
            let mut readings = readers.filter_map(|fit| Some((fit.name(), fit.readings[position].as_ref()?)));
            let Some((ours, first)) = readings.next() else { continue };
            for (theirs, other) in readings.filter(|(_, other)| other.meanings != first.meanings) {
                let message = format!("the file fits both {ours} and {theirs}, which read it differently");
                let reason = header.error(message).in_op(self.tables.names.full_name(header.name));
                if other.entries != first.entries {
                    return Some(Doubt { reason, is_only_of_meaning: false });
                }
                doubt.get_or_insert(Doubt { reason, is_only_of_meaning: true });
            }
        }
        doubt
    }

    /// The best candidate, with each dialect and op that it does not fit taken from one that does.
    pub fn grammar(&self) -> (Grammar, Reason) {
        let base = self.likely[0];
        let names = &self.tables.names;
        let of_dialects: Vec<_> = names.dialects.iter().map(|dialect| self.best_for(dialect.name.bytes())).collect();
        let dialects = names.dialects.iter().zip(&of_dialects).filter(|(_, fit)| fit.name() != base.name());
        let dialects = dialects.map(|(dialect, &fit)| (dialect.name.to_string(), fit));
        let ops = names.ops.iter().zip(0..).filter_map(|(op, index)| {
            of_dialects[op.dialect as usize].has_gap(Subject::Op(index)).then_some(())?;
            let fit = *self.readers_of(index).first()?;
            Some((fit.grammar.profile.op_stored_as(&stored_name(self.tables, index as usize))?.name.clone(), fit))
        });
        let borrowed: Vec<_> = dialects.chain(ops).collect();
        if borrowed.is_empty() {
            let others = || self.likely[1..].iter().map(|fit| fit.name().into()).collect();
            let reason = if self.label.suggests(&base.grammar) { self.label.reason() } else { Reason::Fit(others()) };
            return (base.grammar.clone(), reason);
        }
        let profile = base.grammar.profile.mixed(borrowed.iter().map(|(part, fit)| (&part[..], &fit.grammar.profile)));
        let parts = borrowed.into_iter().map(|(part, fit)| (part, fit.name().into())).collect();
        (Grammar { profile, ..base.grammar.clone() }, Reason::Mixed(parts))
    }

    /// The candidate that leaves the least of a dialect unexplained. A likely one is left only for the sake of
    /// attributes and types, since ops can be borrowed one by one.
    fn best_for(&self, dialect: &[u8]) -> &'a Fit {
        let base = self.likely[0];
        if base.gaps_in(dialect) == 0 || dialect == b"builtin" {
            return base;
        }
        let rank = |fit: &&Fit| {
            let of_entries = |gap: &&Gap| gap.dialect == dialect && !matches!(gap.subject, Subject::Op(_));
            let is_likely = self.likely.iter().any(|likely| likely.name() == fit.name());
            (fit.gaps.iter().filter(of_entries).count(), !is_likely, fit.gaps_in(dialect))
        };
        let owners = self.likely.iter().copied().chain(self.all).filter(|fit| fit.has_dialect(dialect));
        owners.min_by_key(rank).unwrap_or(base)
    }
}
