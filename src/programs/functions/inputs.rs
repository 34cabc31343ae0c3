//! Generates the values of a function's arguments, in the same way for every language.

use std::collections::HashSet;

use clap::ValueEnum;
use itertools::Itertools;
use serde_json::Value;

use super::arguments::{Argument, Arguments, Generated, Generator, Numbers, Shape, SizeExpression};
use crate::support::console::grouped;
use crate::support::random::Stream;

const LOWER_CASE: &str = "abcdefghijklmnopqrstuvwxyz";
const MAX_WEIGHT: usize = 100;
const WORD_LENGTH: usize = 6;
/// The shape `few` draws from this many numbers or words, and from two letters or two kinds of cell.
const FEW_VALUES: usize = 3;
/// A graph with only one size has this many edges for each vertex.
pub const SPARSE_DEGREE: u64 = 2;

/// The value of each size, by name.
#[derive(Clone, Copy)]
pub struct Sizes<'a> {
    pub names: &'a [String],
    pub values: &'a [u64],
}

impl Sizes<'_> {
    fn evaluate(self, size: &SizeExpression) -> u64 {
        let (name, change) = match size {
            SizeExpression::Fixed(number) => return *number,
            SizeExpression::Named { name, change } => (name, change),
        };
        let index = self.names.iter().position(|known| known == name);
        let value = self.values[index.expect("every size of the arguments has a value")];
        match *change {
            Some(('+', number)) => value.saturating_add(number),
            Some(('-', number)) => value.saturating_sub(number),
            Some(('*', number)) => value.saturating_mul(number),
            Some((_, number)) => value / number,
            None => value,
        }
    }

    /// The two dimensions of a generator's value: rows and columns, or vertices and edges.
    fn dimensions(self, call: &Generated) -> (u64, u64) {
        let first = self.evaluate(&call.sizes[0]);
        let second = match call.sizes.get(1) {
            Some(size) => self.evaluate(size),
            None if call.generator.makes_a_graph() => first.saturating_mul(SPARSE_DEGREE),
            None if call.generator == Generator::Grid => first,
            None => 1,
        };
        (first, second)
    }
}

/// Sizes with their names, such as "n = 1,024, m = 8".
pub fn sizes_text(names: &[String], sizes: &[u64]) -> String {
    names
        .iter()
        .zip(sizes)
        .map(|(name, &size)| format!("{name} = {}", grouped(size)))
        .join(", ")
}

impl Arguments {
    /// The number of items in the largest generated argument.
    pub fn items(&self, sizes: Sizes) -> u64 {
        let items = |call: &Generated| match sizes.dimensions(call) {
            (vertices, edges) if call.generator.makes_a_graph() => vertices.max(edges),
            _ if call.generator == Generator::Number => 0,
            (rows, columns) => rows.saturating_mul(columns),
        };
        self.generated().map(items).max().unwrap_or(0)
    }

    /// The values of the arguments in one `case`. A generator that lacks that shape is random.
    pub fn values(&self, sizes: Sizes, case: &str, stream: &mut Stream) -> Vec<Value> {
        let case = Shape::from_str(case, true).ok();
        let mut values = Vec::new();
        for argument in &self.list {
            values.push(match argument {
                Argument::Literal(value) => value.clone(),
                Argument::Size(size) => sizes.evaluate(size).into(),
                Argument::Generated(call) => {
                    let of_case = case.filter(|shape| call.generator.shapes().contains(shape));
                    let shape = call.shape.or(of_case).unwrap_or(Shape::Random);
                    generate(call, sizes, shape, stream)
                }
            });
        }
        values
    }
}

