//! The order of each value's use list, which bytecode preserves.

use crate::{Body, IdMap, Op, Value};

/// The use lists that are not in canonical order, the one that has the program's last use first.
#[derive(Clone, Debug, Default)]
pub struct UseOrders {
    permutations: Vec<Vec<u32>>,
    /// One more than the position in `permutations`, or 0.
    slots: IdMap<Value, u32>,
}

impl UseOrders {
    /// Finds the unusual use lists among the ops under `root`.
    pub fn of(body: &Body, root: Op) -> Self {
        let mut uses = Vec::new();
        body.walk(root).for_each(|op| uses.extend(body.uses(op)));
        let mut orders = Self::default();
        let mut latest = IdMap::<Value, u32>::with_len(body.value_count());
        uses.iter().for_each(|&operand| {
            let (value, time) = (body.used_value(operand), body.use_time(operand));
            if time < std::mem::replace(&mut latest[value], time) && orders.slots[value] == 0 {
                orders.permutations.push(Vec::new());
                orders.slots[value] = orders.permutations.len() as u32;
            }
        });
        if orders.is_empty() {
            return orders;
        }
        uses.iter().for_each(|&operand| {
            if let Some(slot) = orders.slots[body.used_value(operand)].checked_sub(1) {
                orders.permutations[slot as usize].push(body.use_time(operand));
            }
        });
        orders.permutations.iter_mut().for_each(|times| times_to_positions(times));
        orders
    }

    /// Whether every use list is in canonical order.
    pub fn is_empty(&self) -> bool {
        self.permutations.is_empty()
    }

    /// For each use of a value, from the program's last to its first, the position in the use list.
    #[inline]
    pub fn get(&self, value: Value) -> Option<&[u32]> {
        self.slots[value].checked_sub(1).map(|slot| self.permutations[slot as usize].as_slice())
    }
}

/// Turns the times of uses in program order into their list positions in reverse program order.
fn times_to_positions(times: &mut [u32]) {
    times.reverse();
    let mut head_first: Vec<usize> = (0..times.len()).collect();
    head_first.sort_by_key(|&index| std::cmp::Reverse(times[index]));
    for (position, index) in head_first.into_iter().enumerate() {
        times[index] = position as u32;
    }
}
