//! Algorithms of known cost: `programs NAME N` runs one, and prints its result and its time.

use std::collections::{BTreeSet, BinaryHeap, HashSet, VecDeque};
use std::hint::black_box;
use std::time::Instant;

fn random(count: usize) -> impl Iterator<Item = usize> {
    let step = |&state: &usize| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(1), step).map(|state| state >> 20).take(count)
}

fn heap_sort(n: usize) -> usize {
    let mut heap: BinaryHeap<usize> = random(n).collect();
    std::iter::from_fn(|| heap.pop()).fold(0, |mixed, item| mixed ^ item)
}

fn equal_pairs(n: usize) -> usize {
    let items: Vec<usize> = random(n).collect();
    (0..n).map(|i| items[..i].iter().filter(|&&item| item % 64 == items[i] % 64).count()).sum()
}

fn flood(side: usize) -> usize {
    let (mut steps, mut queue) = (vec![0; side * side], VecDeque::from([0]));
    while let Some(at) = queue.pop_front() {
        let right = (at % side + 1 < side).then_some(at + 1);
        for next in right.into_iter().chain((at + side < steps.len()).then_some(at + side)) {
            if steps[next] == 0 {
                steps[next] = steps[at] + 1;
                queue.push_back(next);
            }
        }
    }
    steps[side * side - 1]
}

fn floyd(n: usize) -> usize {
    let mut ways: Vec<usize> = random(n * n).collect();
    for via in 0..n {
        for from in 0..n {
            for to in 0..n {
                let detour = ways[from * n + via] + ways[via * n + to];
                ways[from * n + to] = ways[from * n + to].min(detour);
            }
        }
    }
    ways[0]
}

fn subset_sums(n: usize) -> usize {
    let mut sums = vec![0];
    for item in random(n) {
        sums = sums.iter().flat_map(|&sum| [sum, sum + item]).collect();
    }
    black_box(sums).len()
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let (n, start) = (words[2].parse().expect("a size"), Instant::now());
    let result = match words[1].as_str() {
        "hash" => random(n).collect::<HashSet<_>>().len(),
        "tree" => random(n).fold(BTreeSet::new(), |mut set, item| (set.insert(item), set).1).len(),
        "heap" => heap_sort(n),
        "pairs" => equal_pairs(n),
        "flood" => flood(n),
        "floyd" => floyd(n),
        "subsets" => subset_sums(n),
        other => panic!("no program is called {other}"),
    };
    println!("{} in {:.9} s", black_box(result) % 10, start.elapsed().as_secs_f64());
}