fn generate(call: &Generated, sizes: Sizes, shape: Shape, stream: &mut Stream) -> Value {
    let (first, second) = sizes.dimensions(call);
    let (count, second) = (first as usize, second as usize);
    let alphabet: Vec<char> = call
        .alphabet
        .as_deref()
        .unwrap_or(LOWER_CASE)
        .chars()
        .collect();
    let ending = call.ending.as_deref().unwrap_or_default();
    match call.generator {
        Generator::Number => (count - stream.below(count / 2 + 1)).into(),
        Generator::Ints => numbers(call, count, shape, FEW_VALUES, stream).into(),
        Generator::Floats => {
            let ints = ints(count, shape, FEW_VALUES, stream);
            ints.iter()
                .map(|&int| int as f64 / (count + FEW_VALUES) as f64)
                .collect()
        }
        Generator::Text => {
            let drawn = count.saturating_sub(ending.chars().count());
            (text(drawn, shape, &alphabet, stream) + ending).into()
        }
        Generator::Words => words(count, shape, &alphabet, stream)
            .into_iter()
            .map(|word| word + ending)
            .collect(),
        Generator::Grid => {
            let cells = numbers(call, count * second, shape, 2, stream);
            cells.chunks(second.max(1)).map(Value::from).collect()
        }
        Generator::Edges | Generator::Graph => graph(call, count, second, shape, stream),
    }
}

/// A graph as its list of edges, or as the neighbours of each vertex. A weight comes last in either.
fn graph(
    call: &Generated,
    vertices: usize,
    count: usize,
    shape: Shape,
    stream: &mut Stream,
) -> Value {
    let mut edge_list = Vec::new();
    let mut neighbours = vec![Vec::new(); vertices];
    for [from, to] in edges(vertices, count, shape, stream) {
        let weight = call.is_weighted.then(|| 1 + stream.below(MAX_WEIGHT));
        let neighbour = |vertex: usize| match weight {
            Some(weight) => Value::from([vertex, weight]),
            None => vertex.into(),
        };
        edge_list.push([from, to].into_iter().chain(weight).collect::<Value>());
        neighbours[from].push(neighbour(to));
        if shape != Shape::Acyclic {
            neighbours[to].push(neighbour(from));
        }
    }
    if call.generator == Generator::Edges {
        edge_list.into()
    } else {
        neighbours.into()
    }
}

/// The integers of one call. They are in the same order as [`ints`], whichever numbers it asks for.
fn numbers(
    call: &Generated,
    count: usize,
    shape: Shape,
    few: usize,
    stream: &mut Stream,
) -> Vec<i64> {
    let are_distinct = !matches!(shape, Shape::Equal | Shape::Few);
    let half = count as i64 / 2;
    let convert = |int: usize| match (&call.numbers, int as i64) {
        (Some(Numbers::Among(values)), _) if shape == Shape::Equal => values[0],
        (Some(Numbers::Among(values)), _) if shape == Shape::Few => values[int % values.len()],
        (Some(Numbers::Among(values)), _) => values[(int - 1) * values.len() / count],
        (Some(Numbers::Indices), int) if shape != Shape::Few => int - 1,
        (Some(Numbers::Signed), int) if are_distinct && int > half => int - half,
        (Some(Numbers::Signed), int) if are_distinct => int - half - 1,
        (Some(Numbers::Signed), int) => int - 1,
        (_, int) => int,
    };
    ints(count, shape, few, stream)
        .into_iter()
        .map(convert)
        .collect()
}

/// The numbers from 1 to `count` in some order; or all ones; or draws from 0 up to `few`.
fn ints(count: usize, shape: Shape, few: usize, stream: &mut Stream) -> Vec<usize> {
    let mut ints: Vec<usize> = (1..=count).collect();
    match shape {
        Shape::Sorted => {}
        Shape::Reversed => ints.reverse(),
        Shape::Equal => ints.fill(1),
        Shape::Few => ints.fill_with(|| stream.below(few)),
        _ => stream.shuffle(&mut ints),
    }
    ints
}

fn text(length: usize, shape: Shape, alphabet: &[char], stream: &mut Stream) -> String {
    let letters = match shape {
        Shape::Equal => 1,
        Shape::Few => alphabet.len().min(2),
        _ => alphabet.len(),
    };
    (0..length)
        .map(|_| alphabet[stream.below(letters)])
        .collect()
}

