//! Remembers recent finish curves. A lone piece's curve does not depend on the number of players,
//! so the cells of a sweep often share one, and on a long board it takes a second to compute.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use xxhash_rust::xxh3::Xxh3;

use super::curve::{FinishCurve, LengthUnit};
use crate::games::ladders::model::PieceModel;

const MAX_CURVES: usize = 64;

/// A curve that one thread computes while any others wait for it.
type SharedCurve = Arc<OnceLock<Option<Arc<FinishCurve>>>>;

/// The curves by their model's [`fingerprint`], oldest first.
static RECENT: Mutex<VecDeque<(u128, SharedCurve)>> = Mutex::new(VecDeque::new());

/// The same as [`FinishCurve::compute`] in turns.
pub fn curve_in_turns(model: &PieceModel) -> Option<Arc<FinishCurve>> {
    let compute = || FinishCurve::compute(model, LengthUnit::Turns).map(Arc::new);
    find_or_add(fingerprint(model)).get_or_init(compute).clone()
}

fn find_or_add(key: u128) -> SharedCurve {
    let mut recent = RECENT.lock().expect("nothing panics while it has the lock");
    if let Some((_, curve)) = recent.iter().find(|(known, _)| *known == key) {
        return curve.clone();
    }
    if recent.len() == MAX_CURVES {
        recent.pop_front();
    }
    let curve = SharedCurve::default();
    recent.push_back((key, curve.clone()));
    curve
}

/// A hash of the model's Markov chain.
fn fingerprint(model: &PieceModel) -> u128 {
    let mut hasher = Xxh3::new();
    (model.start, model.ways().to_bits(), model.has_traps()).hash(&mut hasher);
    for state in 0..model.states() {
        (model.status(state) as u8).hash(&mut hasher);
    }
    for state in model.live_states() {
        let moves = model.all_moves(state);
        moves.len().hash(&mut hasher);
        for transition in moves {
            let weight = transition.weight().to_bits();
            (transition.to, transition.wait, weight).hash(&mut hasher);
        }
    }
    hasher.digest128()
}
