//! Use-list order records.

use mlirbc_container::{UseOrder, UseOrders};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn permutations_round_trip(len in 2..40_usize, swaps in prop::collection::vec((0..40_usize, 0..40_usize), 0..12)) {
        let identity: Vec<u32> = (0..len as u32).collect();
        let mut permutation = identity.clone();
        swaps.into_iter().for_each(|(a, b)| permutation.swap(a % len, b % len));
        let mut orders = UseOrders::default();
        orders.push(0, &permutation);
        prop_assert_eq!(orders.iter().next().map_or(Some(identity), |order| order.permutation(len)), Some(permutation));
    }
}

#[test]
fn few_moves_are_stored_as_pairs_of_place_and_index() {
    let mut orders = UseOrders::default();
    orders.push(0, &[1, 2, 0, 3, 4, 5, 6, 7]);
    orders.push(1, &[1, 2, 0, 3, 4, 5, 6]);
    let forms: Vec<_> = orders.iter().map(|order| (order.is_pairs, order.numbers)).collect();
    assert_eq!(forms, [(true, &[1, 0, 2, 1, 0, 2][..]), (false, &[1, 2, 0, 3, 4, 5, 6])]);
}

#[test]
fn what_is_no_permutation_is_refused() {
    for (is_pairs, numbers) in
        [(false, &[0, 0, 1][..]), (false, &[1, 0]), (false, &[0, 1, 3]), (true, &[1]), (true, &[0, 3])]
    {
        assert_eq!(UseOrder { position: 0, is_pairs, numbers }.permutation(3), None, "{numbers:?}");
    }
}

#[test]
fn hash_slot_order() {
    let mut orders = UseOrders::default();
    (0..3).for_each(|position| orders.push(position, &[1, 0]));
    orders.sort_by_hash_slot();
    assert!(orders.iter().map(|order| order.position).eq([0, 2, 1]));
}