fn words(count: usize, shape: Shape, alphabet: &[char], stream: &mut Stream) -> Vec<String> {
    let distinct = match shape {
        Shape::Equal => 1,
        Shape::Few => FEW_VALUES,
        _ => count,
    };
    let pool: Vec<String> = (0..distinct)
        .map(|_| text(WORD_LENGTH, Shape::Random, alphabet, stream))
        .collect();
    if shape == Shape::Random {
        return pool;
    }
    (0..count)
        .map(|_| pool[stream.below(distinct)].clone())
        .collect()
}

/// Distinct edges, each from a lower vertex to a higher one. The first make a tree, so that all the
/// vertices can be reached from vertex 0 if there are edges enough.
fn edges(vertices: usize, count: usize, shape: Shape, stream: &mut Stream) -> Vec<[usize; 2]> {
    let count = count.min(vertices * vertices.saturating_sub(1) / 2);
    if shape == Shape::Path {
        // Neighbours are joined first, then those two apart, and so on, which keeps the graph long.
        let at_distance = |gap| (0..vertices - gap).map(move |from| [from, from + gap]);
        return (1..vertices).flat_map(at_distance).take(count).collect();
    }
    let tree = (1..vertices).take(count);
    let mut edges: Vec<[usize; 2]> = tree.map(|to| [stream.below(to), to]).collect();
    let mut taken: HashSet<[usize; 2]> = edges.iter().copied().collect();
    while edges.len() < count {
        let mut edge = [stream.below(vertices), stream.below(vertices)];
        edge.sort();
        if edge[0] != edge[1] && taken.insert(edge) {
            edges.push(edge);
        }
    }
    stream.shuffle(&mut edges);
    edges
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn values(text: &str, case: &str, n: u64) -> Value {
        let arguments = Arguments::parse(text).unwrap();
        let sizes = Sizes {
            names: &arguments.size_names(),
            values: &[n],
        };
        arguments.values(sizes, case, &mut Stream::new(1)).into()
    }

    #[test]
    fn each_shape_is_what_its_name_says() {
        assert_eq!(values("ints(n), n-1", "reversed", 3), json!([[3, 2, 1], 2]));
        assert_eq!(
            values("ints(n, sorted), text(n)", "equal", 3),
            json!([[1, 2, 3], "aaa"])
        );
        assert_eq!(values("grid(n, 2)", "sorted", 2), json!([[[1, 2], [3, 4]]]));
        assert_eq!(
            values("graph(n, n-1)", "path", 3),
            json!([[[1], [0, 2], [1]]])
        );
        assert_eq!(
            values(
                "ints(n, signed), ints(n, indices), ints(n, [5,9])",
                "sorted",
                4
            ),
            json!([[-2, -1, 1, 2], [0, 1, 2, 3], [5, 5, 9, 9]])
        );
        let mut random: Vec<Vec<u64>> =
            serde_json::from_value(values("ints(n)", "random", 50)).unwrap();
        assert!(!random[0].is_sorted());
        random[0].sort();
        assert_eq!(random[0], (1..=50).collect::<Vec<_>>());
    }

    #[test]
    fn a_graph_is_connected_and_simple_and_has_the_edges_asked_for() {
        for shape in Generator::Graph.shapes() {
            for (vertices, count) in [(2, 1), (9, 8), (9, 20), (9, 36), (60, 200)] {
                let edges = edges(vertices, count, *shape, &mut Stream::new(7));
                assert_eq!(edges.iter().collect::<HashSet<_>>().len(), count);
                assert!(edges.iter().all(|[from, to]| from < to && *to < vertices));
                // A vertex that is joined to a lower one is joined to vertex 0 in the end.
                assert!((1..vertices).all(|vertex| edges.iter().any(|edge| edge[1] == vertex)));
            }
        }
    }
}
