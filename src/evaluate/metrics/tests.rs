//! The closed forms against reading small rankings in every order that their ties allow.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn measure(scores: &[f64], faults: &[Vec<usize>]) -> Measures {
    Measures::new(&Ranking::new(scores.iter().copied(), scores.len()), faults, |line| scores[line])
}

fn orders(scores: &[f64], unread: &[usize]) -> Vec<Vec<usize>> {
    if unread.is_empty() {
        return vec![Vec::new()];
    }
    let is_best = |line: &&usize| unread.iter().all(|&other| scores[other] <= scores[**line]);
    let starting_with = |&first: &usize| {
        let rest: Vec<_> = unread.iter().copied().filter(|&line| line != first).collect();
        orders(scores, &rest).into_iter().map(move |order| [vec![first], order].concat())
    };
    unread.iter().filter(is_best).flat_map(starting_with).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn ties_give_the_mean_over_all_orders(scores in vec(0..3u8, 6), faults in vec(btree_set(0..5usize, 1..4), 1..4)) {
        let scores: Vec<_> = scores.into_iter().map(f64::from).collect();
        let faults: Vec<Vec<_>> = faults.into_iter().map(Vec::from_iter).collect();
        let (measures, orders) = (measure(&scores, &faults), orders(&scores, &[0, 1, 2, 3, 4, 5]));
        let expected = |value: &dyn Fn(&[usize]) -> f64| mean(orders.iter().map(|order| value(order)));
        let rank = |fault: &Vec<_>| expected(&|order| order.iter().position(|it| fault.contains(it)).unwrap() as f64 + 1.0);
        let check = |metric, value| assert_close(measures.value(metric), value, 1e-9);
        check(Metric::Exam, mean(faults.iter().map(rank)) / 6.0);
        check(Metric::First, faults.iter().map(rank).fold(f64::INFINITY, f64::min));
        // The top 5% of six lines is 0.3 of the first.
        let recall = |order: &[usize]| {
            mean(faults.iter().map(|fault| if fault.contains(&order[0]) { 0.3 / fault.len() as f64 } else { 0.0 }))
        };
        check(Metric::Recall5, expected(&recall));

        let places = |order: &[usize], faulty: bool| -> Vec<usize> {
            (0..6).filter(|&place| faults.concat().contains(&order[place]) == faulty).collect()
        };
        let pairs_in_order = |order: &[usize]| {
            let beats = |faulty: usize| places(order, false).into_iter().map(move |sound| f64::from(faulty < sound));
            mean(places(order, true).into_iter().flat_map(beats))
        };
        check(Metric::Auroc, expected(&pairs_in_order));
        let precision = |order: &[usize]| {
            mean((1..).zip(places(order, true)).map(|(found, place)| f64::from(found) / (place + 1) as f64))
        };
        check(Metric::Auprc, expected(&precision));
    }

    #[test]
    fn areas_and_counts_match_reading_line_by_line(faults in vec(btree_set(0..200usize, 1..4), 1..9)) {
        let scores: Vec<_> = (0..2000).rev().map(f64::from).collect();
        let faults: Vec<Vec<_>> = faults.into_iter().map(Vec::from_iter).collect();
        let measures = measure(&scores, &faults);
        let found = |read: usize| faults.iter().filter(|fault| fault.iter().any(|&line| line < read)).count() as f64;
        assert_close(measures.value(Metric::Top10), found(10), 1e-9);
        assert_close(measures.value(Metric::Top100), found(100), 1e-9);
        assert_close(measures.reached(0.05), found(100) / faults.len() as f64, 1e-9);
        for (metric, cut, lines) in [(Metric::Aucec1, 0.01, 20), (Metric::Aucec5, 0.05, 100)] {
            let area = (0..lines).map(|read| found(read) / faults.len() as f64 / 2000.0).sum::<f64>();
            assert_close(measures.value(metric), (area - cut * cut / 2.0) / (cut - cut * cut / 2.0), 1e-9);
        }
    }
}

#[test]
fn random_order_scores_0_and_a_perfect_one_1() {
    let scores: Vec<_> = (0..100_000).rev().map(f64::from).collect();
    let even: Vec<_> = (0..1000).map(|nth| vec![100 * nth + 50]).collect();
    assert_close(measure(&scores, &even).value(Metric::Aucec5), 0.0, 0.001);
    assert_close(measure(&scores, &[vec![0]]).value(Metric::Aucec5), 1.0, 0.001);
}
